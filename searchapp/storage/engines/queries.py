"""What an engine is given: documents and queries whose words are analysed already."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Field = Literal["text", "title", "name", "fields", "words", "field_words"]


class Entry(NamedTuple):
    """Each string is a run of words joined by spaces. No phrase spans two strings."""

    text: list[str]
    """Stems of all that a bare word searches: title, file name and body."""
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


Query = Words | Prefix | Fuzzy | Boost | Boolean
