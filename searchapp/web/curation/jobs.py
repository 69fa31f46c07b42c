"""Relabelling and learning from clicks. Either can take minutes, so it runs in a process of its own."""

import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Literal

from searchapp.errors import SearchappError
from searchapp.settings import Settings, load_settings

_PATIENCE_SECONDS = 15


def run_job(settings: Settings, job: Literal["relabel", "learn"]) -> str:
    """What there is to say once it has ended, or has taken too long to wait for; empty if all is done."""
    with tempfile.TemporaryFile() as notes:
        command = ["nice", sys.executable, "-m", __name__, str(settings.data), job]
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=notes)
        waiter = threading.Thread(target=process.wait, daemon=True)
        waiter.start()
        waiter.join(_PATIENCE_SECONDS)
        if waiter.is_alive():
            return "Documents are still being labelled. The change will show when that ends."
        notes.seek(0)
        said = " ".join(notes.read().decode(errors="replace").split())
    return said or ("Labelling failed. The server's log says why." if process.returncode else "")


def _work(data: str, job: str) -> list[str]:
    from searchapp.indexing.labelling import relabel
    from searchapp.indexing.teaching import train_from_clicks

    try:
        settings = load_settings(Path(data))
        return train_from_clicks(settings).notes if job == "learn" else relabel(settings)
    except SearchappError as error:
        return [str(error)]


if __name__ == "__main__":
    print(*_work(*sys.argv[1:]))
