"""Counts of requests, in a small file that all server processes add to."""

import fcntl
import os
import threading
import weakref
from array import array
from bisect import bisect_left
from contextlib import suppress
from itertools import accumulate

from searchapp.settings import Settings
from searchapp.storage.kept import runtime_folder

KINDS = ("search", "other")
BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, float("inf"))
# Each kind has a row: the buckets, then the sum of seconds, then from place 100 a count for each status.
_SECONDS, _STATUSES = len(BOUNDS), range(100, 600)
_ROW_BYTES = 8 * _STATUSES.stop


class Counters:
    def __init__(self, settings: Settings) -> None:
        self._descriptor = os.open(runtime_folder(settings.data) / "requests-1.bin", os.O_RDWR | os.O_CREAT, 0o600)
        weakref.finalize(self, os.close, self._descriptor)
        self._threads = threading.Lock()

    def add(self, kind: str, status: int, seconds: float) -> None:
        with self._threads, suppress(OSError):  # a full disk must not fail a search
            fcntl.flock(self._descriptor, fcntl.LOCK_EX)
            try:
                row = self._row(kind)
                row[bisect_left(BOUNDS, seconds)] += 1
                row[_SECONDS] += seconds
                row[status] += 1
                os.pwrite(self._descriptor, row, _ROW_BYTES * KINDS.index(kind))
            finally:
                fcntl.flock(self._descriptor, fcntl.LOCK_UN)

    def statuses(self, kind: str) -> dict[int, float]:
        row = self._row(kind)
        return {status: row[status] for status in _STATUSES if row[status]}

    def durations(self, kind: str) -> tuple[list[float], float]:
        """How many took no longer than each bound, and the seconds of them all."""
        row = self._row(kind)
        return list(accumulate(row[:_SECONDS])), row[_SECONDS]

    def _row(self, kind: str) -> "array[float]":
        stored = os.pread(self._descriptor, _ROW_BYTES, _ROW_BYTES * KINDS.index(kind))
        return array("d", stored.ljust(_ROW_BYTES, b"\0"))
