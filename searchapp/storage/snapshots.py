"""Pinning one generation for the length of a request."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from searchapp.settings import Settings
from searchapp.storage.builds import Builds, NoIndexError
from searchapp.storage.catalogue import Catalogue
from searchapp.storage.engines import open_engine
from searchapp.storage.engines.protocol import UnusableIndexError
from searchapp.storage.generation import Generation

_ATTEMPTS = 10
_MAPPED_BYTES = 2**31


class Snapshot(NamedTuple):
    catalogue: Catalogue
    generation: Generation


class Snapshots:
    """Follows the writer without a restart. Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._builds = Builds(settings)
        self._generation: Generation | None = None
        self._loading = threading.Lock()
        self._idle: list[tuple[Path, Catalogue]] = []

    @contextmanager
    def pin(self) -> Iterator[Snapshot]:
        """A read transaction holds the catalogue still, and names the generation that goes with it."""
        snapshot = self._begin()
        try:
            yield snapshot
        finally:
            snapshot.catalogue.sql.rollback()
            self._idle.append((snapshot.generation.build, snapshot.catalogue))

    def check(self) -> None:
        """Raise what a search would, and leave no connection open for a fork to inherit."""
        self._begin().catalogue.sql.close()

    def _begin(self) -> Snapshot:
        cause: Exception | None = None
        for _ in range(_ATTEMPTS):
            if not (build := self._builds.current()):
                raise NoIndexError(self._settings)
            try:
                catalogue = self._connect(build)
                catalogue.sql.execute("BEGIN")
                if generation := self._load(build, catalogue):
                    return Snapshot(catalogue, generation)
            except (OSError, ValueError, sqlite3.DatabaseError, UnusableIndexError) as error:
                cause = error  # the writer may just have moved on
        raise cause if isinstance(cause, UnusableIndexError) else UnusableIndexError(f"Cannot open the index ({cause})")

    def _connect(self, build: Path) -> Catalogue:
        with suppress(IndexError):
            while True:
                owner, catalogue = self._idle.pop()
                if owner == build:
                    return catalogue
                catalogue.sql.close()
        catalogue = Catalogue(build)
        catalogue.sql.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")  # else each row read copies a whole page
        return catalogue

    def _load(self, build: Path, catalogue: Catalogue) -> Generation | None:
        number = catalogue.state("generation")
        with self._loading:
            known = self._generation
            if known and (known.build, known.number) == (build, number):
                return known
            loaded = Generation(build, number, open_engine(self._settings, build))
            # Had a later generation been published meanwhile, the engine might lack documents of this one.
            catalogue.sql.rollback()
            catalogue.sql.execute("BEGIN")
            if catalogue.state("generation") != number:
                return None
            self._generation = loaded
            return loaded
