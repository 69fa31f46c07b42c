"""What runs on a Dask worker.

Dask cannot stop a thread, so each of its threads hands its items to a local worker process. The limits on time and
memory then hold as on one machine, and a file that crashes a reader takes nothing else with it.
"""

import multiprocessing
import os
import pickle
import socket
import threading
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from searchapp.errors import UnavailableError
from searchapp.workers.local import LocalPool

VERSION = version("searchapp")
_thread = threading.local()


class Expectations(NamedTuple):
    """A worker that differs would quietly call good files unreadable, or tag them by other rules."""

    version: str
    marker: Path
    """A file of this run, in the data directory."""
    sources: list[Path]

    def check(self) -> None:
        worker = f"The Dask worker on {socket.gethostname()}"
        if self.version != VERSION:
            raise UnavailableError(f"{worker} runs searchapp {VERSION}. Install {self.version} there, and restart it.")
        for path in self.marker, *self.sources:
            if not is_in_sight(path):
                shown = path.parent if path == self.marker else path
                raise UnavailableError(f"{worker} cannot read {shown}. Mount it there at the same path, and reindex.")


def is_in_sight(path: Path) -> bool:
    """An empty folder is what a share looks like when it is not mounted."""
    try:
        with os.scandir(path) as entries:
            return any(entries)
    except NotADirectoryError:
        return os.access(path, os.R_OK)
    except OSError:
        return False


def perform(expected: bytes, task: bytes, seconds: float | None) -> bytes | Exception:
    """Errors are returned, so that whatever Dask raises is about the cluster."""
    try:
        expectations: Expectations = pickle.loads(expected)
        expectations.check()
        outcome = _process().submit(_call, task, seconds)()
        expectations.check()  # a share may have dropped meanwhile
    except Exception as error:
        return error
    return outcome


def _process() -> LocalPool:
    if not hasattr(_thread, "pool"):
        multiprocessing.current_process().daemon = False  # a daemon may have no children; ours end with their parent
        _thread.pool = LocalPool(1)
    pool: LocalPool = _thread.pool
    return pool


def _call(task: bytes) -> bytes:
    function, item = pickle.loads(task)
    return pickle.dumps(function(item))
