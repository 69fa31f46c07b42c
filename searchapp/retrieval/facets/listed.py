"""Facets whose hierarchy is given: folders, dates, entities, categories, a record's fields."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from searchapp.retrieval.facets.names import UNLISTED, label_of, listed_facets, shown_name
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
    view, manifest = scope.view, scope.view.generation.manifest
    trails = defaultdict(set)
    for tag in scope.filtered_tags:
        for step in (tag, *scope.table.ancestors(tag)):
            trails[int(scope.table.facet[step])].add(step)
    facets, likely = listed_facets(view), _likely_roots(scope, scope.tally)
    roots = {facet: _roots(scope, facet, likely, scope.tally) for facet in facets}
    counted = _count(scope, scope.tally, list(chain.from_iterable(roots.values())))  # at once, which is far quicker
    for facet in facets:
        name, tally, own = shown_name(view, facet), scope.tally_for(facet), counted
        if tally is not scope.tally:
            roots[facet] = _roots(scope, facet, _likely_roots(scope, tally), tally)
            own = _count(scope, tally, roots[facet])
        trail, is_single_valued = trails[view.taxonomy.codes[facet]], facet in manifest.single_valued
        levels = _Levels(scope, tally, trail, is_single_valued, facet in manifest.dated)
        values = list(dict.fromkeys([*roots[facet], *(tag for tag in trail if scope.table.is_root[tag])]))
        nodes, more = levels.level(values, own, _SHOWN_OPEN if name in scope.request.opened else _SHOWN, 0)
        if nodes:
            yield Facet(name, label_of(name), nodes, more, is_single_valued)


def _roots(scope: Scope, facet: str, likely: dict[int, list[int]], tally: Tally) -> list[int]:
    """The top values of a facet that are worth counting."""
    view, code = scope.view, scope.view.taxonomy.codes[facet]
    every = scope.table.roots.row(code)
    wants_all = facet in view.generation.manifest.dated or shown_name(view, facet) in scope.request.opened
    if wants_all or (len(every) <= _COUNTED_OUTRIGHT and not tally.sample.is_whole):
        return list(every.tolist())
    return likely.get(code, [])


def _likely_roots(scope: Scope, tally: Tally) -> dict[int, list[int]]:
    """By facet, those most frequent in the sample."""
    sample, table = tally.sample, scope.table
    is_listed = np.array([facet not in UNLISTED for facet in scope.view.taxonomy.facets])
    facets = table.facet.take(sample.tags)
    places = (is_listed.take(facets) & table.is_root.take(sample.tags)).nonzero()[0]
    facets = facets.take(places)
    order = ((facets.astype(np.int64) << 32) - sample.counts.take(places)).argsort(kind="stable")
    tags, ends = sample.tags.take(places.take(order)), np.bincount(facets).cumsum().tolist()
    spans = enumerate(zip([0, *ends], ends, strict=False))
    return {code: tags[start : min(end, start + _SHOWN + _SPARE)].tolist() for code, (start, end) in spans}


def _count(scope: Scope, tally: Tally, tags: list[int]) -> _Counted:
    asked = np.array(tags, np.int32)
    counts = tally.counts(asked)
    counted = dict(zip(tags, counts.tolist(), strict=True))
    return {tag: counted[tag] for tag in scope.view.nameable(asked[counts > 0]).tolist()}


@dataclass
class _Levels:
    scope: Scope
    tally: Tally
    trail: set[int]
    """The tags in filters, and those above them: they stay in view, so that they can be undone."""
    is_single_valued: bool
    is_dated: bool

    def level(self, values: list[int], counted: _Counted, shown: int, depth: int) -> tuple[list[Node], bool]:
        """The nodes for the best of these values, and whether there are more."""
        scope, shown = self.scope, _SHOWN_OPEN if self.is_dated else shown
        present = sorted(filter(counted.__contains__, values), key=counted.__getitem__, reverse=True)
        chosen = present[:shown]
        if self.trail:
            kept = np.array(sorted(self.trail.intersection(values).difference(chosen)), np.int32)
            chosen += kept[scope.view.visible(kept)].tolist()

        nodes = scope.counted_nodes(chosen, [counted.get(tag, 0) for tag in chosen])
        is_only = len(nodes) == 1 and self.is_single_valued and nodes[0].count == self.tally.total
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
        if self.is_dated:
            nodes.sort(key=lambda node: node.key)
        return nodes, len(present) > shown
