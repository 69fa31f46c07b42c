"""The first page, the search page, the browse page and the help."""

from dataclasses import replace

from flask import Blueprint, g, get_template_attribute, render_template, request

from searchapp.content.sources import Sources
from searchapp.resources import bundled
from searchapp.retrieval.facets.nodes import Facet, Node
from searchapp.retrieval.reasons import reason
from searchapp.retrieval.request import Request
from searchapp.retrieval.search import Results, search
from searchapp.retrieval.view import View
from searchapp.storage.engines.protocol import MOST_RANKED
from searchapp.web.context import open_view, search_request, settings
from searchapp.web.links import Links
from searchapp.web.panels import arrange, folded_branches
from searchapp.web.trees import Trees

search_pages = Blueprint("search", __name__)

_PAGES_LINKED = 7


@search_pages.get("/")
def first() -> str:
    if request.args.keys() & {"q", "filter", "exclude"}:
        return results()
    with open_view() as view:
        found = search(view, Request(limit=0))
        return _render("first.html", "/search", view, Request(), found, suggested=_suggested_searches())


@search_pages.get("/search")
def results() -> str:
    asked = search_request()
    with open_view() as view:
        found = search(view, asked)
        if "why" not in request.args:
            g.search_total = found.total
        pages = _pages(asked, found.total)
        return _render("search.html", "/search", view, asked, found, pages=pages, most_ranked=MOST_RANKED)


@search_pages.get("/browse")
def browse() -> str:
    asked = replace(search_request(), limit=0, offset=0)
    with open_view() as view:
        return _render("browse.html", "/browse", view, asked, search(view, asked))


@search_pages.get("/help")
def query_help() -> str:
    return render_template("help.html")


def _render(template: str, path: str, view: View, asked: Request, found: Results, **more: object) -> str:
    panels, links = arrange(view, asked, found), Links(path, found.filters)

    def explain(facet: Facet, node: Node) -> str:
        if node.selected or node.excluded:
            return ""
        draw = get_template_attribute("parts/tree.html", "explanation")
        return str(draw(node, links, reason(view, asked, node.key), g.may_curate and facet is panels.terms))

    is_beside_hits = template == "search.html"
    folded = folded_branches(panels.terms, asked, links.explained(panels.terms)) if is_beside_hits else ()
    trees = Trees(links, panels.full_bar, folded, explain)
    return render_template(template, asked=asked, results=found, panels=panels, links=links, trees=trees, **more)


def _pages(asked: Request, total: int) -> list[int]:
    """The offsets of the pages around this one."""
    if not asked.limit:
        return []
    offsets = range(0, min(total, MOST_RANKED - asked.limit + 1), asked.limit)
    start = max(0, min(asked.offset // asked.limit - _PAGES_LINKED // 2, len(offsets) - _PAGES_LINKED))
    return list(offsets[start : start + _PAGES_LINKED])


def _suggested_searches() -> list[list[str]]:
    """Each with what it shows; for the sample documents only."""
    samples = bundled("sample_corpus")
    if [source.path for source in Sources(settings()).all()] != [str((samples / "documents").resolve())]:
        return []
    return [line.split("\t") for line in (samples / "searches.txt").read_text(encoding="utf-8").splitlines() if line]
