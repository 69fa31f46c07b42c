"""The feature space: corpus statistics and the kernel, frozen when a model is first trained."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from searchapp.records import Text
from searchapp.tagging.categories.features import COLUMNS, WORD_COLUMNS, count, word_sequence
from searchapp.tagging.categories.recipe import Recipe
from searchapp.tagging.categories.weighting import Values, divergence, tf_idf, unit_rows

# The length of each block of a document's vector, beside 1 for its words.
_COMPOUNDS = 0.8
_KERNEL = 0.5
_MEANING = 0.7

_KERNEL_RANK = 200
_KERNEL_TERMS = {"lsa": 30_000, "pmi": 4000, "random-indexing": 15_000, "none": 0}
_ROWS_AT_ONCE = 1000


class Points(NamedTuple):
    """Documents in the space, one a row."""

    sparse: csr_array
    dense: Values
    """The kernel's features, and then meaning if there is any."""

    def take(self, rows: Values) -> "Points":
        return Points(self.sparse[rows], self.dense[rows])


@dataclass
class Space:
    recipe: Recipe
    documents: int
    mean_length: float
    holders: Values
    totals: Values
    kernel_columns: Values
    kernel: Values
    kernel_centre: Values
    meaning_centre: Values

    @classmethod
    def learn(cls, recipe: Recipe, texts: Sequence[Text], counts: csr_array, vectors: Values | None) -> "Space":
        holders = np.bincount(counts.indices, minlength=COLUMNS).astype(np.float32)
        totals = counts.sum(axis=0) if recipe.weighting == "dfr" else holders[:0]
        mean_length = max(1.0, float(counts.data[counts.indices < WORD_COLUMNS].sum()) / len(texts))
        common = np.argsort(-holders[:WORD_COLUMNS], kind="stable")[: _KERNEL_TERMS[recipe.kernel]]
        columns = np.sort(common[holders[common] > 1])
        centre = holders[:0] if vectors is None else vectors[vectors.any(axis=1)].mean(axis=0)
        no_kernel = np.zeros((len(columns), 0), np.float32)
        space = cls(recipe, len(texts), mean_length, holders, totals, columns, no_kernel, holders[:0], centre)
        # A rank near the number of documents would only repeat them, and generalise nothing.
        if rank := min(_KERNEL_RANK, len(texts) // 4, len(columns) // 2):
            weighted = space.weigh(counts[:, :WORD_COLUMNS])[:, columns]
            space.kernel = _learn_kernel(recipe, texts, weighted, columns, rank).astype(np.float16).astype(np.float32)
            space.kernel_centre = weighted.mean(axis=0) @ space.kernel
        return space

    def place(self, texts: Sequence[Text], vectors: Values | None = None) -> Points:
        return self.place_counts(count(texts, self.recipe.features), vectors)

    def place_counts(self, counts: csr_array, vectors: Values | None = None) -> Points:
        """Overwrites the counts. A vector of zeros stands for one that is not known."""
        sparse = self.weigh(counts)
        blocks = [_KERNEL * unit_rows(self._projected(sparse))]
        if vectors is not None:
            blocks.append(_MEANING * unit_rows(vectors - self.meaning_centre) * vectors.any(axis=1, keepdims=True))
        return Points(sparse, np.hstack(blocks, dtype=np.float32))

    def weigh(self, counts: csr_array) -> csr_array:
        """In place, and a few rows at a time, so that memory holds one copy of a large matrix."""
        for start in range(0, counts.shape[0], _ROWS_AT_ONCE):
            ends = counts.indptr[start : start + _ROWS_AT_ONCE + 1]
            cells = slice(ends[0], ends[-1])
            counts.data[cells] = self._weights(counts.data[cells], counts.indices[cells], np.diff(ends))
        return counts

    def kernel_pull(self, point: Points, direction: Values) -> Values:
        """What each sparse feature of one document adds to `direction · dense` by way of the kernel."""
        rank = self.kernel.shape[1]
        known = np.isin(point.sparse.indices, self.kernel_columns)
        pull = np.zeros(len(known), np.float32)
        if length := np.linalg.norm(self._projected(point.sparse)):
            rows = self.kernel[np.searchsorted(self.kernel_columns, point.sparse.indices[known])]
            pull[known] = point.sparse.data[known] * (rows @ direction[:rank]) * _KERNEL / length
        return pull

    def _projected(self, sparse: csr_array) -> Values:
        projected: Values = sparse[:, self.kernel_columns] @ self.kernel - self.kernel_centre
        return projected

    def _weights(self, counts: Values, columns: Values, sizes: Values) -> Values:
        # A feature that the corpus lacked weighs as its rarest did.
        holders, documents = np.maximum(self.holders[columns], 1), self.documents + 1
        blocks = 2 * np.repeat(np.arange(len(sizes)), sizes) + (columns >= WORD_COLUMNS)
        if self.recipe.weighting == "dfr":
            lengths = np.maximum(np.bincount(blocks, counts)[blocks & ~1], 1) / self.mean_length
            weights = divergence(counts, lengths, np.maximum(self.totals[columns], 1), holders, documents)
        else:
            weights = tf_idf(1 + np.log(counts), holders, documents)
        scaled: Values = (
            weights / np.sqrt(np.bincount(blocks, weights**2))[blocks] * np.where(blocks & 1, _COMPOUNDS, 1)
        )
        return scaled


def _learn_kernel(recipe: Recipe, texts: Sequence[Text], weighted: csr_array, columns: Values, rank: int) -> Values:
    from searchapp.tagging.categories import kernels

    if recipe.kernel == "lsa":
        return kernels.factors(weighted, rank)[0]
    if recipe.kernel == "pmi":
        return kernels.factors(kernels.pmi(weighted), rank)[0]
    term_of = np.full(WORD_COLUMNS, -1, np.int32)
    term_of[columns] = np.arange(len(columns))
    contexts = unit_rows(kernels.random_indexing((term_of[word_sequence(text)] for text in texts), len(columns)))
    return kernels.factors((contexts - contexts.mean(axis=0)).T, rank)[0]
