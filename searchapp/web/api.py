"""The JSON API."""

from flask import Blueprint, Response

from searchapp.retrieval.search import search
from searchapp.web.context import json_response, open_view, search_request

api = Blueprint("api", __name__, url_prefix="/api")


@api.get("/search")
def search_documents() -> Response:
    with open_view() as view:
        return json_response(search(view, search_request()))
