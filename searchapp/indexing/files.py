"""Bringing the documents of changed files up to date."""

import os
from functools import partial

from searchapp.content.walk import Stamp
from searchapp.indexing.changes import FoundFile, KnownFile, Moves, known_file
from searchapp.indexing.identities import member_id
from searchapp.indexing.prepare import prepare
from searchapp.indexing.reading import INACCESSIBLE, Job, Reading, read_files, unread
from searchapp.indexing.run import Run
from searchapp.records import Problem, Reason
from searchapp.storage.writer import Prepared
from searchapp.workers import WorkerLostError


def update_files(run: Run, changed: list[FoundFile], moves: Moves) -> None:
    origins = {found.path: _origin(run, found, moves) for found in changed}
    to_read: dict[bytes, FoundFile] = {}
    for found in changed:
        origin = origins[found.path]
        if origin and origin.stamp == found.stamp and _is_read_alike(origin, found):
            _store(run, found, origin, Reading(origin.digest, None))
            run.checkpoint()
        else:
            to_read[found.path] = found

    readings = read_files((_job(found, origins[path]) for path, found in to_read.items()), run.settings, run.workers)
    for job, reading in run.progress.track(readings, "Reading files", len(to_read)):
        found = to_read[job.location.path]
        if isinstance(reading, WorkerLostError):
            problem = Problem(Reason.DAMAGED, f"Reading it failed: {reading} Save it again, or raise the limits.")
            reading = Reading(found.stamp, unread(job.location, problem, run.settings))
        _store(run, found, origins[found.path] or moves.by_digest(reading.digest), reading)
        run.checkpoint()


def remove_file(run: Run, path: bytes) -> None:
    run.writer.remove(run.catalogue.column("SELECT number FROM documents WHERE file = ?", path))
    run.writer.sql.execute("DELETE FROM files WHERE path = ?", (path,))


def replace_documents(run: Run, path: bytes, file_id: str, documents: list[Prepared]) -> None:
    rule = run.permissions.of_file(path)
    left = set(run.catalogue.column("SELECT id FROM documents WHERE file = ?", path))
    for prepared in documents:
        document = prepared.document._replace(id=member_id(file_id, prepared.document.member))
        run.writer.add(prepared._replace(document=document), rule)
        left.discard(document.id)
    run.writer.remove([gone.number for gone in map(run.catalogue.document, left) if gone])


def remember_file(run: Run, file: KnownFile) -> None:
    if known_file(run.catalogue, file.path) != file:
        run.writer.sql.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", file)


def _origin(run: Run, found: FoundFile, moves: Moves) -> KnownFile | None:
    known = known_file(run.catalogue, found.path)
    return known or moves.by_id(run.identities.recorded(found.path)) or moves.by_inode(found)


def _job(found: FoundFile, origin: KnownFile | None) -> Job:
    digest = origin.digest if origin and _is_read_alike(origin, found) else ""
    return Job(found.location, Stamp.parse(found.stamp).size, digest)


def _is_read_alike(origin: KnownFile, found: FoundFile) -> bool:
    return bool(origin.digest) and os.path.splitext(origin.path)[1] == os.path.splitext(found.path)[1]


def _store(run: Run, found: FoundFile, origin: KnownFile | None, reading: Reading) -> None:
    if origin and origin.id:
        file_id = origin.id if origin.path == found.path else run.identities.move(origin.path, found.path, origin.id)
    else:
        file_id = run.identities.of_new_file(found.path, partial(run.catalogue.value, _HOLDER))
    documents = _moved_documents(run, found, origin) if origin and reading.documents is None else reading.documents
    if documents:
        replace_documents(run, found.path, file_id, documents)
    else:
        rule = run.permissions.of_file(found.path)
        for document in run.catalogue.documents_of(found.path):
            run.writer.set_rule(document, rule)
    if origin and origin.path != found.path:
        remove_file(run, origin.path)
    # Without a stamp, the next run tries the file again.
    stamp = "" if reading.digest == INACCESSIBLE else found.stamp
    remember_file(run, KnownFile(found.path, file_id, stamp, found.place, reading.digest))


def _moved_documents(run: Run, found: FoundFile, origin: KnownFile) -> list[Prepared]:
    """The stored documents of an unchanged file, prepared again if its place or its date is new."""
    documents, location = run.catalogue.documents_of(origin.path), found.location
    is_touched = origin.stamp and Stamp.parse(origin.stamp).modified != Stamp.parse(found.stamp).modified
    if origin.path == found.path and not is_touched and any(one.trail == location.trail for one in documents):
        return []
    contents = map(run.catalogue.content, documents)
    return [prepare(content, location, run.settings.language, origin.digest) for content in contents]


_HOLDER = "SELECT 1 FROM files WHERE id = ?"
