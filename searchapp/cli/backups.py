"""Commands that save and bring back the data directory."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

import click

from searchapp.access.accounts import Accounts
from searchapp.access.audit import audit_command
from searchapp.cli.terminal import terminal_progress
from searchapp.content.sources import Sources
from searchapp.errors import NotFoundError, SearchappError
from searchapp.indexing.lock import BusyError, writers_lock
from searchapp.settings import Settings, load_settings
from searchapp.storage.backup import restore_backup, write_backup
from searchapp.storage.builds import Builds
from searchapp.storage.curation import Curation
from searchapp.storage.snapshots import Snapshots


@click.command()
@click.argument("target", type=click.Path(path_type=Path))
@click.option("--without-index", is_flag=True, help="Only what people made: small, and never waits for a reindex.")
@click.pass_obj
def backup(settings: Settings, target: Path, without_index: bool) -> None:
    """Save settings, accounts, edits, examples, logs and the index to a zip file, or a dated one in a folder."""
    if not settings.data.is_dir():
        raise NotFoundError(f"There is nothing in {settings.data} to back up. Name the data directory with --data.")
    if any(target.resolve().is_relative_to(source.path) for source in Sources(settings).all()):
        raise SearchappError(f"{target} is inside a source, where it would be indexed. Choose another place.")
    with nullcontext() if without_index else _after_any_run(settings), terminal_progress() as progress:
        written = write_backup(settings, target, progress, with_index=not without_index)
    audit_command(settings, "backup", file=written.absolute())
    click.echo(f"Saved {written} ({written.stat().st_size / 2**20:,.1f} MB). It holds secrets, so keep it private.")


@click.command()
@click.argument("source", type=click.Path(path_type=Path, exists=True, dir_okay=False))
@click.pass_obj
def restore(settings: Settings, source: Path) -> None:
    """Bring back a backup. What it replaces is saved first, and a running server follows."""
    with writers_lock(settings), terminal_progress() as progress:
        saved = restore_backup(settings, source, progress, _check_usable)
    audit_command(settings, "restore", file=source.absolute())
    click.echo(f"Restored {source}." + f" What it replaced is in {saved}." * bool(saved))
    click.echo("Accounts, tokens and file permissions are as they were then. Catch up with: searchapp reindex")
    if load_settings(settings.data) != settings:
        click.echo("The settings have changed, so restart the server if it is running.")


@contextmanager
def _after_any_run(settings: Settings) -> Iterator[None]:
    with ExitStack() as held:
        try:
            held.enter_context(writers_lock(settings))
        except BusyError:
            click.echo("Waiting for the reindex to end; --without-index would not wait.", err=True)
            held.enter_context(writers_lock(settings, wait=True))
        yield


def _check_usable(data: Path) -> None:
    from searchapp.tagging.categories.examples import ExampleSets

    settings = load_settings(data)
    ExampleSets(settings).read()
    Sources(settings).all()
    Curation(settings).edits()
    Accounts(settings).current()
    if Builds(settings).current():
        Snapshots(settings).check()
