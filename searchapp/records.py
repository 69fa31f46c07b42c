"""The plain records that the packages hand to one another."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int32]
"""Document numbers or tag ids."""
Mask = NDArray[np.bool_]
"""A set of documents: one flag for each document number."""

TITLE_BREAK = "\n\n"


class Reason(StrEnum):
    ENCRYPTED = "encrypted"
    EMPTY = "empty"
    TOO_LARGE = "too large"
    UNSUPPORTED = "unsupported"
    DAMAGED = "damaged"
    NEEDS_OCR = "needs OCR"
    INACCESSIBLE = "inaccessible"


class Problem(NamedTuple):
    """Why a file's content is missing from the index, in whole or in part."""

    reason: Reason
    detail: str = ""


class Section(NamedTuple):
    """The heading and page that hold from offset `start` of the text until the next section."""

    start: int
    heading: str = ""
    page: int | None = None


@dataclass(slots=True)
class Content:
    """What was read from one file, attachment, archive member or record."""

    text: str = ""
    title: str = ""
    author: str = ""
    date: datetime.date | None = None
    format: str = ""
    """What people call the kind of file: "PDF", "Word", "E-mail"."""
    sections: list[Section] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    """Link targets, as written."""
    fields: dict[str, list[str]] = field(default_factory=dict)
    """A record's other values, by lower-case name; dates are spelled YYYY-MM-DD."""
    member: tuple[str, ...] = ()
    """The names that lead to this part inside its file; empty for the file itself. For a record, its id."""
    readers: list[str] | None = None
    """Who a record says may read it."""
    problem: Problem | None = None


class Text(NamedTuple):
    """A document as taggers see it."""

    number: int
    """Its place in this generation's arrays; a later document may take it over."""
    id: str
    digest: str
    """Changes with the content. Identical copies share it."""
    language: str
    content: str
    """The title, TITLE_BREAK, then the text. Every offset in a tagging counts from its start."""


class Tag(NamedTuple):
    """Anything to filter by."""

    key: str
    """Stable and readable, as `kind:name`. It never holds `|`, which joins keys into a union."""
    facet: str
    label: str
    parents: tuple[str, ...] = ()
    """Keys of broader tags, which every document with this tag has too. Groups of terms are not listed here."""
    type: str = ""
    """An entity's type, as voted."""
    score: float = 0.0
    """How good a label this is, from 0 to 1."""


class Mention(NamedTuple):
    key: str
    start: int
    end: int
    reading: str = ""
    """The entity type that was read at this very place; empty where the name was only matched."""
    alias: bool = False
    """The words here, such as an acronym, do not give away the tag's full name."""


class Statement(NamedTuple):
    """A relation between two tags, with the offsets of the sentence that states it."""

    subject: str
    relation: str
    object: str
    start: int
    end: int


class Tagging(NamedTuple):
    mentions: Sequence[Mention]
    statements: Sequence[Statement] = ()


class Corpus(Protocol):
    """Every indexed document, whoever may read it: for learning and tagging only."""

    def numbers(self) -> list[int]:
        """In order of id."""

    def texts(self, numbers: Iterable[int]) -> Iterator[Text]:
        """In the order asked."""

    def holding(self, phrase: str) -> Numbers:
        """The documents with these words in a row, whatever their case, accents and inflection."""


@dataclass(frozen=True, slots=True)
class Reader:
    """Who is asking."""

    name: str
    groups: frozenset[str] = frozenset()
    """Like the name, in lower case."""
    unrestricted: bool = False
    uid: int | None = None
    """The system user that they are known to be."""
    gids: frozenset[int] = frozenset()
    public: bool = False
    """Of an index declared public, where files' own permissions do not count, though named readers do."""


OWNER = Reader("", unrestricted=True)
"""Whoever can open the data directory, and the user of a personal tool."""
