"""Finding versions of one text by MinHash (Broder 1997)."""

from zlib import crc32

import numpy as np

from searchapp.records import Numbers
from searchapp.storage.generation import NO_GROUP

_HASHES = 64
_MULTIPLIERS = np.array([crc32(bytes([seed])) * 0x9E3779B97F4A7C15 % 2**64 | 1 for seed in range(_HASHES)], np.uint64)
_FEWEST_WORDS = 30
_MOST_SHINGLES = 4000
_ALIKE = 0.65  # the share of three-word runs in common: about one word in fourteen changed


def sketch(stemmed: str) -> bytes | None:
    words = np.fromiter(map(crc32, stemmed.encode().split()), np.uint64)
    if len(words) < _FEWEST_WORDS:
        return None
    shingles = words[:-2] * _MULTIPLIERS[0] ^ words[1:-1] * _MULTIPLIERS[1] ^ words[2:] * _MULTIPLIERS[2]
    if len(shingles) > _MOST_SHINGLES:
        shingles = np.unique(shingles)[:_MOST_SHINGLES]
    return bytes((np.outer(shingles, _MULTIPLIERS).min(axis=0) >> 16).astype(np.uint16).tobytes())


def group_near_copies(sketches: dict[int, bytes], size: int) -> Numbers:
    """A group for each document number. Only sketches that agree on four hashes in a row are compared."""
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    numbers = np.fromiter(sketches, np.int32)
    hashes = np.frombuffer(b"".join(sketches.values()), np.uint16).reshape(-1, _HASHES)
    pairs = []
    for band in hashes.view(np.uint64).T:
        order = np.argsort(band, kind="stable")
        neighbours = np.stack([order[:-1], order[1:]])[:, band[order[:-1]] == band[order[1:]]]
        pairs.append(numbers[neighbours[:, (hashes[neighbours[0]] == hashes[neighbours[1]]).mean(axis=1) >= _ALIKE]])
    ends = np.concatenate(pairs, axis=1)
    _, group = connected_components(coo_matrix((np.ones(ends.shape[1]), ends), shape=(size, size)), directed=False)
    return np.where(np.bincount(group)[group] > 1, group, NO_GROUP).astype(np.int32)
