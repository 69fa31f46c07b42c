"""The command line. A command's module is imported only when it runs, so that start-up stays quick."""

import os
import sys
from importlib import import_module
from pathlib import Path

import click

from searchapp.errors import SearchappError

_COMMANDS = {
    "demo": ("serving", "Index the sample documents and serve them."),
    "index": ("indexing", "Add folders or files as sources and index them."),
    "reindex": ("indexing", "Bring every source up to date."),
    "sources": ("indexing", "List or remove sources."),
    "status": ("reading", "Show what is indexed, and what could not be."),
    "serve": ("serving", "Serve the search pages and the API."),
    "search": ("reading", "Search the index."),
    "show": ("reading", "Show one document with its tags."),
    "export": ("reading", "Write every document's tags as JSON Lines."),
    "terms": ("reading", "List the best compound terms."),
    "term": ("reading", "Show a term's variants, types and relations."),
    "train": ("categories", "Train categories from examples."),
    "classify": ("categories", "Classify the records of a file."),
    "evaluate": ("categories", "Measure how well categories are learned."),
    "taxonomies": ("vocabularies", "List, add, remove and export taxonomies."),
    "users": ("people", "List, add, change and remove accounts."),
    "tokens": ("people", "List, add and revoke API tokens."),
    "why": ("people", "Explain whether a file is indexed, and who may find it."),
    "backup": ("backups", "Save the data directory to a zip file."),
    "restore": ("backups", "Bring back a backup."),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"searchapp.cli.{_COMMANDS[cmd_name][0]}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except SearchappError as error:
            raise click.ClickException(" ".join(str(error).split())) from error
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise SystemExit(0) from None
        except OSError as error:
            raise click.ClickException(f"{error}. Check the path, its permissions and the free space.") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--data", type=click.Path(path_type=Path), metavar="DIR", help="Data directory [env: SEARCHAPP_DATA].")
@click.version_option(package_name="searchapp")
@click.pass_context
def main(context: click.Context, data: Path | None) -> None:
    """Search your organisation's files, and browse the taxonomy of each result set."""
    # Our matrices are small, and threads only get in each other's way on them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from searchapp.settings import load_settings

    context.obj = load_settings(data)
