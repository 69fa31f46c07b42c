"""The first stage: text and metadata."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from searchapp.content.sources import Sources
from searchapp.errors import SearchappError, UnavailableError
from searchapp.indexing.changes import Changes, Moves, find_changes
from searchapp.indexing.files import remove_file, update_files
from searchapp.indexing.prominence import update_prominence
from searchapp.indexing.record_sources import EMPTIED, update_records
from searchapp.indexing.run import Run
from searchapp.records import Problem, Reason
from searchapp.storage.catalogue import Catalogue
from searchapp.storage.documents import shown_path

_MOST_BAD_LINES = 100


def update_text(run: Run, *, confirm_removal: bool) -> None:
    _retry_if_limits_changed(run)
    changes = _changes(run, run.catalogue, confirm_removal)
    problems = list(changes.problems())
    _hide_what_was_locked(run, changes)
    _remember_mounts(run, changes)

    changed = [found for _, found in sorted(changes.changed.items())]
    update_files(run, [found for found in changed if not found.source.records], Moves(run.catalogue, changes.vanished))
    for path in changes.vanished:
        remove_file(run, path)
    order = Sources(run.settings).all()  # of two sources with one id, the older keeps it plain
    for found in sorted((found for found in changed if found.source.records), key=lambda one: order.index(one.source)):
        faults = update_records(run, found, confirm_removal=confirm_removal)
        problems += [(found.path, problem) for problem in faults[:_MOST_BAD_LINES]]

    if changes.changed or changes.vanished:
        update_prominence(run)

    first_problems = dict(reversed(problems))
    run.failures += [f"{shown_path(path)}: {problem.detail}" for path, problem in reversed(first_problems.items())]
    _set_problems(run, [*problems, *changes.skipped.items()])
    run.publish()


def check_rebuild(run: Run, live: Path, *, confirm_removal: bool) -> None:
    """Before building afresh: refuse to lose a source that is out of sight, and note the files that have moved."""
    with suppress(sqlite3.DatabaseError), closing((catalogue := Catalogue(live)).sql):  # damage is a reason to rebuild
        changes = _changes(run, catalogue, confirm_removal)
        for (folder, problem), (_, kept) in zip(changes.problems(), changes.out_of_sight.values(), strict=True):
            if kept:
                raise UnavailableError(f"{shown_path(folder)}: {problem.detail}")
        moves = Moves(catalogue, changes.vanished)
        for found in changes.changed.values():
            if not found.source.records and (origin := moves.of_unread(found)):
                run.identities.move(origin.path, found.path, origin.id)


def check_nothing_lost(run: Run, live: Path, *, confirm_removal: bool) -> None:
    """Before going on with a fresh build: refuse if a record source could not be read whole."""
    if run.failures and run.catalogue.value("SELECT 1 FROM problems WHERE reason = ?", Reason.DAMAGED):
        raise SearchappError(f"{run.failures[0]} The live index stays until the rebuild is whole.")
    without_documents = "SELECT path FROM files WHERE id = '' AND path NOT IN (SELECT file FROM documents)"
    with suppress(sqlite3.DatabaseError), closing((catalogue := Catalogue(live)).sql):
        for path in () if confirm_removal else run.catalogue.column(without_documents):
            if catalogue.value("SELECT 1 FROM documents WHERE file = ?", path):
                raise SearchappError(f"{shown_path(path)}: {EMPTIED.detail}")


def _changes(run: Run, catalogue: Catalogue, confirm_removal: bool) -> Changes:
    changes = find_changes(catalogue, Sources(run.settings).all(), run.permissions, run.settings, run.progress)
    run.permissions.check_named_paths(changes.out_of_sight)
    if confirm_removal:
        changes.vanished.update(path for _, kept in changes.out_of_sight.values() for path in kept)
        changes.out_of_sight.clear()
    return changes


def _hide_what_was_locked(run: Run, changes: Changes) -> None:
    """A folder that now keeps us out may keep others out too."""
    for error, kept in changes.out_of_sight.values():
        for path in kept if isinstance(error, PermissionError) else ():
            run.writer.sql.execute("UPDATE files SET place = '' WHERE path = ? AND place != ''", (path,))
            for document in run.catalogue.documents_of(path):
                run.writer.set_rule(document, run.permissions.of_file(path))


def _remember_mounts(run: Run, changes: Changes) -> None:
    """When one of them is empty, it has more likely failed than been cleared."""
    failed = changes.out_of_sight.keys() & map(os.fsencode, run.catalogue.state("mounts", []))
    run.writer.set_state("mounts", sorted(map(os.fsdecode, changes.mounts | failed)))


def _retry_if_limits_changed(run: Run) -> None:
    limits = {name: value for name, value in run.settings if name.startswith(("max_", "read_"))}
    if run.catalogue.state("limits") != limits:
        refused = "SELECT file FROM documents WHERE reason != '' AND reason IN (?, ?)"
        retry = f"UPDATE files SET stamp = '', digest = '' WHERE path IN ({refused})"
        run.writer.sql.execute(retry, (Reason.TOO_LARGE, Reason.DAMAGED))
        run.writer.set_state("limits", limits)


def _set_problems(run: Run, problems: list[tuple[bytes, Problem]]) -> None:
    rows = [(path, str(problem.reason), problem.detail) for path, problem in problems]
    if sorted(run.writer.sql.execute("SELECT * FROM problems")) != sorted(rows):
        run.writer.sql.execute("DELETE FROM problems")
        run.writer.sql.executemany("INSERT INTO problems VALUES (?, ?, ?)", rows)
