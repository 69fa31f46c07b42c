"""Bringing the documents of a changed record source up to date."""

import json
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from searchapp.content.records import read_records
from searchapp.errors import SearchappError
from searchapp.indexing.changes import FoundFile, KnownFile
from searchapp.indexing.files import remember_file
from searchapp.indexing.prepare import Location, content_digest, prepare
from searchapp.indexing.run import Run
from searchapp.records import Content, Problem, Reason
from searchapp.storage.writer import Prepared
from searchapp.workers import batches

EMPTIED = Problem(
    Reason.EMPTY,
    "It holds no records now, so the old ones stay. Export it again, or run: searchapp reindex --confirm-removal",
)
_BATCH = 250


def update_records(run: Run, found: FoundFile, *, confirm_removal: bool) -> list[Problem]:
    """If any line is bad, or none is left, no record is removed, and the next run reads the file again."""
    remember_file(run, KnownFile(found.path, "", "", found.place, ""))
    location, file_rule = found.location, run.permissions.of_file(found.path)
    query = "SELECT member, id, original, trail, rule FROM documents WHERE file = ?"
    unseen = {member: stored for member, *stored in run.writer.sql.execute(query, (found.path,))}
    ids = {member: document_id for member, (document_id, *_) in unseen.items()}
    problems: list[Problem] = []
    rules: dict[str, str] = {}

    def changed_records() -> Iterator[Content]:
        for content in _records(run, found, problems):
            member, rule = json.dumps(content.member), run.permissions.of_record(file_rule, content.readers)
            stored = unseen.pop(member, None)
            if not stored or stored[1:] != [content_digest(content), location.trail, run.writer.tags.name_id(rule)]:
                rules[member] = rule
                yield content

    prepare_batch = partial(_prepare_batch, location, run.settings.language)
    has_new = False
    for batch in run.workers.map(prepare_batch, batches(changed_records(), _BATCH)):
        has_new = True
        for prepared in batch:
            member = prepared.document.member
            document_id = ids.get(member) or _free_id(run, found, prepared.document.members[0])
            run.writer.add(prepared._replace(document=prepared.document._replace(id=document_id)), rules.pop(member))
        run.checkpoint()

    if ids and len(unseen) == len(ids) and not (has_new or problems or confirm_removal):
        problems.append(EMPTIED)
    for document in filter(None, (run.catalogue.document(ids[member]) for member in unseen)):
        if problems:
            run.writer.set_rule(document, run.permissions.of_record(file_rule, run.catalogue.content(document).readers))
        else:
            run.writer.remove([document.number])
    if not problems:
        remember_file(run, KnownFile(found.path, "", found.stamp, found.place, ""))
    return problems


def _records(run: Run, found: FoundFile, problems: list[Problem]) -> Iterator[Content]:
    path = Path(os.fsdecode(found.path))
    try:
        expected = run.catalogue.value("SELECT count(*) FROM documents WHERE file = ?", found.path) or None
        for content in run.progress.track(read_records(path, run.settings), f"Reading {found.source.name}", expected):
            if content.member:
                yield content
            elif content.problem:
                problems.append(content.problem)
    except SearchappError as error:
        problems.append(Problem(Reason.DAMAGED, str(error)))


def _free_id(run: Run, found: FoundFile, record_id: str) -> str:
    while run.catalogue.value("SELECT 1 FROM documents WHERE id = ?", record_id):
        record_id = f"{found.source.name}:{record_id}"
    return record_id


def _prepare_batch(location: Location, language: str, contents: list[Content]) -> list[Prepared]:
    return [prepare(content, location, language) for content in contents]
