"""Finding known names in a document, and tying its short names to its full ones."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple

from searchapp.tagging.acronyms import is_acronym
from searchapp.tagging.entities import names
from searchapp.tagging.entities.scheme import ORG, PERSON, PLACE
from searchapp.tagging.evidence import Verdict
from searchapp.tagging.tokens import HEADING, RUNNING, SHOUTED, Passage, Span

Lookup = Callable[[Iterable[str]], dict[str, Verdict]]

_SHOUTED = re.compile(f"{SHOUTED}+")
_INVERTED = re.compile("(?<![CAI])(?=C,C(?![CA]))")


class Name(NamedTuple):
    start: int
    end: int
    key: str
    """Of the words at this place."""
    verdict: Verdict


class Linker:
    """Reads one document's passages in order, remembering whom they introduced."""

    def __init__(self, lookup: Lookup, places: Container[str]) -> None:
        self._lookup, self._places = lookup, places
        self._introduced: defaultdict[str, dict[str, Verdict]] = defaultdict(dict)
        self._defined: dict[str, Verdict | None] = {}

    def known(self, passage: Passage) -> list[Name]:
        """The longest name in the lexicon at each place."""
        spans = list(_possible_spans(passage))
        keys = {span: names.name_key(passage, *span, self._places) for span in spans}
        for match in _INVERTED.finditer(passage.shapes):
            start = match.start()
            if passage.tokens[start + 1] == ",":
                keys[start, start + 3] = f"{passage.keys[start + 2]}-{passage.keys[start]}"
        verdicts = self._lookup(keys.values())
        found: list[Name] = []
        for start, end in sorted(
            (span for span in keys if keys[span] in verdicts), key=lambda span: (span[0], -span[1])
        ):
            name = Name(start, end, keys[start, end], verdicts[keys[start, end]])
            if (not found or found[-1].end <= start) and _fits(passage, name):
                found.append(name)
        return found

    def define(self, acronym: str, meaning: Verdict | None) -> None:
        """A document's own definition wins over the corpus's, even when its long form is no tag."""
        self._defined[acronym] = meaning

    def link(self, passage: Passage, known: list[Name]) -> list[Name]:
        """The known names, with each short name given the tag of its full name in this document."""
        for name in known:
            for short in _short_forms(passage, name):
                self._introduced[short][name.verdict.key] = name.verdict
        linked = {name.start: name for name in known}
        inside = {index for name in known for index in range(name.start, name.end)}
        unknown = [run for run in names.runs(passage) if run[1] - run[0] <= 2 and inside.isdisjoint(range(*run))]
        for start, end in [*((name.start, name.end) for name in known), *unknown]:
            key, own = "-".join(passage.keys[start:end]), linked.get(start)
            if key in self._defined and is_acronym(passage.tokens[start]):
                if meaning := self._defined[key]:
                    linked[start] = Name(start, end, key, meaning)
                elif own and self.is_alias(own):
                    del linked[start]
            elif len(self._introduced.get(key, ())) == 1:
                [full] = self._introduced[key].values()
                if _may_stand_for(passage, start, end, own, full):
                    linked[start] = Name(start, end, key, full)
        return sorted(linked.values())

    def is_alias(self, name: Name) -> bool:
        """Other names of a place are common knowledge; what an acronym or a surname stands for may not be."""
        known_place = name.verdict.type == PLACE and name.key in self._places
        return name.verdict.key.partition(":")[2] not in (name.key, name.key.removesuffix("s")) and not known_place


def _possible_spans(passage: Passage) -> Iterator[Span]:
    shapes = passage.shapes
    stretches = [(chain, "CAI") for chain in names.chains(passage)]
    stretches += [(shout.span(), "w") for shout in _SHOUTED.finditer(passage.cases)]
    for (first, last), edges in stretches:
        for start in range(first, last):
            if shapes[start] in edges:
                for end in range(start + 1, min(last, start + names.MOST_TOKENS) + 1):
                    if shapes[end - 1] in edges:
                        yield start, end
                    elif edges == "w" and shapes[end - 1] not in "of":
                        break


def _fits(passage: Passage, name: Name) -> bool:
    start, end, _, verdict = name
    shapes, case = passage.shapes, passage.cases[start]
    if shapes[start:end] == "C,C":
        return verdict.type == PERSON
    if end - start > 1:
        return True
    if verdict.ordinary and is_acronym(verdict.label) and not is_acronym(passage.tokens[start]):
        return False
    if verdict.ordinary and case != RUNNING and shapes[start] != "A" and "." not in passage.tokens[start]:
        return False
    # One word out of a longer name that is unknown: "Jordan" in "Jordan Valley Farms".
    crowded = "C" in shapes[max(0, start - 1) : start] + shapes[end : end + 1]
    return not (crowded and case != HEADING and (verdict.type == PERSON or verdict.ordinary) and shapes[start] != "A")


def _short_forms(passage: Passage, name: Name) -> Iterator[str]:
    start, end, key, verdict = name
    words = key.split("-") if passage.shapes[start:end] == "C,C" else passage.keys[start:end]
    if len(words) < 2 or passage.cases[start] == SHOUTED:
        return
    if verdict.type == PERSON:
        yield from (words[0], words[-1])
    elif verdict.type == ORG and passage.shapes[start + 1] in "CA":
        yield words[0]
        if len(words) > 2:
            yield "-".join(words[:2])
    if verdict.type == ORG:
        yield from (letters for letters in names.initials(passage, start, end) if len(letters) > 2)


def _may_stand_for(passage: Passage, start: int, end: int, own: Name | None, full: Verdict) -> bool:
    language, key = passage.language, passage.keys[start]
    if f"-{key}-" not in f"-{full.key.partition(':')[2]}-":  # initials
        return passage.shapes[start] == "A"
    if end - start == 1 and language.commonness(key) >= 4.5 and not names.stands_out(passage, start):
        return full.type == PERSON and language.commonness(key) < 5
    if full.type == PERSON:
        return not own or own.verdict.type != PLACE or passage.keys[start - 1] not in ("in", "of", "to", "from")
    generic = any(key in heads for heads in language.heads.values())
    return not generic and (not own or own.verdict.type in (ORG, PERSON))
