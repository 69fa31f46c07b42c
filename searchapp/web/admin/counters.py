"""Counts of requests, in a small mapped file that all server processes add to."""

import fcntl
import mmap
import os
import threading
import weakref
from bisect import bisect_left
from itertools import accumulate

from searchapp.settings import Settings
from searchapp.storage.kept import runtime_folder

KINDS = ("search", "other")
BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, float("inf"))
# Each kind has a row: the buckets, then the sum of seconds, then from place 100 a count for each status.
_SECONDS, _STATUSES = len(BOUNDS), range(100, 600)
_ROW = _STATUSES.stop


class Counters:
    def __init__(self, settings: Settings) -> None:
        path = runtime_folder(settings.data) / "requests-1.bin"
        with path.open("a+b") as file:
            file.truncate(8 * _ROW * len(KINDS))
            self._cells = memoryview(mmap.mmap(file.fileno(), 0)).cast("d")
        self._descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._descriptor)
        self._threads = threading.Lock()

    def add(self, kind: str, status: int, seconds: float) -> None:
        row, cells = _ROW * KINDS.index(kind), self._cells
        with self._threads:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX)
            try:
                cells[row + bisect_left(BOUNDS, seconds)] += 1
                cells[row + _SECONDS] += seconds
                cells[row + status] += 1
            finally:
                fcntl.flock(self._descriptor, fcntl.LOCK_UN)

    def statuses(self, kind: str) -> dict[int, float]:
        row = self._row(kind)
        return {status: row[status] for status in _STATUSES if row[status]}

    def durations(self, kind: str) -> tuple[list[float], float]:
        """How many took no longer than each bound, and the seconds of them all."""
        row = self._row(kind)
        return list(accumulate(row[:_SECONDS])), row[_SECONDS]

    def _row(self, kind: str) -> list[float]:
        return list(self._cells[_ROW * KINDS.index(kind) :][:_ROW])
