"""Reading the catalogue: documents, their text and their tags, in SQLite."""

import datetime
import json
import sqlite3
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from searchapp.records import TITLE_BREAK, Content, Numbers, Section, Tag, Text
from searchapp.storage.documents import Document, Stage
from searchapp.storage.kept import check_version

FORMAT = 1
FILE_NAME = "catalogue.sqlite"
_IN = "IN (SELECT value FROM json_each(?))"
_LAST_CHARACTER = "\U0010ffff"

Mentions = NDArray[np.int32]
"""Rows of tag, start, end and the id of the type read there."""


class Body(NamedTuple):
    text: str
    details: bytes

    def section_at(self, offset: int) -> Section:
        _, _, sections, *_ = orjson.loads(self.details)
        place = bisect_right(sections, offset, key=itemgetter(0))
        return Section._make(sections[place - 1]) if place else Section(0)


class Catalogue:
    """Knows nothing of readers: outside indexing, reach it through a `View`."""

    def __init__(self, build: Path) -> None:
        path = build / FILE_NAME
        self.sql = sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, isolation_level=None, check_same_thread=False)
        check_version(path, self.value("PRAGMA user_version"), FORMAT)

    @staticmethod
    def create(build: Path) -> None:
        schema = Path(__file__).with_name("schema.sql").read_text()
        connection = sqlite3.connect(build / FILE_NAME)
        connection.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL")
        connection.executescript(f"BEGIN; {schema} PRAGMA user_version = {FORMAT}; COMMIT")
        connection.close()

    def value(self, query: str, *arguments: object) -> Any:
        row = self.sql.execute(query, arguments).fetchone()
        return row and row[0]

    def column(self, query: str, *arguments: object) -> list[Any]:
        return [value for (value,) in self.sql.execute(query, arguments)]

    def state(self, name: str, default: Any = None) -> Any:
        stored = self.value("SELECT value FROM state WHERE name = ?", name)
        return default if stored is None else json.loads(stored)

    def pending(self, stage: Stage) -> list[int]:
        """In order of id."""
        return self.column(
            "SELECT number FROM pending JOIN documents USING (number) WHERE stage = ? ORDER BY id", stage
        )

    def name(self, name_id: int) -> str:
        return self.value("SELECT name FROM names WHERE id = ?", name_id) or ""

    def documents(self, numbers: Iterable[int]) -> list[Document]:
        """In the order asked."""
        query = "SELECT documents.* FROM json_each(?) CROSS JOIN documents ON number = value"
        return list(map(Document._make, self.sql.execute(query, (_listed(numbers),))))

    def document(self, document_id: str) -> Document | None:
        row = self.sql.execute("SELECT * FROM documents WHERE id = ?", (document_id,)).fetchone()
        return Document._make(row) if row else None

    def documents_of(self, file: bytes) -> list[Document]:
        return list(map(Document._make, self.sql.execute("SELECT * FROM documents WHERE file = ?", (file,))))

    def content(self, document: Document) -> Content:
        """As it was read: the title and date are the document's own, if it has any."""
        packed, text = self.sql.execute(
            "SELECT details, text FROM contents WHERE number = ?", (document.number,)
        ).fetchone()
        title, date, sections, links, fields, readers = orjson.loads(packed)
        return Content(
            text=text,
            title=title,
            author=document.author,
            date=date and datetime.date.fromisoformat(date),
            format=document.format,
            sections=list(map(Section._make, sections)),
            links=links,
            fields=fields,
            member=document.members,
            readers=readers,
            problem=document.problem,
        )

    def bodies(self, numbers: Iterable[int]) -> Iterator[Body]:
        """In the order asked. Far quicker than `content`."""
        query = "SELECT text, details FROM json_each(?) CROSS JOIN contents ON number = value"
        return map(Body._make, self.sql.execute(query, (_listed(numbers),)))

    def texts(self, numbers: Iterable[int]) -> Iterator[Text]:
        query = """SELECT number, id, digest, language, title || ? || text
                   FROM documents JOIN contents USING (number) WHERE number = ?"""
        return (Text._make(self.sql.execute(query, (TITLE_BREAK, int(number))).fetchone()) for number in numbers)

    def tags(self, ids: Iterable[int]) -> dict[int, Tag]:
        return dict(map(_tag, self.sql.execute(f"SELECT * FROM tags WHERE id {_IN}", (_listed(ids),))))

    def tags_starting(self, start: str) -> dict[int, Tag]:
        """Those whose key starts so."""
        rows = self.sql.execute("SELECT * FROM tags WHERE key >= ? AND key < ?", (start, start + _LAST_CHARACTER))
        return dict(map(_tag, rows))

    def tag_id(self, key: str) -> int | None:
        found: int | None = self.value("SELECT id FROM tags WHERE key = ?", key)
        return found

    def layer(self, number: int, layer: str) -> dict[int, float]:
        """The tag ids that one layer gives a document, with their scores."""
        row = self.sql.execute("SELECT tags, scores FROM layers WHERE number = ? AND layer = ?", (number, layer))
        tags, scores = row.fetchone() or (b"", None)
        ids = np.abs(np.frombuffer(tags, np.int32)).tolist()
        return dict(zip(ids, np.frombuffer(scores, np.float32).tolist() if scores else [1.0] * len(ids), strict=True))

    def mentions(self, numbers: Iterable[int]) -> dict[int, Mentions]:
        rows = self.sql.execute(f"SELECT number, mentions FROM mentions WHERE number {_IN}", (_listed(numbers),))
        return {number: np.frombuffer(packed, np.int32).reshape(-1, 4) for number, packed in rows}

    def statements(self, ids: Iterable[int]) -> list[tuple[int, str, int, int, int, int]]:
        """Subject, relation, object, document, start and end, wherever one of these tags is either end."""
        listed = _listed(ids)
        return self.sql.execute(
            f"SELECT * FROM statements WHERE subject {_IN} OR object {_IN}", [listed] * 2
        ).fetchall()

    def vectors(self, number: int) -> tuple[Numbers, NDArray[np.float32]] | None:
        """Where each passage starts in the text, and its meaning."""
        row = self.sql.execute("SELECT starts, vectors FROM vectors WHERE number = ?", (number,)).fetchone()
        if not row:
            return None
        starts = np.frombuffer(row[0], np.int32)
        return starts, np.frombuffer(row[1], np.float16).reshape(len(starts), -1).astype(np.float32)


def pack_details(content: Content) -> bytes:
    sections = list(map(tuple, content.sections))
    return orjson.dumps([content.title, content.date, sections, content.links, content.fields, content.readers])


def _listed(values: Iterable[int]) -> str:
    return str(values.tolist() if isinstance(values, np.ndarray) else list(map(int, values)))


def _tag(row: tuple[Any, ...]) -> tuple[int, Tag]:
    tag_id, key, facet, label, parents, entity_type, score = row
    return tag_id, Tag(key, facet, label, tuple(parents.split("|")) if parents else (), entity_type, score)
