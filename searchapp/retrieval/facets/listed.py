"""Facets whose hierarchy is given: folders, dates, entities, categories, a record's fields."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from searchapp.retrieval.facets.names import Listed
from searchapp.retrieval.facets.nodes import Facet, Node
from searchapp.retrieval.facets.scope import Scope
from searchapp.retrieval.facets.tally import Tally

_SHOWN = 6
_SHOWN_OPEN = 100
_COUNTED_OUTRIGHT = 30  # with more values than this, a sample says which to count
_SPARE = 3  # counted beyond those shown, as the sample's order is rough
_DEEPEST = 40

_Counted = dict[int, int]
"""The count of each tag that is in the results and that the reader may know of."""


def listed(scope: Scope) -> Iterator[Facet]:
    trails = defaultdict(set)
    for tag in scope.filtered_tags:
        for step in (tag, *scope.table.ancestors(tag)):
            trails[scope.table.facet.item(step)].add(step)
    facets, likely = scope.view.taxonomy.listed, _likely_roots(scope, scope.tally)
    roots = [_roots(scope, facet, likely, scope.tally) for facet in facets]
    counted = _count(scope, scope.tally, list(chain.from_iterable(roots)))  # at once, which is far quicker
    for facet, values in zip(facets, roots, strict=True):
        tally, own = scope.tally_for(facet.stored), counted
        if tally is not scope.tally:
            values = _roots(scope, facet, _likely_roots(scope, tally), tally)
            own = _count(scope, tally, values)
        if trail := trails[facet.code]:
            values = list(dict.fromkeys([*values, *(tag for tag in trail if scope.table.is_root[tag])]))
        if values:
            shown = _SHOWN_OPEN if facet.name in scope.request.opened else _SHOWN
            nodes, more = _Levels(scope, tally, facet, trail).level(values, own, shown, 0)
            if nodes:
                yield Facet(facet.name, facet.label, nodes, more, facet.is_single_valued)


def _roots(scope: Scope, facet: Listed, likely: dict[int, list[int]], tally: Tally) -> list[int]:
    """The top values of a facet that are worth counting."""
    roots = scope.table.roots
    wants_all = facet.is_dated or facet.name in scope.request.opened
    if wants_all or (not tally.sample.is_whole and len(roots.row(facet.code)) <= _COUNTED_OUTRIGHT):
        return list(roots.row(facet.code).tolist())
    return likely.get(facet.code, [])


def _likely_roots(scope: Scope, tally: Tally) -> dict[int, list[int]]:
    """By facet, those most frequent in the sample."""
    sample = tally.sample
    facets = scope.view.taxonomy.root_of.take(sample.tags)
    places = facets.nonzero()[0]
    facets = facets.take(places)
    # No two keys are equal, so the order is stable without the slower sort that promises it.
    order = ((facets * np.int64(sample.size + 1) - sample.counts.take(places)) * len(sample.tags) + places).argsort()
    tags, ends = sample.tags.take(places.take(order)).tolist(), np.bincount(facets).cumsum().tolist()
    spans = enumerate(zip([0, *ends], ends, strict=False))
    return {code: tags[start : min(end, start + _SHOWN + _SPARE)] for code, (start, end) in spans if start < end}


def _count(scope: Scope, tally: Tally, tags: list[int]) -> _Counted:
    asked = np.array(tags, np.int32)
    counts = tally.counts(asked)
    counted = dict(zip(tags, counts.tolist(), strict=True))
    return {tag: counted[tag] for tag in scope.view.nameable(asked[counts > 0]).tolist()}


@dataclass
class _Levels:
    scope: Scope
    tally: Tally
    facet: Listed
    trail: set[int]
    """The tags in filters, and those above them: they stay in view, so that they can be undone."""

    def level(self, values: list[int], counted: _Counted, shown: int, depth: int) -> tuple[list[Node], bool]:
        """The nodes for the best of these values, and whether there are more."""
        scope, shown = self.scope, _SHOWN_OPEN if self.facet.is_dated else shown
        present = sorted(filter(counted.__contains__, values), key=counted.__getitem__, reverse=True)
        chosen = present[:shown]
        if self.trail:
            kept = np.array(sorted(self.trail.intersection(values).difference(chosen)), np.int32)
            chosen += kept[scope.view.visible(kept)].tolist()

        nodes = scope.counted_nodes(chosen, [counted.get(tag, 0) for tag in chosen])
        is_only = len(nodes) == 1 and self.facet.is_single_valued and nodes[0].count == self.tally.total
        for tag, node in zip(chosen, nodes, strict=True):
            if tag not in scope.table.has_children or depth == _DEEPEST:
                continue
            is_open = node.key in scope.request.opened
            if is_only or is_open or tag in self.trail:
                children = scope.table.children.row(tag).tolist()
                below = _count(scope, self.tally, children)
                node.children, node.more = self.level(children, below, _SHOWN_OPEN if is_open else shown, depth + 1)
                if is_only and not (node.selected or node.excluded) and node.children:
                    return node.children, node.more  # a level that divides nothing is skipped
            else:
                node.more = tag in self.tally.sampled_parents
        if self.facet.is_dated:
            nodes.sort(key=lambda node: node.key)
        return nodes, len(present) > shown
