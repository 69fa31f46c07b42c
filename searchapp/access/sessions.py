"""What all server processes must agree on: who is signed in, who vouched for whom, and failed attempts."""

import json
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from searchapp.access.passwords import digest
from searchapp.errors import SearchappError
from searchapp.settings import Settings
from searchapp.storage.kept import check_version, runtime_folder

_FORMAT = 1
_SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS secret (one INTEGER PRIMARY KEY, value BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS sessions (digest TEXT PRIMARY KEY, name TEXT, password TEXT, expires REAL) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS vouched (name TEXT PRIMARY KEY, spelled TEXT, groups TEXT, subject TEXT);
    CREATE TABLE IF NOT EXISTS attempts (name TEXT, address TEXT, time REAL);
    PRAGMA user_version = {_FORMAT};
"""
_THROTTLE_MINUTES = 15
# The lowest limit needs both to match, so that a colleague cannot lock someone out from a single machine.
_MOST_FAILURES = {"name = :name AND address = :address": 5, "name = :name": 25, "address = :address": 100}


class ThrottledError(SearchappError):
    http_status = 429


class ForbiddenError(SearchappError):
    http_status = 403


class Vouched(NamedTuple):
    """Someone as an identity provider or a proxy described them."""

    name: str
    groups: str
    """A JSON list, left unparsed because every request compares it."""

    @classmethod
    def of(cls, name: str, groups: list[str]) -> "Vouched":
        return cls(name, json.dumps(sorted(groups)))


class SignedIn(NamedTuple):
    """With a local account."""

    name: str
    password: str
    """The digest of the password's hash at that time, so that a new password ends the session."""


class Sessions:
    """Safe to share between threads. It connects on first use, so a fork inherits no connection."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._threads = threading.local()
        self._path = runtime_folder(settings.data) / "sessions.sqlite"
        with closing(self._connect()) as sql:
            found = sql.execute("PRAGMA user_version").fetchone()[0]
            check_version(self._path, found, _FORMAT)
            if not found:
                sql.executescript(_SCHEMA)
            sql.execute("INSERT OR IGNORE INTO secret VALUES (1, ?)", (secrets.token_bytes(32),))
            self.secret: bytes = sql.execute("SELECT value FROM secret").fetchone()[0]

    def begin(self, name: str, password_hash: str = "") -> str:
        """The secret for the cookie. Without a password, the session is of someone vouched for."""
        secret, now = secrets.token_urlsafe(32), time.time()
        row = digest(secret), name.lower(), password_hash and digest(password_hash)
        with self._writing() as sql:
            sql.execute("DELETE FROM sessions WHERE expires < ?", (now,))
            sql.execute("INSERT INTO sessions VALUES (?, ?, ?, ?)", (*row, now + 3600 * self._settings.session_hours))
        return secret

    def find(self, secret: str) -> SignedIn | Vouched | None:
        query = """SELECT name, password, spelled, groups FROM sessions LEFT JOIN vouched USING (name)
                   WHERE digest = ? AND expires > ?"""
        for name, password, spelled, groups in self._sql.execute(query, (digest(secret), time.time())).fetchall():
            return SignedIn(name, password) if password else Vouched(spelled, groups)
        return None

    def end(self, secret: str) -> None:
        self._sql.execute("DELETE FROM sessions WHERE digest = ?", (digest(secret),))

    def vouch(self, person: Vouched, subject: str = "") -> None:
        """Providers let people change names. A name stays with the subject who first came with it."""
        name = person.name.lower()
        with self._writing() as sql:
            [holder] = sql.execute("SELECT subject FROM vouched WHERE name = ?", (name,)).fetchone() or [""]
            if holder and subject and holder != subject:
                raise ForbiddenError(
                    f"Someone else has signed in as {name} before. "
                    f"If the name is now yours, ask an administrator to run: searchapp users remove {name}"
                )
            sql.execute("INSERT OR REPLACE INTO vouched VALUES (?, ?, ?, ?)", (name, *person, subject or holder))

    def vouched(self) -> dict[str, Vouched]:
        rows = self._sql.execute("SELECT name, spelled, groups FROM vouched ORDER BY name")
        return {name: Vouched(*rest) for name, *rest in rows}

    def forget(self, name: str) -> None:
        """End someone's sessions, and free their name."""
        with self._writing() as sql:
            for table in ("sessions", "vouched"):
                sql.execute(f"DELETE FROM {table} WHERE name = ?", (name.lower(),))

    def attempt(self, name: str, address: str) -> None:
        """Counts as failed until `forgive`, so that attempts made at the same moment cannot pass the limit."""
        # People do type their password into the field for the name.
        values = {"name": digest(name.lower()), "address": address, "time": time.time()}
        with self._writing() as sql:
            sql.execute("DELETE FROM attempts WHERE time < ?", (time.time() - 60 * _THROTTLE_MINUTES,))
            for alike, most in _MOST_FAILURES.items():
                if sql.execute(f"SELECT count(*) FROM attempts WHERE {alike}", values).fetchone()[0] >= most:
                    raise ThrottledError(f"Too many failed attempts. Try again in {_THROTTLE_MINUTES} minutes.")
            sql.execute("INSERT INTO attempts VALUES (:name, :address, :time)", values)

    def forgive(self, name: str) -> None:
        self._sql.execute("DELETE FROM attempts WHERE name = ?", (digest(name.lower()),))

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._sql as sql:
            sql.execute("BEGIN IMMEDIATE")
            yield sql

    @property
    def _sql(self) -> sqlite3.Connection:
        if not hasattr(self._threads, "sql"):
            self._threads.sql = self._connect()
        sql: sqlite3.Connection = self._threads.sql
        return sql

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self._path, isolation_level=None)
