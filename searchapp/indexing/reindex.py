"""Bringing the index up to date, stage by stage. Each stage is published as it ends, and resumes if interrupted."""

import sqlite3
import time
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from searchapp.content.sources import Sources
from searchapp.errors import SearchappError
from searchapp.indexing.labelling import label
from searchapp.indexing.meaning_stage import update_meaning
from searchapp.indexing.ocr_stage import read_scans
from searchapp.indexing.run import RecheckDue, Run, open_run
from searchapp.indexing.tag_stage import update_tags
from searchapp.indexing.text_stage import check_nothing_lost, check_rebuild, update_text
from searchapp.progress import Progress
from searchapp.settings import Settings
from searchapp.storage.builds import Builds, NoIndexError
from searchapp.storage.writer import Writer

Until = Literal["text", "tags"] | None


def reindex(
    settings: Settings,
    progress: Progress | None = None,
    *,
    until: Until = None,
    full: bool = False,
    confirm_removal: bool = False,
) -> list[str]:
    """Returns what the run could not do, a line each."""
    builds = Builds(settings)
    if not builds.current() and not Sources(settings).all():
        raise NoIndexError(settings)
    with open_run(settings, progress or Progress(), beside=full) as run:
        replaced = builds.current() if full else None
        if replaced:
            check_rebuild(run, replaced, confirm_removal=confirm_removal)
        update_text(run, confirm_removal=confirm_removal)
        if replaced:
            check_nothing_lost(run, replaced, confirm_removal=confirm_removal)
        while not _run_slow_stages(run, until):
            if replaced:
                _keep_fresh(run, replaced)
            run = replace(run)  # without what it remembered of permissions and ids
            update_text(run, confirm_removal=False)  # what goes missing now was never confirmed
        if replaced:
            builds.switch(run.writer.build)
        return list(dict.fromkeys(run.failures))


def _run_slow_stages(run: Run, until: Until) -> bool:
    """False if they broke off. They can take days, and a deleted or newly closed file must not wait."""
    run.recheck_at = time.monotonic() + 60 * run.settings.recheck_minutes
    try:
        if until != "text":
            update_tags(run)
            label(run)
        if until is None:
            read_scans(run)
            update_tags(run)
            update_meaning(run)
            label(run)
    except RecheckDue:
        return False
    return True


def _keep_fresh(run: Run, live: Path) -> None:
    """The build that people search meanwhile, unless it is being replaced for being unusable."""
    with suppress(SearchappError, sqlite3.DatabaseError):
        Builds(run.settings).resume()
        with closing(Writer(run.settings, live)) as writer:
            update_text(replace(run, writer=writer, failures=[]), confirm_removal=False)
