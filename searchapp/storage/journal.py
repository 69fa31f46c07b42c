"""Logs that any process may add to: JSON Lines, a file for each day."""

import datetime
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from searchapp.storage.kept import check_version, make_private_folder

FOLDER = "logs"
_FORMAT = 1


class Journal:
    def __init__(self, data: Path, name: str) -> None:
        self._data = data
        self._folder = data / FOLDER / name

    def add(self, **entry: object) -> None:
        now = datetime.datetime.now(datetime.UTC)
        path, line = f"{self._folder}/{now.date()}.jsonl", orjson.dumps({"format": _FORMAT, "time": now, **entry})
        try:
            append(path, line + b"\n")
        except FileNotFoundError:
            make_private_folder(self._data)
            self._folder.mkdir(parents=True, exist_ok=True)
            append(path, line + b"\n")

    def newest_first(self) -> Iterator[dict[str, Any]]:
        for path in sorted(self._folder.glob("*.jsonl"), reverse=True):
            yield from sorted(_entries(path), key=lambda entry: entry["time"], reverse=True)

    def keep_only(self, days: int) -> None:
        oldest = datetime.datetime.now(datetime.UTC).date() - datetime.timedelta(days - 1)
        for path in self._folder.glob("*.jsonl"):
            if path.stem < str(oldest):
                path.unlink(missing_ok=True)


def append(path: str | Path, lines: bytes) -> None:
    """In one write, which other processes' writes cannot split."""
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    try:
        os.write(descriptor, lines)
    finally:
        os.close(descriptor)


def _entries(path: Path) -> Iterator[dict[str, Any]]:
    for line in path.read_bytes().splitlines():
        with suppress(orjson.JSONDecodeError):  # cut short by a full disk
            entry = orjson.loads(line)
            check_version(path, entry.pop("format"), _FORMAT)
            yield entry
