"""Taxonomies in YAML: labels nested under labels, with optional properties."""

from collections.abc import Iterator

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from searchapp.tagging.vocabularies.draft import Draft, property_named
from searchapp.tagging.vocabularies.scheme import Concept, Label, Scheme, SchemeError

_NOTHING = ("", "~", "null")


def read_yaml(text: str, name: str, file: str) -> Scheme:
    reader = _Reader(Draft(file))
    try:
        # As nodes: they have line numbers, and leave `NO` and `1.10` as they were written.
        if root := yaml.compose(text, yaml.BaseLoader):
            reader.read(root)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise reader.draft.error(line, f"not valid YAML ({error.problem})") from None
    except yaml.YAMLError as error:
        raise SchemeError(file, f"not valid YAML ({error})") from None
    except RecursionError:
        raise SchemeError(file, "it is nested too deeply") from None
    return reader.draft.finish(name)


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self._language = ""
        self._seen: set[int] = set()

    def read(self, root: Node) -> None:
        header = {_key(key): value for key, value in root.value} if isinstance(root, MappingNode) else {}
        if "concepts" in header and header.keys() <= {"concepts", "language", "title", "name", "description"}:
            self._language = self._text(header["language"]) if "language" in header else ""
            root = header["concepts"]
        self._branch(root, None)

    def _branch(self, node: Node, parent: Concept | None) -> None:
        self._visit(node)
        if isinstance(node, SequenceNode):
            for item in node.value:
                self._branch(item, parent)
        elif isinstance(node, ScalarNode):
            if node.value not in _NOTHING:
                self._concept(node, [], parent)
        elif labels := [value for key, value in node.value if _property(key) == "label"]:
            self._concept(labels[0], node.value, parent)
        else:
            for label, body in node.value:
                if isinstance(body, MappingNode) and any(_property(key) for key, _ in body.value):
                    self._visit(body)
                    self._concept(label, body.value, parent)
                else:
                    self._branch(body, self._concept(label, [], parent))

    def _concept(self, label: Node, properties: list[tuple[Node, Node]], parent: Concept | None) -> Concept:
        id = next((self._text(value) for key, value in properties if _property(key) == "id"), "")
        concept = self.draft.concept(list(self._labels(label)), _line(label), id)
        concept.parents += [parent.id] if parent else []
        for key, value in properties:
            match _property(key):
                case "label" if value is not label:
                    self.draft.concept(list(self._labels(value)), _line(value), concept.id)
                case "alternatives":
                    concept.alternative += self._labels(value)
                case "description":
                    concept.descriptions += self._labels(value)
                case "rule":
                    concept.rule = self._text(value)
                case "broader":
                    self.draft.put_under(concept, (name.text for name in self._labels(value)), _line(value))
                case "narrower":
                    self._branch(value, concept)
                case None:
                    known = "label, alternatives, description, rule, broader, narrower or id"
                    raise self.draft.error(_line(key), f'"{self._text(key)}" is no property of a concept; use {known}')
        return concept

    def _labels(self, node: Node) -> Iterator[Label]:
        """One or a list, or either under language codes."""
        by_language = isinstance(node, MappingNode)
        groups = [(self._text(key), value) for key, value in node.value] if by_language else [(self._language, node)]
        for language, group in groups:
            for item in group.value if isinstance(group, SequenceNode) else [group]:
                if text := self._text(item):
                    yield self.draft.label(text, language, _line(item))

    def _text(self, node: Node) -> str:
        if not isinstance(node, ScalarNode):
            raise self.draft.error(_line(node), "plain text is expected here; quote any that has a colon or brackets")
        return str(node.value).strip()

    def _visit(self, node: Node) -> None:
        if id(node) in self._seen:
            raise self.draft.error(_line(node), "this is used again by an alias; repeat the concept's label instead")
        self._seen.add(id(node))


def _key(node: Node) -> str:
    return node.value if isinstance(node, ScalarNode) else ""


def _property(key: Node) -> str | None:
    """Properties start in lower case, so that `Children` and `Code` can be concepts."""
    return property_named(_key(key)) if _key(key)[:1].islower() else None


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1
