"""Is a path indexed, may someone find it, and why: for the owner and administrators only."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from searchapp.access.explain import Step, describe, describe_person, steps_to
from searchapp.access.gates import gates_of
from searchapp.access.permissions import Permissions, permits
from searchapp.access.readers import Person, person_named
from searchapp.content.names import is_ignored
from searchapp.content.sources import Source, Sources
from searchapp.content.walk import Stamp, Walk
from searchapp.errors import QueryError
from searchapp.settings import Settings
from searchapp.storage.catalogue import Catalogue
from searchapp.storage.documents import shown_path
from searchapp.storage.snapshots import Snapshots

_MOST_NOTES = 10


@dataclass(slots=True)
class Answer:
    path: str
    indexed: bool
    documents: int
    """In the file, or below the folder."""
    notes: list[str]
    permissions: list[Step]
    """Those that hold now, and keep anybody out."""
    user: str | None = None
    known_as: str = ""
    readable: int | None = None
    """How many of the documents the user may find."""

    @property
    def verdict(self) -> str:
        if not self.indexed:
            return "Not indexed."
        indexed = "Indexed." if self.documents == 1 else f"Indexed, as {self.documents:,} documents."
        if self.readable is None:
            return indexed
        if self.readable in (0, self.documents):
            return f"{indexed} {self.user} {'may' if self.readable else 'may not'} find it."
        return f"{indexed} {self.user} may find {self.readable:,} of them."


def why(settings: Settings, asked: str, user: str | None = None) -> Answer:
    """Of a file, a folder, a member (`mail.eml!/report.pdf`) or a document's id."""
    if "\0" in asked or len(asked) > 4096:
        raise QueryError("That is not a path. Give the whole path of a file or folder on the server.")
    person = None if user is None else person_named(settings, user)
    with Snapshots(settings).pin() as (catalogue, _):
        document = None if os.path.lexists(asked) else catalogue.document(asked.encode(errors="replace").decode())
        path = document.file if document else _file_of(asked)
        # Everything below a folder sorts between its slash and the next character.
        values = path, path.rstrip(b"/") + b"/", path.rstrip(b"/") + b"0"
        scope = "file = ? OR file > ? AND file < ?"
        scope = f"({scope}) AND number = {document.number}" if document else scope
        query = f"SELECT rule, count(*) FROM documents WHERE {scope} GROUP BY rule"
        rules = Counter({catalogue.name(rule): count for rule, count in catalogue.sql.execute(query, values)})
        notes = list(dict.fromkeys(_notes(settings, catalogue, path, bool(rules))))[:_MOST_NOTES]
        is_records = bool(catalogue.value("SELECT record FROM documents WHERE file = ?", path))

    permissions = Permissions(settings)
    reader = person and person.reader
    steps = steps_to(permissions, path, reader) if os.path.exists(path) else []
    if is_records and set(rules) != {permissions.of_file(path)}:
        notes.append("Records that carry readers follow those, and not the file's own permissions.")
        if document:
            steps = [describe(f"record {document.id}", gate, reader) for gate in gates_of(next(iter(rules)))]
    elif rules and os.path.isfile(path) and set(rules) != {permissions.of_file(path)}:
        notes.append("Its permissions have changed since it was indexed. Those below count from the next reindex.")
    answer = Answer(shown_path(path), bool(rules), rules.total(), notes, steps)
    if person:
        answer.user, answer.known_as = person.reader.name, describe_person(person)
        answer.readable = _readable(rules, person)
    return answer


def _readable(rules: Counter[str], person: Person) -> int:
    return sum(count for rule, count in rules.items() if person.role and permits(rule, person.reader))


def _file_of(asked: str) -> bytes:
    return os.fsencode(os.path.realpath(asked if os.path.lexists(asked) else asked.partition("!/")[0]))


def _notes(settings: Settings, catalogue: Catalogue, path: bytes, is_indexed: bool) -> Iterator[str]:
    for place, reason, detail in catalogue.sql.execute("SELECT * FROM problems"):
        if (path + b"/").startswith(place + b"/"):
            yield f"{shown_path(place)} is {reason}: {detail}"
    for document in catalogue.documents(
        catalogue.column("SELECT number FROM documents WHERE file = ? AND reason != ''", path)
    ):
        yield f"Content is missing from {document.path} ({document.reason}): {document.detail}"
    try:
        status = os.stat(path)
    except OSError as error:
        yield f"{error.strerror}." + " It leaves the index once a reindex finds it gone." * is_indexed
        return
    stamp = catalogue.value("SELECT stamp FROM files WHERE path = ?", path)
    if stamp and Stamp.parse(stamp)[:2] != (status.st_size, status.st_mtime_ns):
        yield "It has changed since it was indexed. Run: searchapp reindex"
    if not is_indexed:
        file = Path(os.fsdecode(path))
        causes = [_cause(settings, one, file) for one in Sources(settings).all() if file.is_relative_to(one.path)]
        if not causes:
            yield "It is in none of the sources. Add it, or a folder above it, with: searchapp index PATH"
        elif all(causes):
            yield from causes
        else:
            yield "It is new, or holds nothing to index. Run: searchapp reindex"


def _cause(settings: Settings, source: Source, path: Path) -> str:
    """Why a walk of the source passes it by, if it does."""
    is_excluded = Walk(source, settings).exclusion()
    if path.is_relative_to(settings.data.resolve()):
        return "It is in the data directory, which is never indexed."
    for place in reversed([path, *path.parents][: len(path.relative_to(source.path).parts)]):
        if is_ignored(place.name):
            return f"{place.name} is a hidden, temporary or system name, which is never indexed."
        if is_excluded and is_excluded(str(place) + "/" * place.is_dir()):
            return f"{place} matches an exclusion: {', '.join([*settings.exclude, *source.exclude])}"
    return ""
