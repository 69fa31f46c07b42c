"""The page of a term, a name or any other tag."""

from flask import Blueprint, g, render_template, request

from searchapp.retrieval.hits import page_of_hits
from searchapp.retrieval.profiles import profile, tag_named
from searchapp.retrieval.ranking import find
from searchapp.retrieval.request import Request
from searchapp.retrieval.timeline import timeline
from searchapp.storage import elements
from searchapp.web.context import open_view
from searchapp.web.curation.edits import entity_types, is_editable
from searchapp.web.histogram import histogram
from searchapp.web.links import address

term_pages = Blueprint("terms", __name__)

_DOCUMENTS = 5


@term_pages.get("/term")
def page() -> str:
    with open_view() as view:
        tag_id = tag_named(view, request.args.get("key", ""))
        term = profile(view, tag_id)
        # Ranked by the name where documents spell it so, for a snippet that shows it.
        spelling = term.label if term.facet == elements.FACET else next(iter(term.variants), "")
        asked = Request(query='"{}"'.format(spelling.replace('"', " ")), limit=_DOCUMENTS)
        found = find(view, asked)
        if not (found.documents & view.having([tag_id])).any():
            found = find(view, asked := Request(limit=_DOCUMENTS))
        return render_template(
            "term.html",
            term=term,
            kind=view.taxonomy.shown_name(term.facet),
            bars=histogram(timeline(view, tag_id), ticks=6),
            period_address=lambda period: address("/search", [("filter", term.key), ("filter", period.key)]),
            hits=page_of_hits(view, asked, found, found.documents & view.having([tag_id])),
            query=asked.query,
            may_edit=g.may_curate and is_editable(view, tag_id),
            types=entity_types(view.settings) if g.may_curate else [],
        )
