"""Listing the files of a source, without opening any."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from searchapp.content.files import is_ignored
from searchapp.content.sources import Source
from searchapp.records import Problem, Reason
from searchapp.settings import Settings


class Stamp(NamedTuple):
    """If none of these has changed, nor has the file or its permissions."""

    size: int
    modified: int
    changed: int
    inode: int

    @staticmethod
    def spell(status: os.stat_result) -> str:
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"

    @classmethod
    def parse(cls, spelled: str) -> "Stamp":
        return cls(*map(int, spelled.split())) if spelled else cls(0, 0, 0, 0)


@dataclass
class Walk:
    source: Source
    settings: Settings
    unlisted: dict[bytes, OSError] = field(default_factory=dict)
    """Folders and files that may well be there, but cannot be seen."""
    skipped: dict[bytes, Problem] = field(default_factory=dict)

    def folders(self) -> Iterator[tuple[bytes, dict[bytes, str]]]:
        """Each folder, with the stamps of its files by path."""
        root = os.fsencode(self.source.path)
        is_excluded = self.exclusion()
        ahead = [self.source.path]
        while ahead:
            folder = ahead.pop()
            try:
                if folder == self.source.path and os.path.isfile(root):
                    yield os.path.dirname(root), {root: Stamp.spell(os.stat(root))}
                else:
                    yield os.fsencode(folder), self._list(folder, ahead, is_excluded)
            except OSError as error:
                self.unlisted[os.fsencode(folder)] = error

    def _list(self, folder: str, ahead: list[str], is_excluded: Callable[[str], bool] | None) -> dict[bytes, str]:
        stamps = {}
        with os.scandir(folder) as entries:
            for entry in entries:
                is_folder = entry.is_dir(follow_symlinks=False)
                if is_ignored(entry.name) or (is_excluded and is_excluded(entry.path + "/" * is_folder)):
                    continue
                if is_folder:
                    if entry.path != self._data:
                        ahead.append(entry.path)
                elif entry.is_file(follow_symlinks=False):
                    try:
                        stamps[os.fsencode(entry.path)] = Stamp.spell(entry.stat(follow_symlinks=False))
                    except FileNotFoundError:
                        continue
                    except OSError as error:
                        self.unlisted[os.fsencode(entry.path)] = error
                else:
                    self._skip(entry)
        return stamps

    def __post_init__(self) -> None:
        self._data = str(self.settings.data.resolve())

    def _skip(self, entry: os.DirEntry[str]) -> None:
        """A link to a place inside the source needs no mention: its target is indexed where it is."""
        if not entry.is_symlink():
            self.skipped[os.fsencode(entry.path)] = Problem(Reason.UNSUPPORTED, "A device, pipe or socket.")
        elif os.path.commonpath([os.path.realpath(entry.path), self.source.path]) != self.source.path:
            remedy = "A link that leads outside the source. Index its target as a source of its own."
            self.skipped[os.fsencode(entry.path)] = Problem(Reason.UNSUPPORTED, remedy)

    def exclusion(self) -> Callable[[str], bool] | None:
        """Patterns are those of .gitignore, in any letter case."""
        patterns = [pattern.lower() for pattern in (*self.settings.exclude, *self.source.exclude)]
        spec = GitIgnoreSpec.from_lines(patterns)
        return (lambda path: spec.match_file(path[len(self.source.path) :].lower())) if patterns else None
