"""A parsed query. Its words are still as typed; an empty field means all that a bare word searches."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeGuard

TEXT_FIELDS = ("", "text", "title", "name")


@dataclass(frozen=True, slots=True)
class Phrase:
    """One word, or several in a row."""

    text: str
    field: str = ""
    quoted: bool = False
    slop: int = 0


@dataclass(frozen=True, slots=True)
class Prefix:
    text: str
    field: str = ""


@dataclass(frozen=True, slots=True)
class Fuzzy:
    text: str
    distance: int
    field: str = ""


@dataclass(frozen=True, slots=True)
class Range:
    """Of dates or numbers. An empty end is open."""

    field: str
    low: str
    high: str
    with_low: bool = True
    with_high: bool = True


@dataclass(frozen=True, slots=True)
class Typed:
    """`[Canada: ORG]`"""

    name: str
    type: str


@dataclass(frozen=True, slots=True)
class InContext:
    """`[Canada: tourism]`"""

    name: str
    context: str


@dataclass(frozen=True, slots=True)
class And:
    """With no parts, it matches everything."""

    parts: tuple["Tree", ...]


@dataclass(frozen=True, slots=True)
class Or:
    """With no parts, it matches nothing."""

    parts: tuple["Tree", ...]


@dataclass(frozen=True, slots=True)
class Not:
    part: "Tree"


Tree = Phrase | Prefix | Fuzzy | Range | Typed | InContext | And | Or | Not

EVERYTHING = And(())
NOTHING = Or(())


def sought(tree: Tree) -> Iterator[Phrase | Prefix | Fuzzy]:
    """The words that a good hit would hold: those to score and to highlight."""
    match tree:
        case Phrase() | Prefix() | Fuzzy():
            yield tree
        case Typed(name):
            yield Phrase(name)
        case InContext(name, context):
            yield from (Phrase(name), *map(Phrase, context.split()))
        case And(parts) | Or(parts):
            for part in parts:
                yield from sought(part)


def conjuncts(tree: Tree) -> tuple[Tree, ...]:
    return tree.parts if isinstance(tree, And) else (tree,)


def is_bare(tree: Tree) -> TypeGuard[Phrase]:
    """Whether it is a word without quotes or a field."""
    return isinstance(tree, Phrase) and not tree.quoted and not tree.field
