"""A run's hold on the index: the lock, the writer and the workers."""

import math
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np

from searchapp.access.permissions import Permissions
from searchapp.analysis import stems
from searchapp.content.sources import Sources
from searchapp.errors import UnavailableError
from searchapp.indexing.identities import Identities
from searchapp.indexing.lock import writers_lock
from searchapp.indexing.watch import recording
from searchapp.progress import Progress
from searchapp.records import Numbers, Text
from searchapp.settings import Settings
from searchapp.storage.builds import Builds
from searchapp.storage.engines.queries import Boolean, Words
from searchapp.storage.generation import Generation
from searchapp.storage.writer import Writer
from searchapp.workers import Workers

Item = TypeVar("Item")


class IndexedCorpus:
    """The `Corpus` of what a writer last published."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._generation: Generation | None = None

    def numbers(self) -> list[int]:
        return self._writer.catalogue.column("SELECT number FROM documents ORDER BY id")

    def texts(self, numbers: Iterable[int]) -> Iterator[Text]:
        return self._writer.catalogue.texts(numbers)

    def holding(self, phrase: str) -> Numbers:
        if not self._generation or self._generation.number != self._writer.generation:
            self._generation = Generation(self._writer.build, self._writer.generation, self._writer.engine)
        forms = {tuple(stems(phrase, language)) for language in self._generation.manifest.languages} - {()}
        if not forms:
            return np.zeros(0, np.int32)
        query = Boolean(should=tuple(Words("text", form) for form in forms))
        return np.flatnonzero(self._generation.engine.match(query, self._generation.columns.live)).astype(np.int32)


class RecheckDue(Exception):
    """Ends a slow stage at a point from which it can resume."""


@dataclass
class Run:
    settings: Settings
    writer: Writer
    workers: Workers
    progress: Progress
    failures: list[str] = field(default_factory=list)
    """What the run could not do, though it went on."""
    scans_tried: set[bytes] = field(default_factory=set)
    recheck_at: float = math.inf

    def __post_init__(self) -> None:
        self.catalogue = self.writer.catalogue
        self.corpus = IndexedCorpus(self.writer)
        self.identities = Identities(self.settings)
        self.permissions = Permissions(self.settings)

    def publish(self) -> None:
        self.identities.save()
        self.writer.publish()
        if not (builds := Builds(self.settings)).current():
            builds.switch(self.writer.build)

    def checkpoint(self) -> None:
        """Publish now and then, so that people see the work so far and an interruption loses little."""
        if self.writer.is_checkpoint_due():
            self.publish()

    def until_recheck(self, items: Iterable[Item]) -> Iterator[Item]:
        """At least one. The stage finishes those that it was given, publishes, and calls `break_for_recheck`."""
        for item in items:
            yield item
            if time.monotonic() > self.recheck_at:
                return

    def break_for_recheck(self) -> None:
        if time.monotonic() > self.recheck_at:
            raise RecheckDue


@contextmanager
def open_run(settings: Settings, progress: Progress, *, beside: bool = False) -> Iterator[Run]:
    """On the live build, or on one beside it. What the block does not publish is dropped."""
    try:
        workers = Workers(settings, [Path(source.path) for source in Sources(settings).all() if not source.records])
        with writers_lock(settings), recording(settings, progress) as recorder, workers:
            builds = Builds(settings)
            live = None if beside else builds.resume()
            with closing(Writer(settings, live or builds.next())) as writer:
                yield Run(settings, writer, workers, recorder, recorder.state.failures)
    except (OSError, sqlite3.OperationalError) as error:
        remedy = f"Check the free space and permissions of {settings.data}, and reindex"
        raise UnavailableError(f"Indexing stopped ({error}); the published index is intact. {remedy}.") from error
    except sqlite3.DatabaseError as error:
        raise UnavailableError(f"The index is damaged ({error}). Run: searchapp reindex --full") from error
