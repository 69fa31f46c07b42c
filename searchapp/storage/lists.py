"""A list of lists of integers in two flat arrays: the form of every large table that a search reads."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searchapp.records import Mask, Numbers

_LONG_ROW = 200


class Lists(NamedTuple):
    starts: NDArray[np.int64]
    items: Numbers

    @classmethod
    def of_pairs(cls, rows: NDArray[Any], items: NDArray[Any], height: int) -> "Lists":
        """Each row keeps its items in the order given."""
        starts = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=height))])
        return cls(starts, items[np.argsort(rows, kind="stable")].astype(np.int32))

    @classmethod
    def of_matrix(cls, matrix: Any) -> "Lists":
        return cls(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False))

    def matrix(self, width: int) -> Any:
        from scipy.sparse import csr_matrix

        shape = len(self.starts) - 1, width
        return csr_matrix((np.ones(len(self.items), np.bool_), self.items, self.starts), shape=shape, copy=True)

    def row(self, row: int) -> Numbers:
        return self.items[self.starts[row] : self.starts[row + 1]]

    def lengths(self, rows: NDArray[Any]) -> NDArray[np.int64]:
        lengths: NDArray[np.int64] = self.starts.take(rows + 1) - self.starts.take(rows)
        return lengths

    def gather(self, rows: NDArray[Any]) -> tuple[Numbers, NDArray[np.int64]]:
        """The items of these rows end to end, and how many each row gave."""
        starts, ends = self.starts.take(rows), self.starts[1:].take(rows)
        lengths = ends - starts
        filled = lengths.cumsum()
        total = int(filled[-1]) if len(rows) else 0
        if total > _LONG_ROW * len(rows):
            slices = map(slice, starts.tolist(), ends.tolist())
            return np.concatenate(list(map(self.items.__getitem__, slices))), lengths
        return self.items.take((ends - filled).repeat(lengths) + np.arange(total)), lengths


def owners(lengths: NDArray[np.int64]) -> NDArray[np.intp]:
    """For each gathered item, the place of its row among those asked."""
    return np.arange(len(lengths)).repeat(lengths)


def distinct(values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The different values, ascending, and how often each occurs."""
    ordered = np.sort(values)
    is_edge = np.ones(len(ordered) + 1, np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=is_edge[1:-1])
    edges = is_edge.nonzero()[0]
    return ordered[edges[:-1]], edges[1:] - edges[:-1]


def count_within(lists: Lists, rows: NDArray[Any], chosen: Mask) -> NDArray[np.int64]:
    """How many items of each row are chosen."""
    items, lengths = lists.gather(rows)
    places, ends = chosen.take(items).nonzero()[0], lengths.cumsum()
    counts: NDArray[np.int64] = places.searchsorted(ends) - places.searchsorted(ends - lengths)
    return counts


def as_bits(chosen: Mask) -> NDArray[np.uint64]:
    bits = np.zeros(-(-len(chosen) // 64), np.uint64)
    bits.view(np.uint8)[: -(-len(chosen) // 8)] = np.packbits(chosen)
    return bits
