"""The folders and files that people asked to have indexed."""

import os
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from searchapp.content.records import is_json_lines
from searchapp.errors import NotFoundError, SearchappError
from searchapp.settings import Settings
from searchapp.storage.documents import shown_path
from searchapp.storage.kept import KeptFile


class Source(NamedTuple):
    path: str
    name: str
    """Unique; the top level of the folder facet."""
    records: bool
    """One document a row, rather than one a file."""
    exclude: list[str]


class Sources:
    def __init__(self, settings: Settings) -> None:
        self._file = KeptFile(settings.data / "sources.json", version=1)

    def all(self) -> list[Source]:
        return [Source(**source) for source in self._file.read().get("sources", [])]

    def add(self, paths: Sequence[Path], *, records: bool = False, exclude: Sequence[str] = ()) -> None:
        """All or none. Naming a source again adds to its options."""
        for path in paths:
            if not path.exists():
                raise NotFoundError(f"{path} does not exist. Check the spelling, and that the drive is mounted.")
            if records and path.is_dir():
                raise SearchappError(f"{path} is a folder. With --records, name a CSV, TSV, xlsx or JSON Lines file.")
        with self._file.editing() as stored:
            sources = {source.path: source for source in self.all()}
            for path in map(Path.resolve, paths):
                name = _free_name(path, {source.name for source in sources.values()})
                old = sources.get(str(path)) or Source(str(path), name, path.is_file() and is_json_lines(path), [])
                patterns = list(dict.fromkeys([*old.exclude, *exclude]))
                sources[old.path] = old._replace(records=old.records or records, exclude=patterns)
            stored["sources"] = [source._asdict() for source in sources.values()]

    def remove(self, path_or_name: str) -> None:
        with self._file.editing() as stored:
            sources, path = self.all(), str(Path(path_or_name).resolve())
            named = [one for one in sources if one.path == path] or [one for one in sources if one.name == path_or_name]
            if not named:
                raise NotFoundError(f"{path_or_name} is not a source. See them with: searchapp sources")
            stored["sources"] = [source._asdict() for source in sources if source not in named]


def _free_name(path: Path, taken: set[str]) -> str:
    name = shown_path(os.fsencode(path.name)) or "root"
    return next(free for free in chain([name], (f"{name} ({n})" for n in count(2))) if free not in taken)
