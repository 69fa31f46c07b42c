"""The meaning vectors of a generation, in a form that is quick to search.

A first pass compares one bit a dimension; the few passages that it leaves are scored from one byte a dimension.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searchapp.records import Mask, Numbers
from searchapp.storage.catalogue import Catalogue
from searchapp.storage.lists import distinct, owners

_SCALE = 254  # no part of a unit vector of this kind is past 0.5
_BLOCK = 1 << 15  # passages at a time, so that the work stays in the processor's cache
_SAMPLE = 4096

Vector = NDArray[np.float32]


class Passages(NamedTuple):
    """Rows are passages, in order of document."""

    starts: NDArray[np.int64]
    """By document: its first row."""
    number: Numbers
    vector: NDArray[np.int8]
    centre: Vector
    """The mean vector. An organisation's documents lean one way, and signs taken round zero would mostly agree."""
    signs: NDArray[np.uint64]
    """A column for each passage: which side of the centre it lies on, in each dimension."""

    @classmethod
    def of(cls, number: Numbers, vector: NDArray[np.int8], documents: int) -> "Passages":
        centre = vector[:: 1 + len(vector) // _BLOCK].mean(axis=0, dtype=np.float32)
        middle = np.floor(centre).astype(np.int8)
        blocks = [_packed(vector[at : at + _BLOCK] > middle) for at in range(0, len(vector), _BLOCK)]
        signs = np.ascontiguousarray(np.concatenate(blocks).T)
        return cls(number.searchsorted(np.arange(documents + 1)), number, vector, centre / _SCALE, signs)

    def nearest(self, meaning: Vector, within: Mask, passages: int) -> Numbers:
        """The documents of about so many passages that are probably the nearest."""
        distances = self._distances(_packed((meaning > self.centre)[None])[0])
        sample = np.sort(distances[:: 1 + len(distances) // _SAMPLE])
        place = 2 * passages * len(sample) // len(distances) + 1
        while True:  # the fewer documents are allowed, the farther it has to look
            rows = np.flatnonzero(distances <= sample[place]) if place < len(sample) else np.arange(len(distances))
            rows = rows[within[self.number[rows]]]
            if len(rows) >= passages or place >= len(sample):
                rows = rows[np.argsort(distances[rows], kind="stable")[:passages]]
                return distinct(self.number[rows])[0]
            place *= 8

    def counts(self, numbers: Numbers) -> NDArray[np.int64]:
        """How many passages each document has; none while it waits for its vectors."""
        return self.starts[numbers + 1] - self.starts[numbers]

    def vectors(self, numbers: Numbers) -> NDArray[np.float32]:
        """Those of all the passages of these documents, end to end."""
        counts = self.counts(numbers)
        rows = np.repeat(self.starts[numbers + 1] - np.cumsum(counts), counts) + np.arange(counts.sum())
        return np.multiply(self.vector.take(rows, axis=0), 1 / _SCALE, dtype=np.float32)

    def gists(self, numbers: Numbers) -> NDArray[np.float32]:
        """A unit vector for each of these documents as a whole. All must have passages."""
        counts = self.counts(numbers)
        sums = np.add.reduceat(self.vectors(numbers), np.cumsum(counts) - counts)
        gists: NDArray[np.float32] = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return gists

    def _distances(self, signs: NDArray[np.uint64]) -> NDArray[np.uint16]:
        distances = np.empty(len(self.number), np.uint16)
        for at in range(0, len(distances), _BLOCK // 4):
            block = slice(at, at + _BLOCK // 4)
            np.bitwise_count(self.signs[:, block] ^ signs[:, None]).sum(axis=0, dtype=np.uint16, out=distances[block])
        return distances


def read_passages(catalogue: Catalogue, documents: int) -> Passages | None:
    rows = np.fromiter(catalogue.sql.execute("SELECT number, length(starts) / 4 FROM vectors"), np.dtype("i4,i8"))
    if not len(rows):
        return None
    number = rows["f0"][owners(rows["f1"])]
    with np.errstate(invalid="ignore"):  # a table of every float16, since looking up is faster than converting
        every = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)
        as_byte = np.clip(np.rint(every * _SCALE), -127, 127).astype(np.int8)
    packed, stored = bytearray(), catalogue.sql.execute("SELECT vectors FROM vectors")
    while batch := stored.fetchmany(256):
        packed += as_byte.take(np.frombuffer(b"".join(vectors for (vectors,) in batch), np.uint16)).data
    return Passages.of(number, np.frombuffer(packed, np.int8).reshape(len(number), -1), documents)


def _packed(flags: NDArray[np.bool_]) -> NDArray[np.uint64]:
    return np.packbits(np.pad(flags, ((0, 0), (0, -flags.shape[1] % 64))), axis=1).view(np.uint64)
