"""Rules that say who may read a document: made while indexing, judged for each reader at query time.

A rule is a string, equal for documents with equal permissions.
"""

import os
import stat
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from searchapp.access.gates import Gate, NamedGate, UnknownGate, gates_of, rule_of
from searchapp.access.mounts import doubt_about
from searchapp.access.posix import ENTER, READ, gate_of
from searchapp.errors import SearchappError
from searchapp.records import Reader
from searchapp.settings import FILE_NAME, Settings

_OPEN = rule_of([])


class Permissions:
    """Remembers folders, so make one for each run."""

    def __init__(self, settings: Settings) -> None:
        self._named = {os.fsencode(path.resolve()): NamedGate.of(names) for path, names in settings.readers.items()}
        self._settings_file = settings.data / FILE_NAME
        self._folders: dict[bytes, str] = {}
        self._doubts: dict[int, UnknownGate | None] = {}
        self._named_within: dict[bytes, str] = {}
        for path, gate in sorted(self._named.items()):
            if not os.path.isdir(path):
                folder = os.path.dirname(path)
                self._named_within[folder] = f"{self._named_within.get(folder, '')} {path!r}{rule_of([gate])}"

    def of_folder(self, folder: bytes) -> str:
        """Changes whenever anything but a file's own permissions changes the rule of a file in this folder."""
        return self._of_folder(folder) + self._named_within.get(folder, "")

    def of_file(self, path: bytes) -> str:
        return self._below(self._of_folder(os.path.dirname(path)), path, READ)

    def of_record(self, file_rule: str, readers: list[str] | None) -> str:
        """A record's readers replace its file's own permissions, but not readers that the settings name."""
        if readers is None:
            return file_rule
        return rule_of([NamedGate.of(readers), *(gate for gate in gates_of(file_rule) if isinstance(gate, NamedGate))])

    def gates_on_the_way(self, path: bytes) -> list[tuple[bytes, Gate]]:
        """What the rule of a file, or of a folder's files, is made of, and where each part comes from."""
        places = [os.fsencode(folder) for folder in reversed(Path(os.fsdecode(path)).parents)] + [path]
        if named := [(place, self._named[place]) for place in places if place in self._named]:
            return [named[-1]]
        found = {}
        for place in reversed(places):
            if gate := self._own_gate(place, ENTER if os.path.isdir(place) else READ):
                found[gate] = place
        return sorted(((place, gate) for gate, place in found.items()), key=lambda step: step[0])

    def check_named_paths(self, out_of_sight: Iterable[bytes]) -> None:
        """A misspelt or renamed folder would silently fall to the readers of the folder above it."""
        excused = tuple(folder + b"/" for folder in out_of_sight)
        for path in self._named:
            if not (path + b"/").startswith(excused) and not _is_spelled_so(path):
                raise SearchappError(
                    f"Readers are named for {os.fsdecode(path)}, but nothing is spelled exactly so. "
                    f"Correct or remove it in {self._settings_file}, and reindex."
                )

    def _of_folder(self, folder: bytes) -> str:
        ahead: list[bytes] = []
        while folder not in self._folders and folder not in ahead[-1:]:
            ahead.append(folder)
            folder = os.path.dirname(folder)
        rule = self._folders.get(folder, _OPEN)
        for below in reversed(ahead):
            rule = self._folders[below] = self._below(rule, below, ENTER)
        return rule

    def _below(self, above: str, path: bytes, right: int) -> str:
        if path in self._named:
            return _with(_OPEN, self._named[path])
        if self._named and any(isinstance(gate, NamedGate) for gate in gates_of(above)):
            return above
        gate = self._own_gate(path, right)
        return _with(above, gate) if gate else above

    def _own_gate(self, path: bytes, right: int) -> Gate | None:
        try:
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode):
                return UnknownGate("a link has taken the place of a file or folder")
            if status.st_dev not in self._doubts:
                self._doubts[status.st_dev] = doubt_about(path)
            return self._doubts[status.st_dev] or gate_of(path, status, right)
        except OSError as error:
            return UnknownGate(f"the permissions cannot be read ({error.strerror})")


def permits(rule: str, reader: Reader) -> bool:
    return reader.unrestricted or all(gate.admits(reader) for gate in gates_of(rule))


@lru_cache(2**14)
def _with(rule: str, gate: Gate) -> str:
    return rule_of([*gates_of(rule), gate])


def _is_spelled_so(path: bytes) -> bool:
    """A Windows share finds a name in any letter case, but lists it in only one."""
    folder, name = os.path.split(path)
    try:
        return not name or (name in os.listdir(folder) and _is_spelled_so(folder))
    except OSError:
        return os.path.exists(path)
