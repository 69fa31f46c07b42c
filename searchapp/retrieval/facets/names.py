"""Which facets there are, what they are called and how they are ordered."""

from searchapp.retrieval.view import View
from searchapp.storage import elements
from searchapp.storage.arrays import FIELD

TERMS = "terms"
UNLISTED = frozenset({"", TERMS, "words", elements.FACET})
_FIRST = ("categories", "people", "organisations", "places", "folder", "type", "date")
_LAST = ("author", "language", "measures", "contacts")
_LABELS = {"type": "File type", "folder": "Folders", "author": "Authors"}


def listed_facets(view: View) -> list[str]:
    """All but the terms, whose hierarchy is generated."""
    hidden = UNLISTED.union(view.generation.manifest.sparse)
    shown = [facet for facet in view.taxonomy.facets if facet not in hidden]
    between = [facet for facet in shown if facet not in _FIRST + _LAST]
    return [facet for facet in (*_FIRST, *between, *_LAST) if facet in shown]


def shown_name(view: View, facet: str) -> str:
    """A record's field goes by its own name, unless another facet has that."""
    name = facet.removeprefix(FIELD)
    return TERMS if facet in UNLISTED else facet if name in view.taxonomy.codes else name


def label_of(name: str) -> str:
    spaced = name.removeprefix(FIELD).replace("_", " ")
    return _LABELS.get(name) or spaced[:1].upper() + spaced[1:] + " (field)" * name.startswith(FIELD)
