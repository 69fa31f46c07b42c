"""Rules that say who may read a document: made while indexing, judged for each reader at query time.

A rule is a string, equal for documents with equal permissions. It lists gates, and a reader must pass them all.
"""

import json
import os

from searchapp.records import Reader
from searchapp.settings import Settings

_NOBODY = json.dumps([[]])


class Permissions:
    """Remembers folders, so make one for each run."""

    def __init__(self, settings: Settings) -> None:
        self._folders: dict[bytes, str] = {}

    def of_folder(self, folder: bytes) -> str:
        """Changes whenever anything but a file's own permissions changes the rule of a file in this folder."""
        if folder not in self._folders:
            parent = os.path.dirname(folder)
            above = self.of_folder(parent) if parent != folder else "[]"
            self._folders[folder] = above if _is_open(folder, 0o111) else _NOBODY
        return self._folders[folder]

    def of_file(self, path: bytes) -> str:
        return self.of_folder(os.path.dirname(path)) if _is_open(path, 0o444) else _NOBODY

    def of_record(self, file_rule: str, readers: list[str] | None) -> str:
        return file_rule if readers is None else json.dumps([sorted(readers)])


def permits(rule: str, reader: Reader) -> bool:
    return reader.unrestricted or all({reader.name, *reader.groups} & set(gate) for gate in json.loads(rule))


def _is_open(path: bytes, bits: int) -> bool:
    try:
        return os.stat(path).st_mode & bits == bits
    except OSError:
        return False
