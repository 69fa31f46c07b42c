"""One writer at a time."""

import datetime
import getpass
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from searchapp.errors import SearchappError
from searchapp.settings import Settings
from searchapp.storage.kept import make_private_folder


class BusyError(SearchappError):
    http_status = 409


@contextmanager
def writers_lock(settings: Settings, *, wait: bool = False) -> Iterator[None]:
    """The system frees it when its holder dies, however that happens."""
    make_private_folder(settings.data)
    lock, holder = FileLock(settings.data / "writer.lock"), settings.data / "writer.txt"
    try:
        lock.acquire(timeout=-1 if wait else 0.2)
    except Timeout:
        who = holder.read_text() if holder.exists() else "another process"
        raise BusyError(f"The index is being written by {who}. Wait for it to end, or stop it.") from None
    try:
        started = f"{datetime.datetime.now():%Y-%m-%d %H:%M:%S}"
        holder.write_text(f"process {os.getpid()} of {getpass.getuser()} on {socket.gethostname()}, since {started}")
        yield
    finally:
        lock.release()
