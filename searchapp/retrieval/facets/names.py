"""Which facets there are, what they are called and how they are ordered."""

from collections.abc import Container
from typing import NamedTuple

from searchapp.storage import elements
from searchapp.storage.arrays import FIELD
from searchapp.storage.generation import Manifest

TERMS = "terms"
UNLISTED = frozenset({"", TERMS, "words", elements.FACET})
_FIRST = ("categories", "people", "organisations", "places", "folder", "type", "date")
_LAST = ("author", "language", "measures", "contacts")
_LABELS = {"type": "File type", "folder": "Folders", "author": "Authors"}


class Listed(NamedTuple):
    """A facet whose hierarchy is given: any but the terms."""

    stored: str
    code: int
    name: str
    label: str
    is_single_valued: bool
    is_dated: bool


def listed_facets(codes: dict[str, int], manifest: Manifest) -> list[Listed]:
    hidden = UNLISTED.union(manifest.sparse)
    shown = [facet for facet in codes if facet not in hidden]
    between = [facet for facet in shown if facet not in _FIRST + _LAST]
    names = {facet: shown_name(facet, codes) for facet in (*_FIRST, *between, *_LAST) if facet in shown}
    return [
        Listed(facet, codes[facet], name, label_of(name), facet in manifest.single_valued, facet in manifest.dated)
        for facet, name in names.items()
    ]


def shown_name(facet: str, every_facet: Container[str]) -> str:
    """A record's field goes by its own name, unless another facet has that."""
    name = facet.removeprefix(FIELD)
    return TERMS if facet in UNLISTED else facet if name in every_facet else name


def label_of(name: str) -> str:
    spaced = name.removeprefix(FIELD).replace("_", " ")
    return _LABELS.get(name) or spaced[:1].upper() + spaced[1:] + " (field)" * name.startswith(FIELD)
