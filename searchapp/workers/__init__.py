"""Workers for reading and tagging: processes on this machine, or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Self

from searchapp.errors import UnavailableError
from searchapp.settings import Settings
from searchapp.workers.local import LocalPool, collect_seldom, die_with_parent
from searchapp.workers.pool import Item, Pool, Result, WorkerLostError

__all__ = ["WorkerLostError", "Workers", "batches", "collect_seldom", "die_with_parent"]

_AHEAD = 3  # items for each process


class Workers:
    """Runs module-level functions on picklable items. Processes start on first use and serve many items, so a function
    may keep a model in a module-level cache.

    They may be on another machine. There a function can read the data directory and the `sources`, but gets no secret
    from the settings, and must not open a database that is being written.
    """

    def __init__(self, settings: Settings, sources: Sequence[Path] = ()) -> None:
        self._settings, self._sources = settings, sources
        self._started: Pool | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._started:
            self._started.close()

    @property
    def count(self) -> int:
        return self._pool().size()

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Results in the order of the items. An item whose process dies is tried once more."""
        for item, outcome in self.attempt(function, items):
            if isinstance(outcome, WorkerLostError):
                [(_, outcome)] = self.attempt(function, [item])
            if isinstance(outcome, WorkerLostError):
                raise outcome
            yield outcome

    def attempt(
        self, function: Callable[[Item], Result], items: Iterable[Item], seconds: float | None = None
    ) -> Iterator[tuple[Item, Result | WorkerLostError]]:
        """Each item with its result or its loss, in order. Only a few items are drawn ahead, which bounds memory."""
        started = ((item, self._pool().submit(function, item, seconds)) for item in items)
        running = deque(islice(started, 1))  # without work, a run needs no cluster
        while running:
            running.extend(islice(started, max(0, _AHEAD * self.count + 1 - len(running))))
            item, outcome = running.popleft()
            yield item, outcome()

    def _pool(self) -> Pool:
        if not self._started:
            self._started = self._cluster() if self._settings.dask_scheduler else LocalPool(self._settings.workers)
        return self._started

    def _cluster(self) -> Pool:
        try:
            from searchapp.workers.cluster import DaskPool
        except ModuleNotFoundError as error:
            raise UnavailableError("dask_scheduler is set, but Dask is missing. Install searchapp[dask].") from error
        return DaskPool(self._settings, self._sources)


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
