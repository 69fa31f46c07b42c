"""What every route needs: the index as the present reader sees it, and the search that the URL asks for."""

from contextlib import AbstractContextManager

from flask import Response, current_app, g, request

from searchapp.errors import QueryError
from searchapp.retrieval.library import Library
from searchapp.retrieval.request import Request
from searchapp.retrieval.to_json import to_json
from searchapp.retrieval.view import View
from searchapp.settings import Settings


def library() -> Library:
    found: Library = current_app.extensions["library"]
    return found


def settings() -> Settings:
    return library().settings


def open_view() -> AbstractContextManager[View]:
    return library().view(g.reader)


def search_request() -> Request:
    arguments = request.args
    return Request(
        query=arguments.get("q", ""),
        filters=tuple(arguments.getlist("filter")),
        excludes=tuple(arguments.getlist("exclude")),
        mode=arguments.get("mode") or "default",
        sort=arguments.get("sort") or "relevance",
        limit=whole_number("limit", 10),
        offset=whole_number("offset", 0),
        organise=arguments.get("organise") or "element",
        order=arguments.get("order", ""),
        opened=tuple(arguments.getlist("open")),
        find_in=arguments.get("find_in", ""),
        find=arguments.get("find", ""),
    )


def whole_number(name: str, default: int) -> int:
    try:
        return int(request.args.get(name) or default)
    except ValueError:
        raise QueryError(f"{name} must be a whole number.") from None


def json_response(value: object, status: int = 200) -> Response:
    return Response(to_json(value), status, mimetype="application/json")
