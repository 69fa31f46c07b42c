"""The JSON API. A route's docstring and return type are its entry in the OpenAPI description."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint, Response, current_app, g, request

from searchapp.retrieval.documents import DocumentView, show
from searchapp.retrieval.exports import as_branches, results_as_csv
from searchapp.retrieval.facets.nodes import Node
from searchapp.retrieval.hits import Reference
from searchapp.retrieval.profiles import Profile, Term, best_terms, profile, tag_named
from searchapp.retrieval.reasons import Reason, reason
from searchapp.retrieval.search import Results, search
from searchapp.retrieval.similar import similar
from searchapp.retrieval.suggestions import Suggestion, suggest
from searchapp.retrieval.timeline import timeline
from searchapp.web.categories import Label, labels_of
from searchapp.web.context import asked_hierarchy, bounded_limit, open_view, search_request
from searchapp.web.links import document_address
from searchapp.web.openapi import describe, operation
from searchapp.web.originals import place_of

api = Blueprint("api", __name__, url_prefix="/api")

_RESULT_SET = ("q", "filter", "exclude", "mode")
_HIERARCHIES = ("organise", "order", "open", "find_in", "find")


@dataclass(slots=True)
class Surroundings:
    place: str
    """The file's path as colleagues know it; empty for a record."""
    categories: list[Label]
    similar: list[Reference]


@api.get("/search")
@operation(*_RESULT_SET, "sort", "limit", "offset", *_HIERARCHIES)
def search_documents() -> Results:
    """Ranked hits, and the hierarchies generated from all the results."""
    with open_view() as view:
        results = search(view, search_request())
    g.search_total = results.total
    return results


@api.get("/search.csv")
@operation(*_RESULT_SET, "sort", media_type="text/csv")
def export_results() -> Response:
    """The first 10,000 results, for a spreadsheet."""
    with open_view() as view:
        site = view.settings.url.rstrip("/") if view.settings.url else request.url_root.rstrip("/")
        sheet = results_as_csv(
            view,
            search_request(),
            place=lambda document: place_of(document, view.settings),
            link=lambda document_id: site + document_address(document_id).removeprefix(request.script_root),
        )
    return _download(sheet, "text/csv", "results.csv")


@api.get("/taxonomy.ttl")
@operation(*_RESULT_SET, *_HIERARCHIES, "facet", "branch", media_type="text/turtle")
def export_taxonomy() -> Response:
    """A generated hierarchy, as SKOS."""
    from searchapp.tagging.vocabularies.trees import tree_as_skos

    with open_view() as view:
        name, nodes = asked_hierarchy(view)
    return _download(tree_as_skos(name, as_branches(nodes)).encode(), "text/turtle", "taxonomy.ttl")


@api.get("/why")
@operation(*_RESULT_SET, "key")
def explain_link() -> Reason:
    """How common a tag is in the results and elsewhere, and a sentence that has it."""
    with open_view() as view:
        return reason(view, search_request(), request.args.get("key", ""))


@api.get("/suggest")
@operation("q", "limit")
def suggest_completions() -> list[Suggestion]:
    """Terms, names and categories that complete what has been typed."""
    with open_view() as view:
        return suggest(view, request.args.get("q", ""), bounded_limit(8, 50))


@api.get("/document/<id:document_id>")
@operation()
def show_document(document_id: str) -> DocumentView:
    """A document's text, tags and copies."""
    with open_view() as view:
        return show(view, document_id)


@api.get("/around/<id:document_id>")
@operation("limit")
def show_surroundings(document_id: str) -> Surroundings:
    """Where a document is, its categories with their scores and words, and similar documents."""
    with open_view() as view:
        document = view.document(document_id)
        place = "" if document.record else place_of(document, view.settings)
        return Surroundings(place, labels_of(view, document), similar(view, document_id, bounded_limit(5, 50)))


@api.get("/terms")
@operation("limit")
def list_terms() -> list[Term]:
    """The compound terms of all the documents, best first."""
    with open_view() as view:
        return best_terms(view, bounded_limit(20, 100))


@api.get("/term")
@operation("key")
def show_term() -> Profile:
    """A term or name: its spellings, type votes, relations and evidence."""
    with open_view() as view:
        return profile(view, tag_named(view, request.args.get("key", "")))


@api.get("/timeline")
@operation("key")
def show_timeline() -> list[Node]:
    """A tag's documents by year, or by month where the years are few."""
    with open_view() as view:
        return timeline(view, tag_named(view, request.args.get("key", "")))


@api.get("/openapi.json")
@operation()
def describe_api() -> dict[str, Any]:
    """This description."""
    return describe(current_app)


def _download(content: bytes, media_type: str, name: str) -> Response:
    return Response(content, mimetype=media_type, headers={"Content-Disposition": f"attachment; filename={name}"})
