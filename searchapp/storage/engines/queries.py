"""What an engine is given: documents and queries whose words are analysed already."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Field = Literal["text", "title", "name", "fields", "words", "field_words"]

_PAIRED_WITH = 3


class Entry(NamedTuple):
    """Each string is a run of words joined by spaces. One position parts two strings, so no exact phrase spans them."""

    text: list[str]
    """Stems of all that a bare word searches: title, file name, body, a file's keywords and a table row's cells."""
    title: list[str]
    name: list[str]
    fields: list[str]
    """Stems of every other field, each as `field:stem`."""
    words: list[str]
    """The unstemmed words of `text`, without order or counts, for prefixes and misspellings."""
    field_words: list[str]
    """The same for every other field, as `field:word`; `=en` for its language; `.pdf` for its extension."""


@dataclass(frozen=True, slots=True)
class Words:
    """One word, or several in a row with at most `slop` moves."""

    field: Field
    words: tuple[str, ...]
    slop: int = 0

    def as_pairs(self) -> "Boost":
        """What slop means here: each word is near enough to each of the next few.

        Engines agree on two words only. Of more, Tantivy misses some matches, and others again when it ranks.
        """
        pairs = dict.fromkeys(
            Near(self.field, first, second, distance, self.slop)
            for place, first in enumerate(self.words, 1)
            for distance, second in enumerate(self.words[place : place + _PAIRED_WITH], 1)
        )
        return Boost(Boolean(must=tuple(pairs)), len(self.words) / (2 * len(pairs)))


@dataclass(frozen=True, slots=True)
class Near:
    """The second word comes `distance` places after the first, give or take `slop`."""

    field: Field
    first: str
    second: str
    distance: int
    slop: int


@dataclass(frozen=True, slots=True)
class Prefix:
    field: Field
    start: str


@dataclass(frozen=True, slots=True)
class Fuzzy:
    field: Field
    word: str
    distance: int


@dataclass(frozen=True, slots=True)
class Boost:
    query: "Query"
    factor: float


@dataclass(frozen=True, slots=True)
class Boolean:
    """Without `must`, one of `should` has to match. With neither, every document does."""

    must: tuple["Query", ...] = ()
    should: tuple["Query", ...] = ()
    must_not: tuple["Query", ...] = ()


Query = Words | Near | Prefix | Fuzzy | Boost | Boolean
