"""The first page, the search page and the browse page."""

from flask import Blueprint, g, render_template

from searchapp.retrieval.search import search
from searchapp.web.context import open_view, search_request
from searchapp.web.links import Links

search_pages = Blueprint("search", __name__)


@search_pages.get("/")
@search_pages.get("/search")
def results() -> str:
    asked = search_request()
    with open_view() as view:
        found = search(view, asked)
    g.search_total = found.total
    return render_template("search.html", asked=asked, results=found, links=Links("/search", found.filters))
