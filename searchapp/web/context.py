"""What every route needs: the index as the present reader sees it, and the search that the URL asks for."""

from contextlib import AbstractContextManager
from dataclasses import replace

from flask import Response, current_app, g, request

from searchapp.errors import NotFoundError, QueryError
from searchapp.retrieval.facets.names import TERMS
from searchapp.retrieval.facets.nodes import Node
from searchapp.retrieval.library import Library
from searchapp.retrieval.request import Request
from searchapp.retrieval.search import search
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


def asked_hierarchy(view: View) -> tuple[str, list[Node]]:
    """A name for the facet or the branch that the URL asks for, and its nodes."""
    asked, name, branch = search_request(), request.args.get("facet") or TERMS, request.args.get("branch")
    facets = search(view, replace(asked, limit=0, opened=(*asked.opened, *filter(None, [branch])))).facets
    nodes = [node for facet in facets if facet.name == name for node in facet.nodes if not node.excluded]
    if branch:
        nodes = list(filter(None, [_node_with(nodes, branch)]))
    if not nodes:
        raise NotFoundError("These results have no such hierarchy. Search again, and choose one that is shown.")
    return nodes[0].label if branch else " ".join(asked.query.split())[:60] or "Subjects", nodes


def _node_with(nodes: list[Node], key: str) -> Node | None:
    found = (node if node.key == key else _node_with(node.children, key) for node in nodes)
    return next(filter(None, found), None)


def bounded_limit(default: int, most: int) -> int:
    if not 1 <= (limit := whole_number("limit", default)) <= most:
        raise QueryError(f"limit must be from 1 to {most}.")
    return limit


def whole_number(name: str, default: int) -> int:
    try:
        return int(request.args.get(name) or default)
    except ValueError:
        raise QueryError(f"{name} must be a whole number.") from None


def json_response(value: object, status: int = 200) -> Response:
    return Response(to_json(value), status, mimetype="application/json")
