"""Terms regrouped by another facet: what each folder, year or category has to say."""

from collections.abc import Iterator

import numpy as np

from searchapp.retrieval.facets.nodes import Facet, Node
from searchapp.retrieval.facets.scope import Scope
from searchapp.retrieval.facets.subjects import Subjects
from searchapp.retrieval.facets.tally import Tally
from searchapp.retrieval.selection import BOTH

_CHILDREN = 4
_CHILDREN_OPEN = 20


def by_facet(scope: Scope, subjects: Subjects, facet: Facet, most: int) -> Iterator[Node]:
    """Under each value, the terms most typical of it. Every key adds the value to the present filters."""
    view = scope.view
    values = [leaf for node in facet.nodes for leaf in (node.children if node.selected and node.children else [node])]
    for value in sorted(values, key=lambda node: -node.count)[:most]:
        inside = Tally(view, scope.tally.documents & view.having([view.tag_id(value.key) or 0]))
        if not inside.total:
            continue
        key = value.key + BOTH
        counts = inside.counts(subjects.tags)
        typical = counts / scope.tally.counts(subjects.tags) * np.sqrt(counts) * np.sqrt(subjects.merit)
        rows = np.argsort(-typical, kind="stable")[: np.count_nonzero(counts)].tolist()
        shown = subjects.distinct(rows, _CHILDREN_OPEN if key in scope.request.opened else _CHILDREN, {})
        children = scope.nodes(subjects.tags[shown], inside)
        for child in children:
            child.key, child.why = key + child.key, f"Typical of {value.label} among these results."
        yield Node(key, value.label, inside.total, children, len(rows) > len(shown), strength=value.strength)


def by_entity_type(scope: Scope, subjects: Subjects, most: int) -> Iterator[Node]:
    """The names most tied to the results, under their types."""
    view, sample = scope.view, scope.tally.sample
    best = view.nameable(sample.tags[np.argsort(-subjects.merit_of(sample.tags, sample.counts), kind="stable")[:1500]])
    by_type: dict[str, list[int]] = {}
    for tag_id, tag in zip(best.tolist(), view.tags(best), strict=True):
        if tag.type:
            by_type.setdefault(tag.facet, []).append(tag_id)
    for facet, names in list(by_type.items())[:most]:
        children = scope.nodes(np.array(names[:_CHILDREN_OPEN], np.int32))
        node = scope.union(facet.capitalize(), names[:_CHILDREN_OPEN], children, "Names of one type.")
        if node.key not in scope.request.opened:
            node.children, node.more = children[:_CHILDREN], len(children) > _CHILDREN
        yield node
