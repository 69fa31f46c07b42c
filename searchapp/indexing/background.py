"""Reindexing in a process of its own, beside a server."""

import subprocess
import sys
import tempfile
import threading
import time
from typing import IO

from searchapp.errors import SearchappError
from searchapp.indexing.watch import latest_run
from searchapp.settings import Settings

_PATIENCE_SECONDS = 20


def start_reindex(settings: Settings, *options: str, errors: IO[bytes] | None = None) -> subprocess.Popen[bytes]:
    """At low priority, so that searches come first."""
    command = ["nice", sys.executable, "-m", "searchapp", "--data", str(settings.data), "reindex", *options]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors)


def start_watched_reindex(settings: Settings, *, full: bool) -> None:
    """Returns once `latest_run` shows it, or says why it did not start."""
    asked = time.time()
    with tempfile.TemporaryFile() as errors:
        process = start_reindex(settings, *["--full"] * full, errors=errors)
        threading.Thread(target=process.wait, daemon=True).start()
        while time.time() < asked + _PATIENCE_SECONDS:
            has_ended = process.returncode is not None
            if (run := latest_run(settings)) and run.started >= asked:
                return
            if has_ended:
                errors.seek(0)
                last_line = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise SearchappError(last_line.removeprefix("Error: ") or "Reindexing did not start. Is memory short?")
            time.sleep(0.05)
    raise SearchappError("Reindexing is slow to start, as the machine is busy. Reload this page in a minute.")
