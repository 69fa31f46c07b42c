"""Semantic kernels: what a corpus, without labels, tells of which terms go together.

Each gives one row a term. Over a whole vocabulary the term-term matrix is kept as low-rank factors.
"""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import coo_array, csr_array
from sklearn.utils.extmath import randomized_svd

from searchapp.records import Numbers
from searchapp.tagging.categories.weighting import Values

_INDEX_DIMENSIONS = 1000
_INDEX_NON_ZEROS = 8
_WORDS_AT_ONCE = 500_000


def factors(matrix: csr_array | Values, rank: int) -> tuple[Values, Values]:
    """U and Σ for the columns of a matrix. Of a tf-idf document-term matrix, that is LSA."""
    _, strengths, rows = randomized_svd(matrix, rank, n_iter=3, random_state=0)
    return rows.T, strengths


def pmi(counts: csr_array) -> csr_array:
    """Normalised pointwise mutual information over documents, without its negative values."""
    present = (counts > 0).astype(np.float32)
    together = coo_array(present.T @ present)
    single, joint = present.mean(axis=0), together.data / counts.shape[0]
    surprise = -np.log(joint)
    information = np.log(joint / (single[together.row] * single[together.col]))
    together.data = np.divide(information, surprise, out=np.ones_like(joint), where=surprise > 0).clip(0, 1)
    similarities = csr_array(together)
    similarities.eliminate_zeros()
    return similarities


def random_indexing(sequences: Iterable[Numbers], terms: int, window: int = 8, *, fading: bool = False) -> Values:
    """Each term's context vector: the sum of the random index vectors of the words around it.

    Sequences hold term numbers, and -1 for any other word.
    """
    random = np.random.default_rng(0)
    places = np.array([random.choice(_INDEX_DIMENSIONS, _INDEX_NON_ZEROS, replace=False) for _ in range(terms)])
    signs = np.resize(np.array([1, -1], np.float32), places.size)
    starts = np.arange(terms + 1) * _INDEX_NON_ZEROS
    index = csr_array((signs, places.ravel(), starts), shape=(terms, _INDEX_DIMENSIONS))

    gap = np.full(window, -1, np.int32)
    words = np.concatenate([part for sequence in sequences for part in (sequence, gap)])
    near = csr_array((terms, terms), dtype=np.float32)
    for start in range(0, len(words), _WORDS_AT_ONCE):
        for distance in range(1, window + 1):
            right = words[start + distance : start + distance + _WORDS_AT_ONCE]
            left = words[start : start + len(right)]
            known = (left >= 0) & (right >= 0)
            weights = np.full(known.sum(), 2.0 ** (1 - distance) if fading else 1, np.float32)
            near += csr_array((weights, (left[known], right[known])), shape=near.shape)
    contexts: Values = ((near + near.T) @ index).toarray()
    return contexts
