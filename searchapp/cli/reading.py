"""Commands that only read the index."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import click

from searchapp.cli.terminal import echo_json, json_option, plain
from searchapp.records import OWNER
from searchapp.retrieval import documents, profiles
from searchapp.retrieval import search as searching
from searchapp.retrieval import status as state
from searchapp.retrieval.facets.nodes import Node
from searchapp.retrieval.library import Library
from searchapp.retrieval.request import MODES, SORTS, Request
from searchapp.settings import Settings

_PROBLEMS_SHOWN = 20


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("query", nargs=-1)
@click.option("--filter", "filters", multiple=True, metavar="KEY", help="Keep only documents with this tag.")
@click.option("--exclude", "excludes", multiple=True, metavar="KEY", help="Leave out documents with this tag.")
@click.option("--limit", default=10, show_default=True)
@click.option("--offset", default=0)
@click.option("--mode", type=click.Choice(MODES), default="default", help="keyword: every word required, BM25 alone.")
@click.option("--sort", type=click.Choice(SORTS), default="relevance")
@click.option("--organise", default="element", help="Group terms by element, kind, topic, entity-type or a facet.")
@click.option("--user", metavar="NAME", help="Find only what this person may read.")
@json_option
@click.pass_obj
def search(settings: Settings, /, query: tuple[str, ...], user: str | None, as_json: bool, **options: Any) -> None:
    """Search the index."""
    if unknown := [word for word in query if word.startswith("--")]:  # -word is part of a query; --word is a slip
        raise click.NoSuchOption(unknown[0])
    reader = OWNER
    if user is not None:
        from searchapp.access.readers import reader_named

        reader = reader_named(settings, user)
    with Library(settings).view(reader) as view:
        results = searching.search(view, Request(" ".join(query), **options))
    if as_json:
        return echo_json(results)
    _echo(f"{results.total:,} results" + (f". Did you mean: {results.correction}" if results.correction else ""))
    for hit in results.hits:
        click.echo("\n" + click.style(plain(hit.title), bold=True) + " (related)" * hit.related)
        _echo(f"  {hit.path}  [{hit.id}]\n  {hit.snippet}")
    for facet in (facet for facet in results.facets if facet.nodes):
        click.secho(f"\n{plain(facet.label)}", bold=True)
        _echo_nodes(facet.nodes, "  ")
    return None


@click.command()
@click.argument("document_id", metavar="ID")
@json_option
@click.pass_obj
def show(settings: Settings, document_id: str, as_json: bool) -> None:
    """Show one document with its tags."""
    with Library(settings).view(OWNER) as view:
        document = documents.show(view, document_id)
    if as_json:
        return echo_json(document)
    _echo(f"{document.title}\n{document.path}\n\n{document.text}\n")
    for facet, tags in groupby(document.tags, lambda tag: tag.facet):
        _echo_list(facet, (tag.label for tag in tags))
    return None


@click.command()
@click.pass_obj
def export(settings: Settings) -> None:
    """Write every document's id, path and tags, one JSON object a line."""
    with Library(settings).view(OWNER) as view:
        for document in documents.export(view):
            echo_json(document)


@click.command()
@click.option("--limit", type=click.IntRange(0), default=100, show_default=True)
@json_option
@click.pass_obj
def terms(settings: Settings, limit: int, as_json: bool) -> None:
    """List the compound terms of all documents, best first."""
    with Library(settings).view(OWNER) as view:
        best = profiles.best_terms(view, limit)
    if as_json:
        return echo_json(best)
    for one in best:
        _echo(f"{one.documents:7,}  {one.label}")
    return None


@click.command()
@click.argument("text", nargs=-1, required=True)
@json_option
@click.pass_obj
def term(settings: Settings, text: tuple[str, ...], as_json: bool) -> None:
    """Show the variants, type votes and relations of a term or an entity."""
    with Library(settings).view(OWNER) as view:
        found = profiles.profile(view, profiles.tag_named(view, " ".join(text)))
    if as_json:
        return echo_json(found)
    _echo(f"{found.label} ({found.type or 'term'}; {found.key}), in {found.documents:,} documents")
    _echo_list("Variants", found.variants)
    _echo_list("Type votes", (f"{vote.type} {vote.mentions}" for vote in found.votes))
    _echo_list("Broader", (link.label for link in found.broader))
    _echo_list("Narrower", (link.label for link in found.narrower))
    _echo_list("Conceptual", (link.label for link in found.conceptual))
    _echo_list("Contextual", (link.label + f" (via {link.via})" * bool(link.via) for link in found.contextual))
    for relation in found.syntagmatic:
        _echo(f"\n{relation.subject.label} [{relation.relation}] {relation.object.label}")
        for evidence in relation.evidence:
            _echo(f"  “{evidence.sentence}” ({evidence.title} [{evidence.id}])")
    return None


@click.command()
@click.option("--all", "every", is_flag=True, help=f"List every problem, not just {_PROBLEMS_SHOWN} for each reason.")
@json_option
@click.pass_obj
def status(settings: Settings, every: bool, as_json: bool) -> None:
    """Show what is indexed, and each file that could not be read, with the reason."""
    found = state.status(settings)
    if as_json:
        return echo_json(found)
    _echo(f"{found.documents:,} documents from {found.files:,} files, published {found.published.astimezone():%F %R}")
    _echo_list("Sources", found.sources)
    _echo_list("Left for the next reindex", (f"{stage} ({count:,})" for stage, count in found.waiting.items() if count))
    totals = Counter(problem.reason for problem in found.problems)
    for reason, problems in groupby(found.problems, lambda problem: problem.reason):
        click.secho(f"\n{reason} ({totals[reason]:,})", bold=True)
        for problem in list(problems)[: None if every else _PROBLEMS_SHOWN]:
            _echo(f"  {problem.path}: {problem.detail}")
        if not every and totals[reason] > _PROBLEMS_SHOWN:
            _echo("  … see the rest with: searchapp status --all")
    return None


def _echo(text: str) -> None:
    click.echo(plain(text))


def _echo_list(heading: str, items: Iterable[str]) -> None:
    if listed := ", ".join(items):
        _echo(f"{heading}: {listed}")


def _echo_nodes(nodes: list[Node], indent: str) -> None:
    for node in nodes:
        click.echo(plain(f"{indent}{node.label} ({node.count:,})  ") + click.style(plain(node.key), dim=True))
        _echo_nodes(node.children, indent + "  ")
