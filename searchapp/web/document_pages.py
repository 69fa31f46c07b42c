"""The page of a document, and its original."""

from collections import defaultdict

from flask import Blueprint, Response, g, render_template, request

from searchapp.errors import QueryError
from searchapp.retrieval.documents import DocumentTag, DocumentView, show
from searchapp.retrieval.facets.names import TERMS
from searchapp.retrieval.matching import Matcher
from searchapp.retrieval.quotes import start_of
from searchapp.retrieval.similar import similar
from searchapp.retrieval.snippets import Highlighter
from searchapp.retrieval.tree import sought
from searchapp.retrieval.view import View
from searchapp.storage.arrays import FIELD
from searchapp.web.categories import categories, labels_of
from searchapp.web.context import open_view, whole_number
from searchapp.web.originals import original, place_of
from searchapp.web.prose import PART, lay_out

document_pages = Blueprint("documents", __name__)

_SHOWN_ELSEWHERE = ("folder", "type", "date", "author", "language", "categories", "measures")


@document_pages.get("/document/<id:document_id>")
def page(document_id: str) -> str:
    query, quote = request.args.get("q", ""), request.args.get("quote", "")
    with open_view() as view:
        document, stored = show(view, document_id), view.document(document_id)
        highlighter = _highlighter(view, query)
        return render_template(
            "document.html",
            document=document,
            query=query,
            title_marks=[mark[:2] for mark in highlighter.marks(document.title, document.language)],
            prose=lay_out(document, highlighter, whole_number("at", 0) or start_of(quote, document.text)),
            part_length=PART,
            place="" if stored.record else place_of(stored, view.settings),
            is_member=not stored.record and bool(stored.members),
            folder=_innermost_folder(view, document),
            tags=_by_facet(view, document),
            labels=labels_of(view, stored),
            categories=categories(view) if g.may_curate else [],
            similar=similar(view, document_id),
        )


@document_pages.get("/original/<id:document_id>")
def download(document_id: str) -> Response:
    with open_view() as view:
        return original(view, document_id)


def _highlighter(view: View, query: str) -> Highlighter:
    try:
        return Highlighter(sought(Matcher(view).parse(query)))
    except QueryError:
        return Highlighter(())


def _innermost_folder(view: View, document: DocumentView) -> DocumentTag | None:
    folders = (tag for tag in document.tags if tag.facet == "folder")
    return max(folders, key=lambda tag: len(view.taxonomy.table.ancestors(view.tag_id(tag.key) or 0)), default=None)


def _by_facet(view: View, document: DocumentView) -> dict[str, list[DocumentTag]]:
    grouped = defaultdict(list)
    for tag in document.tags:
        grouped[tag.facet].append(tag)
    facets = (
        facet
        for facet in (TERMS, *(one.stored for one in view.taxonomy.listed))
        if facet in grouped and facet not in _SHOWN_ELSEWHERE
    )
    return {view.taxonomy.shown_name(facet): grouped[facet] for facet in facets if not facet.startswith(FIELD)}
