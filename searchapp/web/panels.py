"""Which facets a page shows, and which of them and of their branches start unfolded."""

from statistics import median
from typing import NamedTuple

from searchapp.retrieval.facets.flat import STRONGEST
from searchapp.retrieval.facets.names import TERMS
from searchapp.retrieval.facets.nodes import Facet
from searchapp.retrieval.request import Request
from searchapp.retrieval.search import Results
from searchapp.retrieval.view import View
from searchapp.web.histogram import Bar, facet_histograms

_MINOR = frozenset(
    ("author", "language", "measures", "contacts", "codes", "sensitive", "nationalities", "events", "products", "works")
)
_LEADING = ("categories", "folder", "type")
_FEW_RESULTS = 20
_FAINTEST = 0.05
_MOST_UNFOLDED = 8
_ROWS_UNFOLDED = 22  # children of the first branches: with the branches themselves, about one screen


class Panel(NamedTuple):
    facet: Facet
    minor: bool
    unfolded: bool
    in_use: bool
    """Something in it is chosen, excluded, opened or looked for."""
    histograms: list[list[Bar]]


class Panels(NamedTuple):
    terms: Facet
    strongest: Facet | None
    others: list[Panel]
    full_bar: float
    """The strength that fills a bar: one scale serves every facet."""


def arrange(view: View, asked: Request, results: Results) -> Panels:
    dated = {facet.name for facet in view.taxonomy.listed if facet.is_dated}
    by_name = {facet.name: facet for facet in results.facets}
    terms, strongest = by_name.pop(TERMS), by_name.pop(STRONGEST, None)
    touched = {*asked.opened, asked.find_in, *(one.facet for one in results.filters)} - {""}
    used = {name for name, facet in by_name.items() if touched and _is_in_use(facet, touched)}
    others: list[Panel] = []
    shown = (facet for facet in by_name.values() if facet.name in used or _divides(facet, results.total))
    minor = _MINOR | {name for name, facet in by_name.items() if _is_scattered(facet, results.total)}
    for facet in sorted(shown, key=lambda one: (one.name in minor, one.name not in dated, one.name not in _LEADING)):
        in_use, is_minor = facet.name in used, facet.name in minor
        unfolded = in_use or (not is_minor and len(others) < _MOST_UNFOLDED)
        others.append(Panel(facet, is_minor, unfolded, in_use, facet_histograms(facet) if facet.name in dated else []))
    return Panels(terms, strongest, others, _full_bar(strongest))


def folded_branches(terms: Facet, asked: Request, explained: str) -> set[str]:
    """The keys of the later branches, unless the reader is busy with them."""
    folded, rows = set(), 0
    for node in terms.nodes:
        is_busy = node.key in asked.opened or any(
            child.selected or child.excluded or child.key == explained for child in node.children
        )
        if rows >= _ROWS_UNFOLDED and not is_busy:
            folded.add(node.key)
        rows += min(len(node.children), 4) + bool(node.children)
    return folded


def _full_bar(strongest: Facet | None) -> float:
    """The query's own name is far stronger than all else, and to its scale the other bars would be specks."""
    strengths = [node.strength or 0 for node in strongest.nodes] if strongest else []
    return max(_FAINTEST, min(max(strengths), 2 * median(strengths))) if strengths else _FAINTEST


def _is_in_use(facet: Facet, touched: set[str]) -> bool:
    return facet.name in touched or any(node.key in touched for node in facet.nodes)


def _is_scattered(facet: Facet, total: int) -> bool:
    """Among many results, values that are each in one document say nothing of the rest."""
    return total > _FEW_RESULTS and not facet.single_valued and all(node.count <= 1 for node in facet.nodes)


def _divides(facet: Facet, total: int) -> bool:
    return any(node.count < total or node.children or node.more for node in facet.nodes)
