"""Worker processes for reading and tagging."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import islice
from typing import Self, TypeVar

import pebble

from searchapp.errors import SearchappError
from searchapp.settings import Settings

Item = TypeVar("Item")
Result = TypeVar("Result")


class WorkerLostError(SearchappError):
    """The process died, or ran out of time, on one item."""


class Workers:
    """Runs module-level functions on picklable items. Processes start on first use and live until the block ends,
    so a function may keep a model in a module-level cache."""

    def __init__(self, settings: Settings) -> None:
        self.count = settings.workers
        self._pool: pebble.ProcessPool | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()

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
        started = ((item, self._submit(function, item, seconds)) for item in items)
        running = deque(islice(started, 3 * self.count))
        while running:
            item, future = running.popleft()
            running.extend(islice(started, 1))
            try:
                yield item, future.result()
            except TimeoutError:
                yield item, WorkerLostError(f"It took more than {seconds} seconds.")
            except pebble.ProcessExpired as death:
                yield item, WorkerLostError(f"A worker process died (exit code {death.exitcode}); is memory short?")

    def _submit(self, function: Callable[[Item], Result], item: Item, seconds: float | None) -> Future[Result]:
        if not self._pool:
            spawn = multiprocessing.get_context("spawn")
            self._pool = pebble.ProcessPool(self.count, initializer=_start_worker, context=spawn)
        return self._pool.schedule(function, [item], timeout=seconds)


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def _start_worker() -> None:
    from threadpoolctl import threadpool_limits

    # There is one process a core already.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    die_with_parent()


def die_with_parent() -> None:
    """Leave no orphan behind when the parent is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
