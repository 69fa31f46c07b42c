"""Commands for curated taxonomies."""

from pathlib import Path

import click

from searchapp.cli.terminal import echo_json, json_option, plain, terminal_progress
from searchapp.errors import SearchappError
from searchapp.indexing.labelling import relabel
from searchapp.settings import Settings
from searchapp.storage.kept import replace_file
from searchapp.tagging.categories.examples import ExampleSets, pooled, spellings, with_labels
from searchapp.tagging.categories.scheme import category_scheme, scheme_file
from searchapp.tagging.vocabularies.files import SKOS_SUFFIXES, as_graph
from searchapp.tagging.vocabularies.library import CATEGORIES, Library
from searchapp.tagging.vocabularies.scheme import Scheme


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def taxonomies(context: click.Context, as_json: bool) -> None:
    """List, add, remove and export taxonomies."""
    if not context.invoked_subcommand:
        context.invoke(list_taxonomies, as_json=as_json)


@taxonomies.command("list")
@json_option
@click.pass_obj
def list_taxonomies(settings: Settings, as_json: bool) -> None:
    """List the taxonomies, with their sizes, and check their files."""
    library, rows = Library(settings), []
    for name, path in ({CATEGORIES: scheme_file(settings)} | library.files()).items():
        concepts, problem = 0, ""
        try:
            concepts = len(
                (library.load(path, name) if path and name != CATEGORIES else _categories(settings)).concepts
            )
        except SearchappError as error:
            problem = str(error)
        rows.append({"name": name, "concepts": concepts, "path": str(path or ""), "problem": problem})
    if as_json:
        return echo_json(rows)
    for row in rows:
        state = row["problem"] or f"{row['concepts']:,} concepts\t{row['path'] or 'trained'}"
        click.echo(plain(f"{row['name']}\t{state}"))
    return None


@taxonomies.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", default="", help="Its facet's name [the file's]. \"categories\" makes it the category scheme.")
@click.option("--replace", is_flag=True, help="Replace the taxonomy of that name.")
@click.pass_obj
def add(settings: Settings, file: Path, name: str, replace: bool) -> None:
    """Check a SKOS, YAML or CSV file, copy it into the data directory, and tag the index with it."""
    scheme = Library(settings).add(file, name, replace=replace)
    click.echo(plain(f"Added {scheme.name}, with {len(scheme.concepts):,} concepts."))
    _relabel(settings)


@taxonomies.command()
@click.argument("name")
@click.pass_obj
def remove(settings: Settings, name: str) -> None:
    """Remove a taxonomy, and its tags from the index."""
    click.echo(plain(f"Removed {name}. Its file is now {Library(settings).remove(name)}"))
    _relabel(settings)


@taxonomies.command()
@click.argument("name")
@click.argument("output", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.pass_obj
def export(settings: Settings, name: str, output: Path | None) -> None:
    """Write a taxonomy as SKOS: to OUTPUT (.ttl or .rdf), or else as Turtle to standard output."""
    from searchapp.tagging.vocabularies import skos

    if output and output.suffix.lower() not in SKOS_SUFFIXES:
        raise SearchappError(
            f"Cannot tell the format of {output}. End its name in .ttl for Turtle or .rdf for RDF/XML."
        )
    library = Library(settings)
    if name == CATEGORIES and (ExampleSets(settings).exist() or name not in library.files()):
        graph = skos.to_graph(_categories(settings))
    else:
        graph = as_graph(library.file(name), name)
    content = graph.serialize(format=skos.syntax_of(output) if output else "turtle", encoding="utf-8")
    if output:
        replace_file(output.absolute(), content)
    else:
        click.echo(content, nl=False)


def _categories(settings: Settings) -> Scheme:
    labels = spellings(pooled(ExampleSets(settings).read())).values()
    return Scheme(CATEGORIES, with_labels(category_scheme(settings).concepts, labels))


def _relabel(settings: Settings) -> None:
    with terminal_progress() as progress:
        failures = relabel(settings, progress)
    for failure in failures:
        click.echo(f"Note: {plain(failure)}", err=True)
