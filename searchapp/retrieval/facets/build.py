"""All the facets of one search."""

from collections.abc import Callable
from typing import Any

import numpy as np

from searchapp.errors import QueryError
from searchapp.retrieval.facets.by_element import by_element
from searchapp.retrieval.facets.by_kind import by_kind
from searchapp.retrieval.facets.by_topic import by_topic
from searchapp.retrieval.facets.flat import found_in, strongest
from searchapp.retrieval.facets.listed import listed
from searchapp.retrieval.facets.names import TERMS, UNLISTED
from searchapp.retrieval.facets.nodes import Facet, Node
from searchapp.retrieval.facets.regroup import by_entity_type, by_facet
from searchapp.retrieval.facets.scope import Scope
from searchapp.retrieval.facets.subjects import Subjects

_BRANCHES = 15
_BRANCHES_OPEN = 40
_ORGANISERS = {"element": by_element, "kind": by_kind, "topic": by_topic, "entity-type": by_entity_type}
_ORDERS: dict[str, Callable[[Node], Any]] = {
    "count": lambda node: -node.count,
    "name": lambda node: node.label.casefold(),
    "strength": lambda node: -(node.strength or 0),
}


def build_facets(scope: Scope) -> list[Facet]:
    view, request = scope.view, scope.request
    facets = list(listed(scope))
    facets.insert(0, _terms(scope, facets))
    if request.find or request.order:
        stored_names = {TERMS: TERMS} | {facet.name: facet.stored for facet in view.taxonomy.listed}
        for facet in facets:
            stored = stored_names[facet.name]
            if request.find and facet.name == request.find_in:
                facet.nodes, facet.more = found_in(scope, stored), False
            if request.order and not (request.order == "name" and stored in view.generation.manifest.dated):
                _sort(facet.nodes, _ORDERS[request.order])
    return [*facets, strongest(scope)] if request.order == "strength" else facets


def _terms(scope: Scope, others: list[Facet]) -> Facet:
    organise, most = scope.request.organise, _BRANCHES_OPEN if TERMS in scope.request.opened else _BRANCHES
    subjects = Subjects(scope)
    if organise in _ORGANISERS:
        nodes = list(_ORGANISERS[organise](scope, subjects, most))
    elif facet := next((facet for facet in others if facet.name == organise), None):
        nodes = list(by_facet(scope, subjects, facet, most))
    elif not organise:
        raise QueryError(f"organise must be one of {', '.join(_ORGANISERS)}, or the name of a facet.")
    else:
        nodes = []  # these results have no value of that facet
    more = len(nodes) >= most and most == _BRANCHES
    undoable = [one.tags[0][0] for one in scope.selection.filters if one.excluded and _is_one_term(scope, one.tags)]
    return Facet(TERMS, "Terms", nodes + scope.nodes(np.array(undoable, np.int32)) if undoable else nodes, more)


def _is_one_term(scope: Scope, tags: list[list[int]]) -> bool:
    return [len(part) for part in tags] == [1] and scope.view.tags(tags[0])[0].facet in UNLISTED


def _sort(nodes: list[Node], key: Callable[[Node], Any]) -> None:
    nodes.sort(key=key)
    for node in nodes:
        _sort(node.children, key)
