"""A taxonomy in memory, whichever format it came from."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from searchapp.analysis import slug
from searchapp.errors import SearchappError
from searchapp.records import Tag

MOST_LEVELS = 100


class SchemeError(SearchappError):
    def __init__(self, place: str, fault: str) -> None:
        super().__init__(f"{place}: {' '.join(fault.split()).rstrip('.')}. Correct the file, or remove it.")


class Label(NamedTuple):
    text: str
    language: str = ""

    @property
    def base_language(self) -> str:
        return self.language.partition("-")[0]


@dataclass(slots=True)
class Concept:
    id: str
    """A URI in SKOS; elsewhere whatever the file calls it."""
    preferred: list[Label] = field(default_factory=list)
    alternative: list[Label] = field(default_factory=list)
    hidden: list[Label] = field(default_factory=list)
    descriptions: list[Label] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    rule: str = ""
    deprecated: bool = False

    @property
    def labels(self) -> list[Label]:
        return self.preferred + self.alternative + self.hidden

    def label(self, language: str) -> str:
        """The name to show to readers of a language."""
        choices = self.preferred or self.labels or [Label(_last_part(self.id))]
        order = {"en": 2, "": 1, language: 0}
        return min(choices, key=lambda label: order.get(label.base_language, 3)).text

    def labels_for(self, language: str) -> list[Label]:
        """Those to look for in a text. A short foreign word is too often another word of the text's own language."""
        own = [label for label in self.labels if label.base_language in (language, "")]
        foreign = (label for label in self.labels if label not in own)
        return own + [label for label in foreign if len(label.text) >= (12 if own else 6) or label.text.isupper()]


@dataclass(slots=True, eq=False)
class Scheme:
    name: str
    concepts: dict[str, Concept]
    """By the name that each has in its tag's key, which is also how `parents` refers to them."""

    def key(self, name: str) -> str:
        return f"concept:{self.name}/{name}"

    def tags(self, language: str) -> list[Tag]:
        return [
            Tag(self.key(name), self.name, concept.label(language), tuple(map(self.key, concept.parents)))
            for name, concept in self.concepts.items()
        ]


def assemble(name: str, concepts: Mapping[str, Concept], file: str, places: Mapping[str, str]) -> Scheme:
    """Checks the hierarchy of concepts that refer to their parents by id, and gives them their names."""
    if not concepts:
        raise SchemeError(file, "it holds no concepts")
    levels: dict[str, int] = {}
    try:
        for id in TopologicalSorter({id: concept.parents for id, concept in concepts.items()}).static_order():
            levels[id] = 1 + max((levels[parent] for parent in concepts[id].parents), default=0)
            if levels[id] > MOST_LEVELS:
                raise SchemeError(places[id], f"the hierarchy is more than {MOST_LEVELS} levels deep")
    except CycleError as error:
        cycle = error.args[1]
        path = " > ".join(concepts[id].label("en") for id in cycle)
        raise SchemeError(places[cycle[0]], f"a concept is broader than itself ({path})") from None
    names = _names(concepts.values())
    for concept in concepts.values():
        concept.parents = sorted({names[parent] for parent in concept.parents})
    return Scheme(name, {names[id]: concepts[id] for id in sorted(concepts, key=names.__getitem__)})


def _names(concepts: Iterable[Concept]) -> dict[str, str]:
    """Readable where the label allows it; namesakes are told apart by their ids."""
    ordered = sorted(concepts, key=lambda concept: (concept.deprecated, concept.id))
    plain = {concept.id: slug(concept.label("en")) or "concept" for concept in ordered}
    uses = Counter(plain[concept.id] for concept in ordered if not concept.deprecated)
    names: dict[str, str] = {}
    taken: Counter[str] = Counter()
    for concept in ordered:
        name = plain[concept.id]
        if uses[name] > 1 or (concept.deprecated and uses[name]):
            name = f"{name}.{slug(_last_part(concept.id))}"
        taken[name] += 1
        names[concept.id] = name if taken[name] == 1 else f"{name}.{taken[name]}"
    return names


def _last_part(uri: str) -> str:
    return uri.rstrip("/#").replace("#", "/").rpartition("/")[2] or uri
