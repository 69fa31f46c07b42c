"""A throwaway Dask cluster on loopback, started by the commands that the manual gives. For tests and benchmarks."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from distributed import Client

from benchmarks.opensearch_node import free_port

_START_SECONDS = 240
_ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class DaskCluster(ExitStack):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder, self._port = folder, free_port()
        self.address = f"tcp://127.0.0.1:{self._port}"

    def __enter__(self) -> "DaskCluster":
        self.scheduler = self._start("scheduler", "--port", self._port)
        try:
            self.client = self.enter_context(Client(self.address, timeout=_START_SECONDS, set_as_default=False))
        except BaseException:
            self.close()
            raise
        return self

    def add_workers(self, count: int) -> list[subprocess.Popen[bytes]]:
        wanted = len(self.client.nthreads()) + count
        arguments = "worker", self.address, "--nthreads", 1, "--local-directory", self._folder
        workers = [self._start(*arguments) for _ in range(count)]
        self.client.wait_for_workers(wanted, timeout=_START_SECONDS)
        return workers

    def all_are_busy(self) -> bool:
        return all(self.client.processing().values())

    def _start(self, *arguments: object) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "dask", *map(str, arguments), *_ON_LOOPBACK]
        environment = os.environ | {
            "PYTHONPATH": str(Path(__file__).parents[1]),
            "DASK_LOGGING__DISTRIBUTED": "error",
        }
        process = self.enter_context(subprocess.Popen(command, env=environment, process_group=0))
        self.callback(kill, process)
        return process


def kill(process: subprocess.Popen[bytes]) -> None:
    """With all its children, as if its machine had lost power."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
