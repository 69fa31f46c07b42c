"""What has been observed of words, phrases and names. Evidence from any two texts can be added together."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

Tally = dict[str, float]

CONTEXT_BITS = 63
_KEPT = 6


def add_tally(tally: Tally, more: Tally, kept: int = _KEPT) -> None:
    for key, count in more.items():
        tally[key] = tally.get(key, 0) + count
    while len(tally) > kept:
        del tally[min(reversed(tally), key=tally.__getitem__)]


def commonest(tally: Tally) -> str:
    return min(tally, key=lambda key: (-tally[key], key), default="")


class _Row:
    """Travels and is stored as a plain tuple: a batch sends millions, and pickle's own way with slots is slow."""

    __slots__ = ()

    def values(self) -> tuple[Any, ...]:
        kind: type = type(self)
        return _getter(kind)(self)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), self.values()


@cache
def _getter(kind: Any) -> Callable[[_Row], tuple[Any, ...]]:
    return attrgetter(*(column.name for column in fields(kind)))


@dataclass(slots=True)
class WordEvidence(_Row):
    count: int = 0
    lower: int = 0
    capital: int = 0
    """In running text, where a capital means something."""
    after_number: int = 0
    after_article: int = 0
    reads: int = 0
    nouns: int = 0
    modifiers: int = 0
    before_number: int = 0
    """With at most one word between."""

    @property
    def weight(self) -> int:
        return self.count

    def add(self, more: "WordEvidence") -> None:
        self.count += more.count
        self.lower += more.lower
        self.capital += more.capital
        self.after_number += more.after_number
        self.after_article += more.after_article
        self.reads += more.reads
        self.nouns += more.nouns
        self.modifiers += more.modifiers
        self.before_number += more.before_number


@dataclass(slots=True)
class PhraseEvidence(_Row):
    count: int = 0
    documents: int = 0
    lower: int = 0
    capital: int = 0
    opens: int = 0
    """Occurrences with no content word just before; `closes`, just after."""
    closes: int = 0
    before_number: int = 0
    cover: int = 0
    """The count of the commonest longer phrase that holds this one."""
    contexts: int = 0
    """One bit set for each different pair of neighbours, by hash."""
    defined: int = 0
    """Occurrences that introduce an acronym."""
    reads: int = 0
    nominal: int = 0
    """Reads that found a noun phrase."""
    spellings: Tally = field(default_factory=dict)

    @property
    def weight(self) -> int:
        return self.count + 4 * self.defined

    def add(self, more: "PhraseEvidence") -> None:
        self.count += more.count
        self.documents += more.documents
        self.lower += more.lower
        self.capital += more.capital
        self.opens += more.opens
        self.closes += more.closes
        self.before_number += more.before_number
        self.contexts |= more.contexts
        self.defined += more.defined
        self.reads += more.reads
        self.nominal += more.nominal
        add_tally(self.spellings, more.spellings)

    @property
    def uses(self) -> float:
        """Occurrences in different contexts, estimated by linear counting. A footer on every page is one use."""
        bits = self.contexts.bit_count()
        if bits > CONTEXT_BITS - 8:
            return self.count
        return min(self.count, -CONTEXT_BITS * math.log(1 - bits / CONTEXT_BITS))


@dataclass(slots=True)
class NameEvidence(_Row):
    count: int = 0
    documents: int = 0
    running: int = 0
    """Times met in running text, as against headings and the first word of a sentence."""
    reads: int = 0
    votes: Tally = field(default_factory=dict)
    """By the model's label or the type of a cue; "" where the words were read as no entity."""
    spellings: Tally = field(default_factory=dict)
    expansions: Tally = field(default_factory=dict)
    """The longer names that this may be short for, with their documents."""
    signs: Tally = field(default_factory=dict)
    """Documents whose wording suggests a kind of thing."""
    language: str = ""

    @property
    def weight(self) -> int:
        return self.documents + self.reads

    def add(self, more: "NameEvidence") -> None:
        self.documents += more.documents
        self.count += more.count
        self.running += more.running
        self.reads += more.reads
        add_tally(self.votes, more.votes, kept=30)
        add_tally(self.spellings, more.spellings)
        add_tally(self.expansions, more.expansions)
        add_tally(self.signs, more.signs)
        self.language = self.language or more.language


class Verdict(NamedTuple):
    """A phrase or name that is worth a tag."""

    key: str
    """Of the tag; for a short name, that of the full one."""
    label: str
    type: str = ""
    score: float = 0.0
    ordinary: bool = False
    """Also an everyday word, so only a capital in running text marks the name."""
