"""One published state of the index: immutable arrays, mapped into memory, and the engine's view of that moment."""

import json
import shutil
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints

import numpy as np
from numpy.typing import NDArray

from searchapp.records import Mask, Numbers
from searchapp.storage.engines.protocol import Engine
from searchapp.storage.kept import sync
from searchapp.storage.lists import Lists
from searchapp.storage.passages import Passages
from searchapp.storage.tag_table import Given, TagTable

NO_GROUP = -1


class Columns(NamedTuple):
    """One value for each document number."""

    live: Mask
    rule: Numbers
    day: Numbers
    title_order: Numbers
    prominence: NDArray[np.float32]
    copies: Numbers
    """A number shared by identical copies, or NO_GROUP."""
    versions: Numbers
    """A number shared by near-copies, or NO_GROUP."""


class Manifest(NamedTuple):
    facets: list[str]
    single_valued: list[str]
    """The facets whose values combine with OR."""
    sparse: list[str]
    """The facets of fields whose values repeat too little to be shown."""
    dated: list[str]
    """The facets whose values are dates."""
    languages: list[str]
    """Most common first."""
    fields: list[str]
    rules: dict[str, str]
    """Permission rules by id."""


class Generation:
    def __init__(self, build: Path, number: int, engine: Engine) -> None:
        self.build = build
        self.number = number
        folder = _folder(build, number)
        self.manifest = Manifest(**json.loads((folder / "manifest.json").read_bytes()))
        self.columns: Columns = _load(folder, "columns", Columns)
        self.engine = engine.reader(number, int(np.count_nonzero(self.columns.live)))
        self.given: Given = _load(folder, "given", Given)
        self.table: TagTable = _load(folder, "table", TagTable)
        has_vectors = any(folder.glob("meanings.*"))
        self.passages: Passages | None = _load(folder, "meanings", Passages) if has_vectors else None

    @cached_property
    def has_copies(self) -> Mask | None:
        found: Mask = self.columns.copies != NO_GROUP
        return found if found.any() else None


def save_generation(build: Path, number: int, manifest: Manifest, parts: Mapping[str, Any]) -> None:
    folder = _folder(build, number)
    shutil.rmtree(folder, ignore_errors=True)  # of an interrupted run
    folder.mkdir(parents=True)
    (folder / "manifest.json").write_text(json.dumps(manifest._asdict()))
    for name, part in parts.items():
        _save(folder, name, part)
    for path in (*folder.iterdir(), folder, folder.parent):
        sync(path)


def keep_only_generation(build: Path, number: int) -> None:
    """Searches under way keep their mapped files, deleted or not."""
    for folder in _folder(build, number).parent.glob("*"):
        if folder.name != str(number):
            shutil.rmtree(folder)


def _folder(build: Path, number: int) -> Path:
    return build / "generations" / str(number)


def _save(folder: Path, name: str, part: Any) -> None:
    if isinstance(part, np.ndarray):
        np.save(folder / f"{name}.npy", part)
    else:
        for field in type(part).__annotations__:
            _save(folder, f"{name}.{field}", getattr(part, field))


def _load(folder: Path, name: str, kind: Any) -> Any:
    if kind in (Columns, Given, TagTable, Passages, Lists):
        return kind(*(_load(folder, f"{name}.{field}", inner) for field, inner in get_type_hints(kind).items()))
    # A plain array over the mapping: the memmap subclass slows every slice.
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
