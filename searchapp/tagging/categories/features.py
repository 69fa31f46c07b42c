"""Text to counts of features.

Features are hashed to columns, so there is no vocabulary to outgrow: a category added later can use words that no
earlier example had, and the earlier categories' scores stay as they were.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from xxhash import xxh32_intdigest

from searchapp.analysis import stems
from searchapp.records import Numbers, Text
from searchapp.tagging.categories.recipe import Features
from searchapp.tagging.categories.texts import opening, title_of

WORD_COLUMNS = 1 << 20
"""Single words have the columns below this; compounds or character n-grams have the rest."""
COLUMNS = 1 << 22

_LEAD_WORDS = 50
_GRAM_SIZES = (3, 4, 5)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Occurrences(NamedTuple):
    columns: Numbers
    places: NDArray[np.intp]
    """The number of the word at which each starts."""


def occurrences(words: Sequence[str], kind: Features) -> Occurrences:
    hashes = np.fromiter(map(_hash, words), np.uint64, len(words))
    places = np.arange(len(words))
    if kind == "compounds":
        more, more_places = (hashes[:-1] * _MIXER + hashes[1:]) >> np.uint64(3), places[:-1]
    elif kind == "characters":
        grams = list(map(_gram_hashes, words))
        more, more_places = np.concatenate([hashes[:0], *grams]), np.repeat(places, list(map(len, grams)))
    else:
        more, more_places = hashes[:0], places[:0]
    columns = np.concatenate([hashes % WORD_COLUMNS, WORD_COLUMNS + more % (COLUMNS - WORD_COLUMNS)])
    return Occurrences(columns.astype(np.int32), np.concatenate([places, more_places]))


def count(texts: Iterable[Text], kind: Features) -> csr_array:
    """One row a text. The first words count twice and the title's four times, since they state the subject."""
    columns, counts, ends = [np.zeros(0, np.int32)], [np.zeros(0, np.float32)], [0]
    for text in texts:
        found = occurrences(stems(opening(text), text.language), kind)
        emphasis = 1 + (found.places < _LEAD_WORDS) + 2 * (found.places < len(stems(title_of(text), text.language)))
        distinct, which = np.unique(found.columns, return_inverse=True)
        columns.append(distinct)
        counts.append(np.bincount(which, emphasis).astype(np.float32))
        ends.append(ends[-1] + len(distinct))
    parts = np.concatenate(counts), np.concatenate(columns), np.array(ends, np.int32)
    return csr_array(parts, shape=(len(ends) - 1, COLUMNS))


def word_sequence(text: Text) -> Numbers:
    return occurrences(stems(opening(text), text.language), "words").columns


@lru_cache(maxsize=300_000)
def _hash(word: str) -> int:
    # A number says little by its value, and more by its size.
    return xxh32_intdigest(("0" * min(len(word), 4) if word.isdigit() else word).encode())


@lru_cache(maxsize=100_000)
def _gram_hashes(word: str) -> NDArray[np.uint64]:
    padded = f" {word} "
    grams = (padded[start : start + size] for size in _GRAM_SIZES for start in range(len(padded) - size + 1))
    return np.fromiter((xxh32_intdigest(gram.encode()) for gram in grams), np.uint64)
