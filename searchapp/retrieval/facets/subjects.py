"""The terms worth showing for a result set, however they are then grouped."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from searchapp.records import Numbers
from searchapp.retrieval.facets.names import TERMS
from searchapp.retrieval.facets.scope import Scope
from searchapp.storage.elements import elements
from searchapp.storage.lists import owners

_CANDIDATES = 90
_BROAD_GROUPS = 25
_OF_BROAD_GROUP = 3
_WITH_QUERY = 16
_FEW_RESULTS = 30  # among so few, a term of one document is still worth a place
_ATTESTED = 6
_NEARLY_ALL = 0.9
_SAME_DOCUMENTS = 0.5
_NAME_WEIGHT = 0.6  # names have facets of their own

Rows = NDArray[np.intp]
Shown = dict[int, list[tuple[int, frozenset[int]]]]
"""By element, the terms on the page that have it: the row and the elements of each."""


class Subjects:
    """Rows are terms, best first."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        view, table, sample = scope.view, scope.table, scope.tally.sample
        self.asked = self._asked_elements()
        places = table.is_subject.take(sample.tags).nonzero()[0]
        tags, counts = sample.tags.take(places), sample.counts.take(places)
        if sample.size > _FEW_RESULTS and np.count_nonzero(is_repeated := counts > 1) >= _CANDIDATES:
            tags, counts = tags[is_repeated], counts[is_repeated]
        held, lengths = table.elements.gather(tags)
        holders = owners(lengths)

        is_asked = np.logical_or.reduce([held == element for element in (0, *self.asked)])
        words_asked = np.bincount(holders[is_asked], minlength=len(tags))
        is_name = table.facet.take(tags) != view.taxonomy.codes.get(TERMS, -1)
        merit = self.merit_of(tags, counts) * (0.1 + table.score.take(tags))
        merit[is_name & (words_asked == 0)] *= _NAME_WEIGHT
        if sample.size > _FEW_RESULTS:
            merit[counts < 2] *= 0.1

        is_usable = words_asked < lengths  # else it is the query, or a fragment of it
        for tag in scope.filtered_tags:
            is_usable &= tags != tag
        if sample.size > 3:
            is_usable &= (counts <= _NEARLY_ALL * sample.size) | ((words_asked > 0) & (counts < sample.size))
        merit *= is_usable

        order = (-merit).argsort(kind="stable")[: np.count_nonzero(is_usable)]
        is_kept = np.zeros(len(tags), np.bool_)
        is_kept[order[:_CANDIDATES]] = True
        is_kept[order[words_asked.take(order) > 0][:_WITH_QUERY]] = True
        is_kept[self._best_of_broad_groups(held, holders, merit * ~is_name)] = True
        order = order[is_kept.take(order)]
        self.tags: Numbers = view.nameable(tags.take(order))
        if len(self.tags) < len(order):
            order = order[np.isin(tags[order], self.tags)]
        self.merit: list[float] = merit.take(order).tolist()
        self.ids: list[int] = self.tags.tolist()
        self.is_attested: list[bool] = (counts.take(order) >= min(_ATTESTED, sample.size / 40)).tolist()
        """It stands in enough of the sample for its company to be known."""
        self.is_name: list[bool] = is_name.take(order).tolist()

    def merit_of(self, tags: Numbers, counts: NDArray[np.int64]) -> NDArray[np.float64]:
        """Common here, far commoner here than elsewhere, and not on so many hits that it divides nothing."""
        tally, frequency = self._scope.tally, self._scope.table.frequency.take(tags)
        # A rare term that chance put into the sample twice is still rare.
        share = np.minimum(counts / max(1, tally.sample.size), frequency / max(1, tally.total))
        lift = share * self._corpus_size / frequency
        merit: NDArray[np.float64] = (
            np.sqrt(share) * (0.5 + np.log(np.maximum(lift, 1))) * np.minimum(1, 2.1 - 2 * share)
        )
        return merit

    @cached_property
    def incidence(self) -> NDArray[np.bool_]:
        return self._scope.tally.incidence(self.tags)

    @cached_property
    def elements(self) -> list[list[int]]:
        held, lengths = self._scope.table.elements.gather(self.tags)
        flat, ends = held.tolist(), lengths.cumsum().tolist()
        return [flat[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    @cached_property
    def alike(self) -> NDArray[np.float32]:
        """For each pair of terms, the cosine between the terms that stand in their documents, themselves included."""
        contexts: NDArray[np.float32] = np.divide(self._together, np.sqrt(self._together.diagonal()))
        products: NDArray[np.float32] = contexts @ contexts.T
        lengths = np.sqrt(products.diagonal())
        products /= lengths
        products /= lengths[:, None]
        return products

    def distinct(self, rows: list[int], most: int, shown: Shown) -> list[int]:
        """The first of these that say something that those shown do not; they are then shown too."""
        kept: list[int] = []
        for row in rows:
            if len(kept) == most:
                break
            mine = frozenset(self.elements[row])
            if not any(self._is_variant(row, mine, *other) for word in mine for other in shown.get(word, ())):
                kept.append(row)
                for word in mine:
                    shown.setdefault(word, []).append((row, mine))
        return kept

    def _is_variant(self, row: int, mine: frozenset[int], other: int, theirs: frozenset[int]) -> bool:
        """One has all the words of the other. Such a name may still be another thing, as Royal Bank of Canada is."""
        if not (mine <= theirs or theirs <= mine):
            return False
        has_name = self.is_name[row] or self.is_name[other]
        if mine == theirs or not has_name or self.elements[row][0] == self.elements[other][0]:
            return True
        together = self._together.item
        both = together(row, other)
        return both >= _SAME_DOCUMENTS * (together(row, row) + together(other, other) - both)

    @cached_property
    def _together(self) -> NDArray[np.float32]:
        """For each pair of terms, the documents of the sample that have both."""
        documents = self.incidence.astype(np.float32)
        return documents @ documents.T

    @cached_property
    def _corpus_size(self) -> int:
        return int(np.count_nonzero(self._scope.view.generation.columns.live))

    def _best_of_broad_groups(self, held: Numbers, holders: Rows, merit: NDArray[np.float64]) -> Rows:
        """A word may be common in the results though each of its terms is rare."""
        sample = self._scope.tally.sample
        places = self._scope.view.taxonomy.may_group.take(held).nonzero()[0]
        words, rows = held.take(places), holders.take(places)
        counts = sample.counts.take(sample.tags.searchsorted(words))
        order = np.lexsort((-merit.take(rows), words, -counts))
        words, rows = words.take(order), rows.take(order)
        is_among_best = np.ones(len(words), np.bool_)
        is_among_best[_OF_BROAD_GROUP:] = words[_OF_BROAD_GROUP:] != words[:-_OF_BROAD_GROUP]
        return rows[is_among_best][: _OF_BROAD_GROUP * _BROAD_GROUPS]

    def _asked_elements(self) -> list[int]:
        """The query's words, and the shared words already filtered by."""
        scope = self._scope
        keys = [f"element:{word}" for word in elements(" ".join(scope.sought))[:8]]
        keys += [key for key in scope.request.filters if key.startswith("element:")]
        found = filter(None, map(scope.view.catalogue.tag_id, dict.fromkeys(keys)))
        return [tag for tag in found if tag not in scope.view.taxonomy.hidden]
