"""Which of several near-copies to show."""

from functools import cached_property

import numpy as np

from searchapp.records import Mask
from searchapp.retrieval.matching import Matcher
from searchapp.retrieval.ranking import ResultSet
from searchapp.retrieval.view import View


class Versions:
    def __init__(self, view: View, results: ResultSet, selected: Mask) -> None:
        self._view, self._results, self._selected = view, results, selected

    def in_place_of(self, hit: int) -> int:
        """The newest that has each of the query's words that the hit has. Documents made from one template are
        near-copies too, and the name or number that tells them apart is often what was asked for."""
        columns = self._view.generation.columns
        newer = self._selected & (columns.versions == columns.versions[hit]) & (columns.day > columns.day[hit])
        for other in newest_first(self._view, newer):
            if all(holders[other] for holders in self._holders if holders[hit]):
                return other
        return hit

    @cached_property
    def _holders(self) -> list[Mask]:
        return list(map(Matcher(self._view).mask, dict.fromkeys(self._results.sought)))


def newest_first(view: View, documents: Mask) -> list[int]:
    columns, numbers = view.generation.columns, np.flatnonzero(documents)
    return list(numbers[np.lexsort((columns.title_order[numbers], -columns.day[numbers]))].tolist())
