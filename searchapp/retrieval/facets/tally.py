"""Counting tags over a set of documents. Labels are chosen from a sample; counts are exact."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searchapp.records import Mask, Numbers
from searchapp.retrieval.view import View
from searchapp.storage.lists import distinct, owners

Counts = NDArray[np.int64]

_SAMPLE_DOCUMENTS = 400
_SAMPLE_TAGS = 30_000
_FEWEST_SAMPLED = 120  # however many tags each has


class Sample(NamedTuple):
    size: int
    is_whole: bool
    held: Numbers
    """The tags of each document in turn."""
    lengths: Counts
    tags: Numbers
    """The different ones, ascending."""
    counts: Counts


class Tally:
    """Identical copies count once."""

    def __init__(self, view: View, documents: Mask, *, whole: bool = False) -> None:
        self.documents = documents
        self._view = view
        self._table = view.taxonomy.table
        self._whole = whole
        has_copies = view.generation.has_copies
        self._copied = None if has_copies is None or not (has_copies & documents).any() else has_copies & documents
        self.total = self.count(documents)

    def count(self, holders: Mask) -> int:
        if self._copied is None:
            return int(np.count_nonzero(holders & self.documents))
        groups = self._view.generation.columns.copies[holders & self._copied]
        return int(np.count_nonzero(holders & self.documents)) - len(groups) + len(distinct(groups)[0])

    def counts(self, tags: Numbers) -> Counts:
        sample = self.sample
        if sample.is_whole and self._copied is None:
            if not len(sample.tags):
                return np.zeros(len(tags), np.int64)
            places = sample.tags.searchsorted(tags)
            found: Counts = sample.counts.take(places, mode="clip") * (sample.tags.take(places, mode="clip") == tags)
            return found
        if self._copied is None:
            return self._table.count(tags, self.documents)
        holders, lengths = self._table.by_tag.gather(tags)
        places = self._copied.take(holders).nonzero()[0]
        copies = self._view.generation.columns.copies.take(holders.take(places))
        pairs, repeats = distinct(lengths.cumsum().searchsorted(places, "right") << 32 | copies)
        surplus = np.bincount(pairs >> 32, repeats - 1, len(tags)).astype(np.int64)
        return self._table.count(tags, self.documents) - surplus

    @cached_property
    def sample(self) -> Sample:
        numbers = every = self.documents.nonzero()[0]
        if not self._whole and len(every) > _FEWEST_SAMPLED:
            tags_each = max(1.0, float(self._table.by_document.lengths(every[:: len(every) // 100]).mean()))
            size = max(_FEWEST_SAMPLED, min(_SAMPLE_DOCUMENTS, int(_SAMPLE_TAGS / tags_each)))
            if size < len(every):
                numbers = every[np.arange(size) * len(every) // size]
        held, lengths = self._table.by_document.gather(numbers)
        return Sample(len(numbers), len(numbers) == len(every), held, lengths, *distinct(held))

    @cached_property
    def sampled_parents(self) -> set[int]:
        """The tags that have a narrower one in the sample."""
        tags = self.sample.tags
        return set(self._table.parents.gather(tags[~self._table.is_root[tags]])[0].tolist())

    def incidence(self, tags: Numbers) -> NDArray[np.bool_]:
        """A row for each of these different tags, and a column for each document of the sample."""
        sample = self.sample
        rows = np.zeros(len(self._table.facet), np.int16)
        rows[tags] = np.arange(1, len(tags) + 1)
        held = rows.take(sample.held)
        places = (held != 0).nonzero()[0]
        found = np.zeros((len(tags) + 1, sample.size), np.bool_)
        found[held.take(places), owners(sample.lengths).take(places)] = True
        return found[1:]
