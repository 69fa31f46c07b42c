"""Collecting the concepts of a YAML or CSV file, where they are known by their labels."""

import re
import unicodedata
from collections.abc import Iterable

from searchapp.tagging.vocabularies.scheme import Concept, Label, Scheme, SchemeError, assemble

_SPELLINGS = {
    "label": "label, name, term, concept, category, preflabel, preferred label, preferred term",
    "id": "id, uri, code",
    "alternatives": "alternatives, alternative, alternative labels, alternative label, alt, alt labels, altlabel,"
    " altlabels, synonyms, synonym, aliases, use for",
    "description": "description, definition, scope note",
    "rule": "rule",
    "broader": "broader, broader term, parent, parents, parent id",
    "narrower": "narrower, children",
}
_PROPERTIES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split(", ")}
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")  # XML cannot hold them
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*")


def property_named(name: str) -> str | None:
    return _PROPERTIES.get(_plain(name.replace("_", " ")).removeprefix("skos:"))


class Draft:
    def __init__(self, file: str) -> None:
        self._file = file
        self._concepts: dict[str, Concept] = {}
        self._places: dict[str, str] = {}
        self._broader: list[tuple[Concept, str, int]] = []

    def error(self, line: int, fault: str) -> SchemeError:
        return SchemeError(f"{self._file}, line {line}", fault)

    def label(self, text: str, language: str, line: int) -> Label:
        language = language.strip().lower()
        if language and not _LANGUAGE.fullmatch(language):
            raise self.error(line, f'"{language}" is not a language code such as en or fr-CA')
        return Label(" ".join(_CONTROL.sub(" ", text).split()), language)

    def concept(self, labels: list[Label], line: int, id: str = "") -> Concept:
        """Without an id, a label that recurs is the same concept: that is how one gets several parents."""
        if not labels:
            raise self.error(line, "a concept needs a label")
        id = _plain(id or labels[0].text)
        concept = self._concepts.setdefault(id, Concept(id))
        self._places.setdefault(id, f"{self._file}, line {line}")
        for label in labels:
            rival = next((known for known in concept.preferred if known.language == label.language), None)
            if not rival:
                concept.preferred.append(label)
            elif _plain(rival.text) != _plain(label.text):
                concept.alternative.append(label)
        return concept

    def put_under(self, concept: Concept, broader: Iterable[str], line: int) -> None:
        self._broader += ((concept, parent, line) for parent in broader)

    def finish(self, name: str) -> Scheme:
        by_label: dict[str, set[str]] = {}
        for concept in self._concepts.values():
            for label in concept.preferred:
                by_label.setdefault(_plain(label.text), set()).add(concept.id)
        for concept, parent, line in self._broader:
            plain = _plain(parent)
            spellings = plain, plain.removesuffix(".0"), f"{plain}.0"  # a spreadsheet may write 3 as 3.0
            found = next(({id} for id in spellings if id in self._concepts), by_label.get(plain))
            if found and len(found) > 1:
                raise self.error(line, f'several concepts are called "{parent}", so name the broader one by its id')
            concept.parents += found or [self.concept([Label(parent)], line).id]
        for concept in self._concepts.values():
            for labels in (concept.preferred, concept.alternative, concept.descriptions):
                labels[:] = sorted(set(labels))
        return assemble(name, self._concepts, self._file, self._places)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")
