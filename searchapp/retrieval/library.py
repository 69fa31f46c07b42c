"""The door to the index, for a process that answers many requests."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np

from searchapp.access.permissions import permits
from searchapp.records import OWNER, Mask, Numbers, Reader
from searchapp.retrieval.matching import Matcher
from searchapp.retrieval.taxonomy import Taxonomy
from searchapp.retrieval.view import View
from searchapp.settings import Settings
from searchapp.storage.curation import Curation
from searchapp.storage.generation import Generation
from searchapp.storage.snapshots import Snapshot, Snapshots

_REMEMBERED_READERS = 512


class Library:
    """Safe to share between threads. It follows reindexing and curation without a restart."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._snapshots = Snapshots(settings)
        self._curation = Curation(settings)
        self._current: _Current | None = None
        self._loading = threading.Lock()

    @contextmanager
    def view(self, reader: Reader) -> Iterator[View]:
        with self._snapshots.pin() as snapshot:
            with self._loading:
                current, revision = self._current, self._curation.file.revision()
                if not current or current.generation is not snapshot.generation or current.revision != revision:
                    taxonomy = Taxonomy(snapshot, self._curation.edits(), self._ruled(snapshot), self.settings)
                    current = self._current = _Current(snapshot.generation, revision, taxonomy)
            yield View(self.settings, reader, current.readable(reader), *snapshot, current.taxonomy)

    def _ruled(self, snapshot: Snapshot) -> dict[int, Numbers]:
        """The documents that each category's rule finds."""
        unedited = Taxonomy(snapshot, [], {}, self.settings)
        matcher = Matcher(View(self.settings, OWNER, snapshot.generation.columns.live, *snapshot, unedited))
        return {
            tag: np.flatnonzero(matcher.mask(matcher.parse(rule))).astype(np.int32)
            for key, rule in snapshot.catalogue.state("category_rules", {}).items()
            if (tag := snapshot.catalogue.tag_id(key))
        }


class _Current:
    def __init__(self, generation: Generation, revision: tuple[int, ...], taxonomy: Taxonomy) -> None:
        self.generation, self.revision, self.taxonomy = generation, revision, taxonomy
        self.readable = lru_cache(_REMEMBERED_READERS)(lambda reader: _readable(generation, reader))


def _readable(generation: Generation, reader: Reader) -> Mask:
    columns = generation.columns
    if reader.unrestricted:
        return columns.live
    passed = [int(rule_id) for rule_id, rule in generation.manifest.rules.items() if permits(rule, reader)]
    readable: Mask = columns.live & np.isin(columns.rule, passed)
    readable.flags.writeable = False
    return readable
