"""Changing a build, and publishing the changes all at once.

The engine and the arrays are made durable first; committing the catalogue then publishes the generation. Until then
no search knows the new numbers, and after a crash the next writer deletes them from the engine.
"""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searchapp.records import Tag
from searchapp.settings import Settings
from searchapp.storage.arrays import write_arrays
from searchapp.storage.catalogue import Catalogue
from searchapp.storage.documents import Document, Stage
from searchapp.storage.engines import open_engine
from searchapp.storage.engines.protocol import EngineWriter
from searchapp.storage.engines.queries import Entry
from searchapp.storage.generation import keep_only_generation
from searchapp.storage.tag_writer import TEXT_LAYER, TagWriter

METADATA_LAYER = "metadata"
_DERIVED_TABLES = ("mentions", "statements", "vectors")
_CHECKPOINT_SECONDS = 30
_WORK_PER_PUBLISHING = 15  # so that checkpoints take a fixed share of a run, however large the index


class Prepared(NamedTuple):
    """A document ready to be written; its number and rule are still to be given."""

    document: Document
    details: bytes
    text: str
    entry: Entry
    tags: list[Tag]
    """Its metadata tags, with their parents."""
    fields: list[str]


class Writer:
    """Only for the holder of the writers' lock."""

    def __init__(self, settings: Settings, build: Path) -> None:
        self.build = build
        self.engine = open_engine(settings, build)
        self.catalogue = Catalogue(build)
        self.tags = TagWriter(self.catalogue)
        self.sql = self.catalogue.sql
        self.sql.executescript("PRAGMA cache_size = -64000; PRAGMA journal_size_limit = 4000000; BEGIN IMMEDIATE")
        self.generation: int = self.catalogue.state("generation", 0)
        self._fields = set(self.catalogue.state("fields", []))
        self._published_changes = self.sql.total_changes
        self._next_checkpoint = time.monotonic() + _CHECKPOINT_SECONDS

    def close(self) -> None:
        """Whatever was not published is dropped."""
        self.sql.close()
        if "_engine_writer" in vars(self):
            self._engine_writer.close()

    def set_state(self, name: str, value: Any) -> None:
        if self.catalogue.state(name) != value:
            self.sql.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (name, json.dumps(value)))

    def add(self, prepared: Prepared, rule: str) -> None:
        """Add a document, or replace the one with its id, whose tags it keeps until it is tagged again."""
        previous = self.catalogue.document(prepared.document.id)
        number = next(self._free_numbers)
        if previous and previous.digest == prepared.document.digest:
            self._hand_over(previous.number, number, ("layers", *_DERIVED_TABLES))
            self.sql.execute(f"UPDATE pending SET number = ? WHERE {_WAITING}", (number, previous.number))
        else:
            if previous:
                self._hand_over(previous.number, number, ("layers",))
            self.sql.executemany("INSERT INTO pending VALUES (?, ?)", [(stage.value, number) for stage in Stage])
        if previous:
            self.remove([previous.number])
        if previous and previous.rule != self.tags.name_id(rule):
            self._drop_outdated_tags(number)
        row = (number, *prepared.document[1:-2], self.tags.name_id(rule), previous.prominence if previous else 0)
        self.sql.execute(_INSERT_DOCUMENT, row)
        self.sql.execute("INSERT INTO contents VALUES (?, ?, ?)", (number, prepared.details, prepared.text))
        self.tags.meet(prepared.tags)
        self.tags.set_layer(number, METADATA_LAYER, [tag.key for tag in prepared.tags])
        self._fields.update(prepared.fields)
        self._engine_writer.add(number, self.generation + 1, prepared.entry)

    def remove(self, numbers: Iterable[int]) -> None:
        rows = [(number,) for number in numbers]
        for table in ("documents", "contents", "layers", *_DERIVED_TABLES):
            self.sql.executemany(f"DELETE FROM {table} WHERE number = ?", rows)
        self.sql.executemany(f"DELETE FROM pending WHERE {_WAITING}", rows)
        self.sql.executemany("INSERT INTO retired VALUES (?)", rows)

    def set_rule(self, document: Document, rule: str) -> None:
        if (rule_id := self.tags.name_id(rule)) != document.rule:
            self.sql.execute("UPDATE documents SET rule = ? WHERE number = ?", (rule_id, document.number))
            self._drop_outdated_tags(document.number)

    def set_vectors(self, number: int, starts: Sequence[int], vectors: NDArray[np.float32]) -> None:
        row = number, np.array(starts, np.int32).tobytes(), vectors.astype(np.float16).tobytes()
        self.sql.execute("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", row)

    def request(self, stage: Stage, numbers: Iterable[int]) -> None:
        self.sql.executemany("INSERT OR IGNORE INTO pending VALUES (?, ?)", ((stage, int(one)) for one in numbers))

    def finish(self, stage: Stage, number: int) -> None:
        self.sql.execute("DELETE FROM pending WHERE stage = ? AND number = ?", (stage, number))

    def is_checkpoint_due(self) -> bool:
        return time.monotonic() > self._next_checkpoint

    def publish(self) -> None:
        """Does nothing if nothing changed."""
        if self.generation and self.sql.total_changes == self._published_changes:
            return
        started = time.monotonic()
        self._engine_writer.commit()
        self.set_state("fields", sorted(self._fields))
        self.tags.prune(write_arrays(self.catalogue, self.build, self.generation + 1))
        self.set_state("generation", self.generation + 1)
        self.set_state("published", time.time())
        self.sql.commit()

        self.generation += 1
        keep_only_generation(self.build, self.generation)
        self.sql.execute("BEGIN IMMEDIATE")
        self._purge(self._engine_writer)
        self.sql.commit()
        self.sql.execute("BEGIN IMMEDIATE")
        self._published_changes = self.sql.total_changes
        now = time.monotonic()
        self._next_checkpoint = now + max(_CHECKPOINT_SECONDS, _WORK_PER_PUBLISHING * (now - started))

    @cached_property
    def _engine_writer(self) -> EngineWriter:
        writer = self.engine.writer()
        writer.delete_after(self.generation)
        return writer

    @cached_property
    def _free_numbers(self) -> Iterator[int]:
        """Gaps first, so that the arrays stay as small as the index."""
        taken = np.array(self.catalogue.column("SELECT number FROM documents UNION ALL SELECT number FROM retired"))
        end = int(taken.max(initial=-1)) + 1
        yield from np.setdiff1d(np.arange(end), taken).tolist()
        yield from count(end)

    def _hand_over(self, old: int, new: int, tables: Iterable[str]) -> None:
        for table in tables:
            self.sql.execute(f"UPDATE {table} SET number = ? WHERE number = ?", (new, old))

    def _drop_outdated_tags(self, number: int) -> None:
        """For a document whose readers change: the tags of its earlier text are not for the new ones."""
        waits_for = self.catalogue.column(f"SELECT stage FROM pending WHERE {_WAITING}", number)
        if Stage.TAGS in waits_for:
            self.sql.execute("DELETE FROM layers WHERE number = ? AND layer = ?", (number, TEXT_LAYER))
        if Stage.LABELS in waits_for:
            others = "DELETE FROM layers WHERE number = ? AND layer NOT IN (?, ?)"
            self.sql.execute(others, (number, METADATA_LAYER, TEXT_LAYER))

    def _purge(self, engine: EngineWriter) -> None:
        if retired := self.catalogue.column("SELECT number FROM retired"):
            engine.delete(retired)
            engine.commit()
            self.sql.execute("DELETE FROM retired")


_INSERT_DOCUMENT = f"INSERT INTO documents VALUES ({', '.join('?' * len(Document._fields))})"
_WAITING = f"stage IN {tuple(stage.value for stage in Stage)} AND number = ?"
