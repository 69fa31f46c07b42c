"""The terms worth showing for a result set, however they are then grouped."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from searchapp.records import Numbers
from searchapp.retrieval.facets.scope import Scope
from searchapp.storage.elements import elements

_CANDIDATES = 160
_WITH_QUERY = 40
_FEW_RESULTS = 30  # among so few, a term of one document is still worth a place
_NEARLY_ALL = 0.9


class Subjects:
    """Rows are terms, best first."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        view, table, sample = scope.view, scope.table, scope.tally.sample
        self.asked = self._asked_elements()
        is_candidate = table.is_subject[sample.tags]
        tags, counts = sample.tags[is_candidate], sample.counts[is_candidate]
        merit = self.merit_of(tags, counts) * (0.25 + table.score[tags])
        if sample.size > _FEW_RESULTS:
            merit[counts < 2] *= 0.1

        is_usable = np.ones(len(tags), np.bool_)
        if scope.filtered_tags:
            is_usable &= ~np.isin(tags, list(scope.filtered_tags))
        holds_query = np.zeros(len(tags), np.bool_)
        if self.asked:
            held, lengths = table.elements.gather(tags)
            is_asked = (held[:, None] == np.array(self.asked)).any(axis=1)
            shared = np.add.reduceat(is_asked, np.cumsum(lengths) - lengths, dtype=np.int64) if len(tags) else lengths
            is_usable &= shared < lengths  # else it is the query, or a fragment of it
            holds_query = shared > 0
        if sample.size > 3:
            is_usable &= (counts <= _NEARLY_ALL * sample.size) | (holds_query & (counts < sample.size))

        order = np.argsort(-merit, kind="stable")
        order = order[is_usable[order]]
        is_kept = np.arange(len(order)) < _CANDIDATES
        is_kept[holds_query[order].nonzero()[0][:_WITH_QUERY]] = True
        order = order[is_kept]
        self.tags: Numbers = view.nameable(tags[order])
        if len(self.tags) < len(order):
            order = order[np.isin(tags[order], self.tags)]
        self.merit: list[float] = merit[order].tolist()
        self.ids: list[int] = self.tags.tolist()

    def merit_of(self, tags: Numbers, counts: NDArray[np.int64]) -> NDArray[np.float64]:
        """Common here, far commoner here than elsewhere, and not on so many hits that it divides nothing."""
        size = max(1, self._scope.tally.sample.size)
        share = counts / size
        lift = share * self._corpus_size / self._scope.table.frequency[tags]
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
        flat, ends = held.tolist(), np.cumsum(lengths).tolist()
        return [flat[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def contexts(self, rows: list[int]) -> NDArray[np.float32]:
        """For each of these terms, a unit vector of the terms that stand in its documents, itself among them."""
        together = self._documents[rows] @ self._documents.T
        weighted = together / np.sqrt(self._documents.sum(axis=1))
        contexts: NDArray[np.float32] = weighted / np.linalg.norm(weighted, axis=1, keepdims=True)
        return contexts

    def is_variant(self, row: int, other: int) -> bool:
        """One is a fragment of the other, and they stand in much the same documents."""
        mine, theirs = set(self.elements[row]), set(self.elements[other])
        if not (mine <= theirs or theirs <= mine):
            return False
        both = np.count_nonzero(self.incidence[row] & self.incidence[other])
        return mine == theirs or bool(both >= 0.6 * np.count_nonzero(self.incidence[row] | self.incidence[other]))

    def distinct(self, rows: list[int], most: int, shown: list[int]) -> list[int]:
        """The first of these that say something that those shown do not."""
        kept: list[int] = []
        for row in rows:
            if len(kept) < most and not any(self.is_variant(row, other) for other in (*shown, *kept)):
                kept.append(row)
        return kept

    @cached_property
    def _documents(self) -> NDArray[np.float32]:
        return self.incidence.astype(np.float32)

    @cached_property
    def _corpus_size(self) -> int:
        return int(np.count_nonzero(self._scope.view.generation.columns.live))

    def _asked_elements(self) -> list[int]:
        """The query's words, and the shared words already filtered by."""
        scope = self._scope
        keys = [f"element:{word}" for word in elements(" ".join(scope.sought))[:8]]
        keys += [key for key in scope.request.filters if key.startswith("element:")]
        found = filter(None, map(scope.view.catalogue.tag_id, dict.fromkeys(keys)))
        return [tag for tag in found if tag not in scope.view.taxonomy.hidden]
