"""A search, from the request to all that its page shows."""

from dataclasses import dataclass

from searchapp.retrieval.facets.build import build_facets
from searchapp.retrieval.facets.nodes import Facet
from searchapp.retrieval.facets.scope import Scope
from searchapp.retrieval.hits import Hit, page_of_hits
from searchapp.retrieval.ranking import find
from searchapp.retrieval.request import Request
from searchapp.retrieval.selection import Selection
from searchapp.retrieval.view import View


@dataclass(slots=True)
class AppliedFilter:
    key: str
    label: str
    facet: str
    excluded: bool


@dataclass(slots=True)
class Results:
    """As JSON, this is the answer of `/api/search`."""

    total: int
    hits: list[Hit]
    facets: list[Facet]
    filters: list[AppliedFilter]
    weak: bool
    """Nothing matches well."""
    correction: str
    """A better spelling of the query, if there is one."""


def search(view: View, request: Request) -> Results:
    filtered = Selection(view, request)
    results = find(view, request, filtered.base)
    selection = filtered.among(results.documents)
    scope = Scope(view, request, selection, results.sought)
    return Results(
        total=scope.tally.total,
        hits=page_of_hits(view, request, results, selection.documents),
        facets=build_facets(scope),
        filters=[
            AppliedFilter(one.key, one.label, view.taxonomy.shown_name(one.facet), one.excluded)
            for one in selection.filters
        ],
        weak=results.is_weak,
        correction=results.correction,
    )
