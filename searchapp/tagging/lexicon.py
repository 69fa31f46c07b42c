"""What has been learned, in one SQLite file: the evidence, and the verdicts that tagging looks up."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

import orjson

from searchapp.records import Tag
from searchapp.tagging.evidence import NameEvidence, PhraseEvidence, Verdict, WordEvidence
from searchapp.tagging.frozen import database_uri

NAMES = ""
"""The language under which names are kept: all languages share them."""

Evidence = TypeVar("Evidence", WordEvidence, PhraseEvidence, NameEvidence)
PlacedReading = tuple[int, int, str]
"""Offsets in a document, and the label that was read there."""

_EVIDENCE_TABLES = "words", "phrases", "names"
_SCHEMA = """
CREATE TABLE IF NOT EXISTS state (state BLOB);
CREATE TABLE IF NOT EXISTS documents (id TEXT PRIMARY KEY, digest TEXT) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS documents_by_digest ON documents (digest);
CREATE TABLE IF NOT EXISTS readings (digest TEXT PRIMARY KEY, readings BLOB);
CREATE TABLE IF NOT EXISTS verdicts (
    language TEXT, phrase TEXT, key TEXT, label TEXT, type TEXT, score REAL, ordinary INT, changed INT,
    PRIMARY KEY (language, phrase)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS verdicts_by_key ON verdicts (key);
CREATE INDEX IF NOT EXISTS verdicts_by_change ON verdicts (changed);
CREATE TABLE IF NOT EXISTS labels (key TEXT PRIMARY KEY, label TEXT, type TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS unsettled (language TEXT, key TEXT, PRIMARY KEY (language, key)) WITHOUT ROWID;
""" + "".join(
    f"""CREATE TABLE IF NOT EXISTS {table} (
        language TEXT, key TEXT, evidence BLOB, count INT, batch INT, PRIMARY KEY (language, key)
    ) WITHOUT ROWID;"""
    for table in _EVIDENCE_TABLES
)
_AMONG = "IN (SELECT value FROM json_each(?))"


@dataclass
class State:
    version: int = 0
    all_changed: int = 0
    """The last version that may have changed the tags of any document."""
    learned_under: str = ""
    judged_under: str = ""
    """Digests of the rules."""
    incomplete: bool = True
    """The corpus has yet to be read through once."""
    batches: int = 0
    settled_batches: int = 0
    characters: dict[str, int] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)
    """Content words read, by language."""
    judged_size: int = 0
    """Their sum when every phrase and name was last judged."""
    modelled: list[str] = field(default_factory=list)
    """The languages that a model reads."""


class Shelf(Generic[Evidence]):
    """One kind of evidence, by language and key."""

    def __init__(self, database: sqlite3.Connection, table: str, kind: type[Evidence]) -> None:
        self._database, self._table = database, table
        self._kind: type[Evidence] = kind

    def get(self, language: str, key: str) -> Evidence:
        query = f"SELECT evidence FROM {self._table} WHERE language = ? AND key = ?"
        row = self._database.execute(query, (language, key)).fetchone()
        return self._kind(*orjson.loads(row[0])) if row else self._kind()

    def among(self, language: str, keys: Iterable[str]) -> Iterator[tuple[str, Evidence]]:
        return self._select(f"language = ? AND key {_AMONG}", language, _json(keys))

    def unsettled(self, language: str) -> Iterator[tuple[str, Evidence]]:
        return self._select("language = ?1 AND key IN (SELECT key FROM unsettled WHERE language = ?1)", language)

    def put(self, language: str, evidence: Mapping[str, Evidence], batch: int) -> None:
        rows = (
            (language, key, orjson.dumps(evidence[key].values()), evidence[key].weight, batch)
            for key in sorted(evidence)
        )
        self._database.executemany(f"REPLACE INTO {self._table} VALUES (?, ?, ?, ?, ?)", rows)

    def forget_single(self, before_batch: int) -> None:
        self._database.execute(f"DELETE FROM {self._table} WHERE count <= 1 AND batch < ?", (before_batch,))

    def _select(self, condition: str, *values: object) -> Iterator[tuple[str, Evidence]]:
        rows = self._database.execute(f"SELECT key, evidence FROM {self._table} WHERE {condition}", values)
        return ((key, self._kind(*orjson.loads(evidence))) for key, evidence in rows)


class Lexicon:
    """Changes become durable together, at `commit`. Workers only read."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(database_uri(folder), timeout=60, uri=True)
        self._database.executescript("PRAGMA journal_mode = WAL; PRAGMA cache_size = -65536;" + _SCHEMA)
        row = self._database.execute("SELECT state FROM state").fetchone()
        self.state = State(**orjson.loads(row[0])) if row else State()
        self.words = Shelf(self._database, "words", WordEvidence)
        self.phrases = Shelf(self._database, "phrases", PhraseEvidence)
        self.names = Shelf(self._database, "names", NameEvidence)

    def close(self) -> None:
        self._database.close()

    def commit(self) -> None:
        self._database.execute("REPLACE INTO state (rowid, state) VALUES (1, ?)", (orjson.dumps(self.state),))
        self._database.commit()

    def clear(self) -> None:
        for table in (*_EVIDENCE_TABLES, "documents", "readings", "verdicts", "unsettled"):
            self._database.execute(f"DELETE FROM {table}")
        self.state = State(version=self.state.version)

    def has_read(self, digest: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM documents WHERE digest = ?", (digest,)).fetchone())

    def remember(self, document: str, digest: str) -> None:
        """The readings of a document's earlier content go with it, unless a copy still has that content."""
        earlier = self._database.execute("SELECT digest FROM documents WHERE id = ?", (document,)).fetchone()
        self._database.execute("REPLACE INTO documents VALUES (?, ?)", (document, digest))
        if earlier and not self.has_read(earlier[0]):
            self._database.execute("DELETE FROM readings WHERE digest = ?", earlier)

    def put_readings(self, readings: Mapping[str, list[PlacedReading]]) -> None:
        rows = ((digest, orjson.dumps(placed)) for digest, placed in readings.items())
        self._database.executemany("REPLACE INTO readings VALUES (?, ?)", rows)

    def readings(self, digest: str) -> dict[tuple[int, int], str]:
        row = self._database.execute("SELECT readings FROM readings WHERE digest = ?", (digest,)).fetchone()
        return {(start, end): label for start, end, label in orjson.loads(row[0])} if row else {}

    def unsettle(self, language: str, keys: Iterable[str]) -> None:
        self._database.executemany("INSERT OR IGNORE INTO unsettled VALUES (?, ?)", ((language, key) for key in keys))

    def unsettle_all(self, table: str, language: str, least: int) -> None:
        """Whatever has a verdict, or evidence enough for one."""
        self._database.execute(
            f"""INSERT OR IGNORE INTO unsettled SELECT language, phrase FROM verdicts WHERE language = ?1
                UNION ALL SELECT language, key FROM {table} WHERE language = ?1 AND count >= ?2""",
            (language, least),
        )

    def unsettle_aliases(self, key: str) -> None:
        self._database.execute(
            "INSERT OR IGNORE INTO unsettled SELECT language, phrase FROM verdicts WHERE key = ?", (key,)
        )

    def mark_settled(self) -> None:
        self._database.execute("DELETE FROM unsettled")

    def verdicts(self, language: str, phrases: Iterable[str]) -> dict[str, Verdict]:
        query = f"""SELECT phrase, key, label, type, score, ordinary FROM verdicts
                    WHERE language = ? AND phrase {_AMONG} AND key != ''"""
        return {row[0]: Verdict(*row[1:]) for row in self._database.execute(query, (language, _json(set(phrases))))}

    def rule(self, language: str, phrase: str, verdict: Verdict | None) -> bool:
        """Record a verdict, and tell whether it changes what gets tagged. A withdrawn one stays, without a key."""
        query = "SELECT key, type, ordinary, label, changed FROM verdicts WHERE language = ? AND phrase = ?"
        key, type, ordinary, label, changed = self._database.execute(query, (language, phrase)).fetchone() or (
            "",
            "",
            0,
            "",
            0,
        )
        if not verdict and not key:
            return False
        verdict = verdict or Verdict("", label)
        differs = (key, type, ordinary) != (verdict.key, verdict.type, verdict.ordinary)
        row = language, phrase, *verdict, self.state.version if differs else changed
        self._database.execute("REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        return differs

    def changed_since(self, version: int, most: int) -> list[tuple[str, str]]:
        """The language and phrase of verdicts that changed."""
        query = "SELECT language, phrase FROM verdicts WHERE changed > ? LIMIT ?"
        return self._database.execute(query, (version, most)).fetchall()

    def put_labels(self, tags: Iterable[Tag]) -> None:
        """For tags that rest on no verdict: what a pattern matched, and the ends of relations."""
        rows = ((tag.key, tag.label, tag.type) for tag in tags)
        self._database.executemany("INSERT OR IGNORE INTO labels VALUES (?, ?, ?)", rows)
        self._database.commit()

    def described(self, keys: list[str]) -> dict[str, Verdict]:
        """A phrase's own verdict wins over those of its short forms, and any verdict over a mere label."""
        labels = f"SELECT key, label, type FROM labels WHERE key {_AMONG}"
        verdicts = f"""SELECT key, label, type, score FROM verdicts WHERE key {_AMONG}
                       ORDER BY phrase = substr(key, instr(key, ':') + 1), score"""
        return {
            row[0]: Verdict(*row)
            for query in (labels, verdicts)
            for row in self._database.execute(query, (_json(keys),))
        }


def _json(keys: Iterable[str]) -> str:
    return orjson.dumps(list(keys)).decode()
