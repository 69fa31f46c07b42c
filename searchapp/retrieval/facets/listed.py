"""Facets whose hierarchy is given: folders, dates, entities, categories, a record's fields."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from searchapp.records import Numbers
from searchapp.retrieval.facets.names import UNLISTED, label_of, listed_facets, shown_name
from searchapp.retrieval.facets.nodes import Facet, Node
from searchapp.retrieval.facets.scope import Scope
from searchapp.retrieval.facets.tally import Tally

_SHOWN = 6
_SHOWN_OPEN = 100
_COUNTED_OUTRIGHT = 60  # with more values than this, a sample says which to count
_SPARE = 4  # counted beyond those shown, as the sample's order is rough
_DEEPEST = 40


def listed(scope: Scope) -> Iterator[Facet]:
    view = scope.view
    trail = defaultdict(set)
    for tag in scope.filtered_tags:
        for step in (tag, *scope.table.ancestors(tag)):
            trail[int(scope.table.facet[step])].add(step)
    sampled = _sampled_roots(scope, scope.tally)
    for facet in listed_facets(view):
        code, name, tally = view.taxonomy.codes[facet], shown_name(view, facet), scope.tally_for(facet)
        if code not in sampled and code not in trail and tally.sample.is_whole:
            continue
        is_single_valued = facet in view.generation.manifest.single_valued
        levels = _Levels(
            scope, tally, trail[code], is_single_valued, _SHOWN_OPEN if name in scope.request.opened else _SHOWN
        )
        likely = (sampled if tally is scope.tally else _sampled_roots(scope, tally)).get(code, _NONE)
        nodes, more = levels.level(scope.table.roots.row(code), likely, levels.shown, 0)
        if nodes:
            yield Facet(name, label_of(name), nodes, more, is_single_valued)


_NONE = np.zeros(0, np.int32)


def _sampled_roots(scope: Scope, tally: Tally) -> dict[int, Numbers]:
    """By facet, the most frequent first."""
    sample, table = tally.sample, scope.table
    is_listed = np.array([facet not in UNLISTED for facet in scope.view.taxonomy.facets])
    is_listed = table.is_root[sample.tags] & is_listed[table.facet[sample.tags]]
    tags, counts = sample.tags[is_listed], sample.counts[is_listed]
    facets = table.facet[tags]
    order = np.argsort((facets.astype(np.int64) << 32) - counts, kind="stable")
    tags, ends = tags[order], np.bincount(facets).cumsum().tolist()
    return {
        code: tags[start:end] for code, (start, end) in enumerate(zip([0, *ends], ends, strict=False)) if end > start
    }


class _Levels:
    def __init__(self, scope: Scope, tally: Tally, trail: set[int], is_single_valued: bool, shown: int) -> None:
        """The trail is the tags in filters, and those above them: they stay in view, so that they can be undone."""
        self._scope, self._tally, self._trail, self._is_single_valued, self.shown = (
            scope,
            tally,
            trail,
            is_single_valued,
            shown,
        )

    def level(self, values: Numbers, likely: Numbers | None, shown: int, depth: int) -> tuple[list[Node], bool]:
        """The nodes for the best of these values, and whether there are more."""
        scope, table = self._scope, self._scope.table
        is_date = len(values) > 0 and self._is_date(int(values[0]))
        shown = _SHOWN_OPEN if is_date else shown
        candidates = values
        if likely is not None and shown == _SHOWN and (self._tally.sample.is_whole or len(values) > _COUNTED_OUTRIGHT):
            candidates = likely[: shown + _SPARE]
        counts = self._tally.counts(candidates)
        present = scope.view.nameable(candidates[np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]])
        chosen = present[:shown]
        if self._trail:
            kept = np.intersect1d(values, list(self._trail - set(chosen.tolist()))).astype(np.int32)
            chosen = np.concatenate([chosen, kept[scope.view.visible(kept)]])

        nodes = scope.nodes(chosen, self._tally)
        is_only = len(nodes) == 1 and self._is_single_valued and nodes[0].count == self._tally.total
        for place in table.children.lengths(chosen).nonzero()[0].tolist() if depth < _DEEPEST else ():
            tag, node = int(chosen[place]), nodes[place]
            children = table.children.row(tag)
            if is_only or tag in self._trail or node.key in scope.request.opened:
                is_open = node.key in scope.request.opened
                node.children, node.more = self.level(children, None, _SHOWN_OPEN if is_open else shown, depth + 1)
                if is_only and not (node.selected or node.excluded) and node.children:
                    return node.children, node.more  # a level that divides nothing is skipped
            else:
                node.more = tag in self._tally.sampled_parents
        if is_date:
            nodes.sort(key=lambda node: node.key)
        return nodes, len(present) > shown

    def _is_date(self, tag: int) -> bool:
        facet = self._scope.view.taxonomy.facets[self._scope.table.facet[tag]]
        return facet in self._scope.view.generation.manifest.dated
