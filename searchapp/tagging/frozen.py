"""The lexicon for workers on other machines. SQLite's write-ahead log needs memory that only one machine shares."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from searchapp.settings import Settings

_FILE = "lexicon.sqlite"
_PREFIX = "frozen-"
_LOOKED_UP = "state", "readings", "verdicts"  # the evidence, nine tenths of the file, stays behind


def database_uri(folder: Path) -> str:
    """A frozen copy is read without locks."""
    return (folder.absolute() / _FILE).as_uri() + ("?immutable=1" if folder.name.startswith(_PREFIX) else "")


@contextmanager
def for_workers(folder: Path, settings: Settings) -> Iterator[Path]:
    """The folder of the lexicon that workers are to open."""
    if not settings.dask_scheduler:
        yield folder
        return
    for leftover in folder.glob(f"{_PREFIX}*"):  # of a killed run
        shutil.rmtree(leftover, ignore_errors=True)
    with TemporaryDirectory(prefix=_PREFIX, dir=folder, ignore_cleanup_errors=True) as name:
        with closing(sqlite3.connect(Path(name) / _FILE)) as copy, copy:
            copy.execute("ATTACH ? AS live", (str(folder / _FILE),))
            for (definition,) in copy.execute("SELECT sql FROM live.sqlite_master WHERE sql NOT NULL").fetchall():
                copy.execute(definition)
            for table in _LOOKED_UP:
                copy.execute(f"INSERT INTO main.{table} SELECT * FROM live.{table}")
        yield Path(name)
