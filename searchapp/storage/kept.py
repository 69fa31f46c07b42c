"""Files that hold what people made: versioned JSON, replaced whole, so a crash leaves the old one or the new."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from searchapp.errors import SearchappError, UnavailableError

RUNTIME = "runtime"


def make_private_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)


def runtime_folder(data: Path) -> Path:
    """For what running processes share. Nothing in it is backed up."""
    make_private_folder(data)
    (data / RUNTIME).mkdir(exist_ok=True)
    return data / RUNTIME


def check_version(path: Path, found: int, known: int) -> None:
    if found > known:
        raise UnavailableError(f"{path} has format {found}, and this searchapp reads up to {known}. Upgrade searchapp.")


def replace_file(path: Path, content: bytes) -> None:
    draft = path.with_name(path.name + ".draft")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    sync(path.parent)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class KeptFile:
    def __init__(self, path: Path, version: int) -> None:
        self.path = path
        self._version = version

    def read(self) -> dict[str, Any]:
        try:
            stored: dict[str, Any] = json.loads(self.path.read_bytes())
            check_version(self.path, stored.pop("format"), self._version)
        except FileNotFoundError:
            return {}
        except (ValueError, KeyError, TypeError) as error:
            raise SearchappError(f"{self.path} is damaged ({error}). Restore it from a backup.") from error
        return stored

    @contextmanager
    def editing(self) -> Iterator[dict[str, Any]]:
        """The content, to change in place while other processes wait."""
        make_private_folder(self.path.parent)
        with FileLock(self.path.with_suffix(".lock")):
            stored = self.read()
            yield stored
            replace_file(self.path, json.dumps({"format": self._version, **stored}, indent=1).encode())

    def revision(self) -> tuple[int, ...]:
        """Changes whenever the file does, and costs one `stat`."""
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return ()
        return status.st_ino, status.st_mtime_ns, status.st_size
