"""Bringing the index up to date, stage by stage. Each stage is published as it ends, and resumes if interrupted."""

from typing import Literal

from searchapp.content.sources import Sources
from searchapp.indexing.labelling import label
from searchapp.indexing.meaning_stage import update_meaning
from searchapp.indexing.ocr_stage import read_scans
from searchapp.indexing.run import open_run
from searchapp.indexing.tag_stage import update_tags
from searchapp.indexing.text_stage import check_nothing_lost, check_rebuild, update_text
from searchapp.progress import Progress
from searchapp.settings import Settings
from searchapp.storage.builds import Builds, NoIndexError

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
        if until != "text":
            update_tags(run)
            label(run)
        if until is None:
            read_scans(run)
            update_tags(run)
            update_meaning(run)
            label(run)
        if replaced:
            builds.switch(run.writer.build)
        return run.failures
