"""What every facet of one search shares."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from searchapp.records import Numbers
from searchapp.retrieval.facets.nodes import Node
from searchapp.retrieval.facets.tally import Tally
from searchapp.retrieval.request import Request
from searchapp.retrieval.selection import EITHER, Selection
from searchapp.retrieval.tree import Fuzzy, Phrase, Prefix
from searchapp.retrieval.view import View


class Scope:
    def __init__(
        self, view: View, request: Request, selection: Selection, sought: Sequence[Phrase | Prefix | Fuzzy]
    ) -> None:
        self.view, self.request, self.selection = view, request, selection
        self.table = view.taxonomy.table
        self.sought = [leaf.text for leaf in sought if not leaf.field]
        # To look inside a facet is to ask for its rare values too.
        self.tally = Tally(view, selection.documents, whole=bool(request.find))
        self.selected = {one.key for one in selection.filters if not one.excluded}
        self.excluded = {one.key for one in selection.filters if one.excluded}
        self.filtered_tags = {tag for one in selection.filters if len(one.tags[0]) == 1 for tag in one.tags[0]}

    def tally_for(self, facet: str) -> Tally:
        if self.selection.has_choice_in(facet):
            return Tally(self.view, self.selection.without(facet), whole=bool(self.request.find))
        return self.tally

    def nodes(self, tags: Numbers, tally: Tally | None = None) -> list[Node]:
        """For tags that the reader may know of."""
        return self.counted_nodes(tags.tolist(), (tally or self.tally).counts(tags).tolist())

    def counted_nodes(self, tags: list[int], counts: list[int]) -> list[Node]:
        nodes = [Node(tag.key, tag.label, count) for tag, count in zip(self.view.tags(tags), counts, strict=True)]
        if self.selection.filters:
            for node in nodes:
                node.selected, node.excluded = node.key in self.selected, node.key in self.excluded
        if self.request.order == "strength":
            for node, strength in zip(nodes, self.strengths(np.array(tags, np.int32)), strict=True):
                node.strength = round(float(strength), 3)
        return nodes

    def union(self, label: str, members: list[int], children: list[Node], why: str) -> Node:
        """A branch for the documents with any of these tags."""
        key = EITHER.join(tag.key for tag in self.view.tags(members))
        holders = self.table.having(members)
        node = Node(key, label, self.tally.count(holders), children, why=why, selected=key in self.selected)
        if self.request.order == "strength":
            node.strength = round(float(self._correlation(node.count, self._corpus.count(holders))), 3)
        return node

    def strengths(self, tags: Numbers) -> NDArray[np.float64]:
        return self._correlation(self.tally.counts(tags), self._corpus.counts(tags))

    def _correlation(self, here: NDArray[np.int64] | int, anywhere: NDArray[np.int64] | int) -> NDArray[np.float64]:
        """The phi coefficient of being a result and having the tag, over the documents that the reader may read."""
        results, corpus = self.tally.total, self._corpus.total
        spread = float(results) * (corpus - results) * anywhere * (corpus - anywhere)
        return np.asarray((here * corpus - results * anywhere) / np.sqrt(np.maximum(spread, 1)))

    @cached_property
    def _corpus(self) -> Tally:
        return Tally(self.view, self.view.readable)
