"""Commands that change the index."""

from pathlib import Path
from typing import Any

import click

from searchapp.cli.terminal import echo_json, json_option, plain, terminal_progress
from searchapp.content.sources import Sources
from searchapp.indexing import reindex as runs
from searchapp.indexing.lock import writers_lock
from searchapp.retrieval.status import status
from searchapp.settings import Settings
from searchapp.storage.builds import Builds

_until = click.option("--until", type=click.Choice(["text", "tags"]), help="Stop after this stage.")


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--records", is_flag=True, help="Read CSV, TSV or xlsx files as one document a row.")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Leave out what matches, as in .gitignore.")
@_until
@json_option
@click.pass_obj
def index(
    settings: Settings, /, paths: tuple[Path, ...], records: bool, exclude: tuple[str, ...], **options: Any
) -> None:
    """Remember folders or files as sources, and bring the index up to date."""
    with writers_lock(settings):
        Sources(settings).add(paths, records=records, exclude=exclude)
    run(settings, **options)


@click.command()
@click.option("--full", is_flag=True, help="Build afresh beside the live index, then switch.")
@click.option("--confirm-removal", is_flag=True, help="Remove the documents of folders that are missing or empty.")
@_until
@json_option
@click.pass_obj
def reindex(settings: Settings, /, **options: Any) -> None:
    """Bring every source up to date. Unchanged files are not read again."""
    run(settings, **options)


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def sources(context: click.Context, as_json: bool) -> None:
    """List the sources."""
    if not context.invoked_subcommand:
        context.invoke(list_sources, as_json=as_json)


@sources.command("list")
@json_option
@click.pass_obj
def list_sources(settings: Settings, as_json: bool) -> None:
    """List the sources."""
    if as_json:
        return echo_json(Sources(settings).all())
    for source in Sources(settings).all():
        notes = ["records"] * source.records + [f"without {pattern}" for pattern in source.exclude]
        click.echo(plain("\t".join([source.name, source.path, *notes])))
    return None


@sources.command()
@click.argument("source")
@click.pass_obj
def remove(settings: Settings, source: str) -> None:
    """Forget a source, by path or name, and remove its documents from the index. Its files stay as they are."""
    with writers_lock(settings):
        Sources(settings).remove(source)
    if Builds(settings).current():
        run(settings, until="text")


def run(settings: Settings, as_json: bool = False, **options: Any) -> None:
    with terminal_progress() as progress:
        failures = runs.reindex(settings, progress, **options)
    state = status(settings)
    if as_json:
        echo_json(state)
    elif state.problems:
        click.echo(f"{state.documents:,} documents; {len(state.problems):,} problems. See them with: searchapp status")
    else:
        click.echo(f"{state.documents:,} documents.")
    for failure in failures:
        click.echo(f"Error: {plain(failure)}", err=True)
    if failures:
        raise SystemExit(1)
