"""Term weights. Each function takes one value for each non-zero cell of a document-term matrix."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[Any]


def tf_idf(frequency: Values, holders: Values, documents: float) -> Values:
    weights: Values = frequency * np.log2(documents / holders)
    return weights


def divergence(frequency: Values, relative_length: Values, total: Values, holders: Values, documents: float) -> Values:
    """Divergence from randomness, with the Bose-Einstein model and Bernoulli normalisation (Amati and van Rijsbergen).

    `total` is the term's count in all documents, and `holders` the number that have it.
    """
    rate = total / documents
    scaled = frequency * np.log2(1 + 1 / relative_length)
    information = (1 + scaled) * np.log2(1 + rate) - scaled * np.log2(rate)
    weights: Values = information * (total + 1) / (holders * (scaled + 1))
    return weights


def unit_rows(matrix: Values) -> Values:
    """Rows of zeros stay so."""
    scaled: Values = matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)
    return scaled
