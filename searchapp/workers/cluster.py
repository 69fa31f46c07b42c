"""Sending work to a Dask cluster. Items and results travel as bytes, which Dask does not look into."""

# mypy: disable-error-code="no-untyped-call"

import io
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import dask
from distributed import Client, Future, KilledWorker
from distributed.client import ClosedClientError
from pydantic import SecretStr

from searchapp.errors import UnavailableError
from searchapp.settings import Settings
from searchapp.workers.pool import Item, Result, WorkerLostError
from searchapp.workers.remote import VERSION, Expectations, is_in_sight, perform

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5
_NO_WORKERS_SECONDS = 120  # time for a machine to restart


class DaskPool:
    def __init__(self, settings: Settings, sources: Sequence[Path]) -> None:
        self._address = settings.dask_scheduler
        self._threads, self._counted = 0, 0.0
        settings.data.mkdir(0o700, parents=True, exist_ok=True)
        with ExitStack() as stack:
            marker = Path(
                stack.enter_context(NamedTemporaryFile(dir=settings.data, prefix="dask-", suffix=".lock")).name
            )
            stack.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}))
            with self._reaching(ValueError, TypeError, RuntimeError):  # a bad address, or TLS without certificates
                self._client = Client(self._address, timeout=_CONNECT_SECONDS, set_as_default=False, name="searchapp")
            stack.callback(self._client.close)
            self._open = stack.pop_all()
        self._expected = pickle.dumps(Expectations(VERSION, marker, list(filter(is_in_sight, sources))))

    def size(self) -> int:
        """Workers come and go. With none, it waits a while."""
        deadline = time.monotonic() + _NO_WORKERS_SECONDS
        while not self._threads or time.monotonic() > self._counted + _RECOUNT_SECONDS:
            with self._reaching():
                self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
            if not self._threads:
                if time.monotonic() > deadline:
                    raise UnavailableError(
                        f"The Dask cluster at {self._address} has no workers. Start some, and reindex."
                    )
                time.sleep(1)
        return self._threads

    def submit(
        self, function: Callable[[Item], Result], item: Item, seconds: float | None
    ) -> Callable[[], Result | WorkerLostError]:
        task = _without_secrets((function, item))
        with self._reaching():
            future = self._client.submit(perform, self._expected, task, seconds, pure=False)

        def outcome() -> Result | WorkerLostError:
            answer = self._wait_for(future)
            if isinstance(answer, WorkerLostError):
                return answer
            if isinstance(answer, Exception):
                raise answer
            result: Result = pickle.loads(answer)
            return result

        return outcome

    def close(self) -> None:
        self._open.close()

    def _wait_for(self, future: "Future[bytes | Exception]") -> bytes | Exception:
        """Dask itself gives the items of a worker that dies to others."""
        while True:
            try:
                with self._reaching(), suppress(TimeoutError):
                    return future.result(_RECOUNT_SECONDS)
            except KilledWorker:
                return WorkerLostError("Several Dask workers died on it; is memory short?")
            except ImportError as error:
                raise UnavailableError(f"Install searchapp {VERSION} on every Dask machine ({error}).") from error
            self.size()

    @contextmanager
    def _reaching(self, *more: type[Exception]) -> Iterator[None]:
        failures: tuple[type[Exception], ...] = (OSError, CancelledError, ClosedClientError, *more)
        try:
            yield
        except failures as error:
            cause = (str(error).strip() or type(error).__name__).splitlines()[0]
            raise UnavailableError(
                f"Cannot reach the Dask scheduler at {self._address} ({cause}). The published index is intact:"
                " check the cluster and dask_scheduler, and reindex."
            ) from error


def _without_secrets(task: Any) -> bytes:
    pickler = pickle.Pickler(content := io.BytesIO())
    pickler.dispatch_table = {SecretStr: lambda _: (SecretStr, ("",))}
    pickler.dump(task)
    return content.getvalue()
