"""Document ids, which people's links and edits depend on.

A file's id is a digest of the path where it was first seen. The exceptions, files that have moved since and files
that took their place, are kept outside the index, so every rebuild gives the same ids.
"""

import os
from collections.abc import Callable
from functools import cached_property
from itertools import count

from xxhash import xxh3_64_hexdigest

from searchapp.settings import Settings
from searchapp.storage.kept import KeptFile


class Identities:
    def __init__(self, settings: Settings) -> None:
        self._file = KeptFile(settings.data / "identities.json", version=1)
        self._is_changed = False

    def recorded(self, path: bytes) -> str:
        """Empty unless it is one of the exceptions."""
        return self._by_path.get(os.fsdecode(path), "")

    def of_new_file(self, path: bytes, is_taken: Callable[[str], bool]) -> str:
        if (kept := self.recorded(path)) and not is_taken(kept):
            return kept
        ids = (xxh3_64_hexdigest(path, seed) for seed in count())
        return self.assign(path, next(one for one in ids if one not in self._reserved and not is_taken(one)))

    def assign(self, path: bytes, file_id: str) -> str:
        if self._by_path.get(os.fsdecode(path), xxh3_64_hexdigest(path)) != file_id:
            self._by_path.pop(self._reserved.get(file_id, ""), None)
            self._reserved.pop(self._by_path.get(os.fsdecode(path), ""), None)
            self._by_path[os.fsdecode(path)], self._reserved[file_id] = file_id, os.fsdecode(path)
            self._is_changed = True
        return file_id

    def move(self, old: bytes, new: bytes, file_id: str) -> str:
        if self._by_path.pop(os.fsdecode(old), None):
            self._reserved.pop(file_id, None)
            self._is_changed = True
        return self.assign(new, file_id)

    def save(self) -> None:
        if self._is_changed:
            with self._file.editing() as stored:
                stored["ids"] = self._by_path
            self._is_changed = False

    @cached_property
    def _by_path(self) -> dict[str, str]:
        return dict(self._file.read().get("ids", {}))

    @cached_property
    def _reserved(self) -> dict[str, str]:
        return {file_id: path for path, file_id in self._by_path.items()}


def member_id(file_id: str, member: str) -> str:
    return file_id if member == "[]" else f"{file_id}-{xxh3_64_hexdigest(member.encode())[:12]}"
