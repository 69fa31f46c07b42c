"""Worker processes on this machine."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable

import pebble

from searchapp.workers.pool import Item, Result, WorkerLostError


class LocalPool:
    def __init__(self, size: int) -> None:
        self._size = size
        self._pool = pebble.ProcessPool(size, initializer=_start_worker, context=multiprocessing.get_context("spawn"))

    def size(self) -> int:
        return self._size

    def submit(
        self, function: Callable[[Item], Result], item: Item, seconds: float | None
    ) -> Callable[[], Result | WorkerLostError]:
        future = self._pool.schedule(function, [item], timeout=seconds)

        def outcome() -> Result | WorkerLostError:
            try:
                result: Result = future.result()
            except TimeoutError:
                return WorkerLostError(f"It took more than {seconds} seconds.")
            except pebble.ProcessExpired as death:
                return WorkerLostError(f"A worker process died (exit code {death.exitcode}); is memory short?")
            return result

        return outcome

    def close(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()


def _start_worker() -> None:
    from threadpoolctl import threadpool_limits

    # There is one process a core already.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    threadpool_limits(1)
    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    die_with_parent()


def collect_seldom() -> None:
    """We make millions of small objects and few cycles, and each full collection walks the loaded models."""
    gc.set_threshold(100_000)


def die_with_parent() -> None:
    """Leave no orphan behind when the parent is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
