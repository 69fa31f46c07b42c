"""The wordings in `taxonomies/relations.yaml`, and where a passage uses them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from math import prod
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

from searchapp.errors import SearchappError
from searchapp.settings import Settings
from searchapp.tagging.entities.scheme import Scheme
from searchapp.tagging.language import Words, key_of
from searchapp.tagging.rules import INDICATORS, read_yaml
from searchapp.tagging.tokens import Passage

ANY_NAME, _BARE = "NAME", "BARE"

_SLOT = r"(\^?)([XY])(?::(\w+))?(\.\.\.)?"
_WORDING = re.compile(rf"{_SLOT}\s+(\S.*?)\s+{_SLOT}(?:\s+(\S+))?")
_MOST_SPELLINGS = 5000


class Slot(NamedTuple):
    is_subject: bool
    """Of the relation."""
    opens_clause: bool
    type: str
    is_list: bool
    is_bare: bool


class Indicator(NamedTuple):
    relation: str
    left: Slot
    right: Slot
    closing: str
    """A token that must follow the right end."""


class Hit(NamedTuple):
    indicator: Indicator
    start: int
    end: int


class Grammar(BaseModel):
    """One language's section of the file."""

    model_config = ConfigDict(extra="forbid")

    doubts: Words = frozenset()
    relatives: Words = frozenset()
    skipped: Words = frozenset()
    conjunctions: Words = frozenset()
    clause_openers: Words = frozenset()
    deeds: Words = frozenset()
    relations: dict[str, list[str]] = {}


class Indicators:
    def __init__(self, grammar: Grammar, scheme: Scheme) -> None:
        self.grammar = grammar
        self._by_words: defaultdict[tuple[str, ...], list[Indicator]] = defaultdict(list)
        for relation, wordings in grammar.relations.items():
            for wording in wordings:
                indicator, spellings = _parse(key_of(relation), wording, scheme)
                for words in spellings:
                    self._by_words[words].append(indicator)
        self._beginnings = {words[:length] for words in self._by_words for length in range(1, len(words) + 1)}
        self._first_words = {words[0] for words in self._by_words}

    def hits(self, passage: Passage) -> Iterator[Hit]:
        """The longest wording at each place, so that "is a part of" is not taken for "is a"."""
        keys, reached = passage.keys, 0
        for start in [index for index, key in enumerate(keys) if key in self._first_words]:
            if start < reached:
                continue
            words: tuple[str, ...] = ()
            found: list[Indicator] = []
            for index in range(start, min(len(keys), start + 12)):
                if (*words, keys[index]) in self._beginnings:
                    words += (keys[index],)
                    if words in self._by_words:
                        found, reached = self._by_words[words], index + 1
                elif not self.is_skipped(passage, index):
                    break
            yield from (Hit(indicator, start, reached) for indicator in found)

    def is_skipped(self, passage: Passage, index: int) -> bool:
        key, adverb = passage.keys[index], passage.language.adverb_ending
        return key not in self.grammar.doubts and (key in self.grammar.skipped or bool(adverb and adverb.search(key)))


def load_indicators(settings: Settings, scheme: Scheme) -> dict[str, Indicators]:
    """By language."""
    file = settings.taxonomy(INDICATORS)
    try:
        return {code: Indicators(grammar, scheme) for code, grammar in read_yaml(file, dict[str, Grammar]).items()}
    except ValueError as error:
        raise SearchappError(f"{file}: {error}. Correct it.") from error


def _parse(relation: str, wording: str, scheme: Scheme) -> tuple[Indicator, list[tuple[str, ...]]]:
    match = _WORDING.fullmatch(wording.strip())
    if not match or match[2] == match[7]:
        raise ValueError(f'"{wording}" needs X at one end, Y at the other, and words between')
    slots = []
    for opens, letter, name, listed in (match.group(1, 2, 3, 4), match.group(6, 7, 8, 9)):
        type = name if name in (None, ANY_NAME, _BARE) else scheme.type_named(name)
        if name and not type:
            raise ValueError(f'"{wording}" names the unknown type {name}')
        slots.append(
            Slot(letter == "X", bool(opens), "" if type in (None, _BARE) else str(type), bool(listed), type == _BARE)
        )
    choices = [
        [tuple(map(key_of, choice.split())) for choice in (optional or word).split("|")] + [()] * bool(optional)
        for optional, word in re.findall(r"\[([^\]]+)\]|(\S+)", match[5])
    ]
    if prod(map(len, choices)) > _MOST_SPELLINGS:
        raise ValueError(f'"{wording}" has more than {_MOST_SPELLINGS} spellings')
    spellings = [words for parts in product(*choices) if (words := sum(parts, ()))]
    return Indicator(relation, slots[0], slots[1], key_of(match[10] or "")), spellings
