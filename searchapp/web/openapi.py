"""The OpenAPI description, made from the routes themselves so that it cannot fall behind them."""

import re
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from typing import Any, NamedTuple, get_type_hints

from flask import Flask, Response, request
from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from searchapp.retrieval.request import MODES, ORDERS, SORTS
from searchapp.storage.curation import Action
from searchapp.web.context import json_response

_JSON = "application/json"
_TEXT: dict[str, Any] = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_COUNT = {"type": "integer", "minimum": 0}
_PARAMETERS = {
    "q": (_TEXT, "The query. Empty for all documents."),
    "filter": (_TEXTS, "The key of a tag that results must have."),
    "exclude": (_TEXTS, "The key of a tag that results must not have."),
    "mode": (_TEXT | {"enum": MODES}, "keyword requires every word and ranks by BM25."),
    "sort": (_TEXT | {"enum": SORTS}, "The order of the hits."),
    "limit": (_COUNT, "How many to return."),
    "offset": (_COUNT, "How many hits to skip."),
    "organise": (_TEXT, "How terms are grouped: element, kind, topic, entity-type, or the name of another facet."),
    "order": (_TEXT | {"enum": ORDERS}, "The order of each facet's values. strength adds the facet strongest."),
    "open": (_TEXTS, "The name of a facet to show more of, or the key of a node to open."),
    "find_in": (_TEXT, "The name of a facet to look inside."),
    "find": (_TEXT, "The starts of the words to look for there."),
    "facet": (_TEXT, "The name of a facet; terms if left out."),
    "branch": (_TEXT, "The key of the one node wanted, with all below it."),
    "key": (_TEXT, "The key of a tag."),
    "action": (_TEXT | {"enum": list(Action)}, "What the edit does."),
    "subject": (_TEXT, "A tag's key; for pin the query; for synonym a phrase."),
    "value": (_TEXT, "The new name, the other tag, the type, the document's id, or the other phrase."),
    "name": (_TEXT, "The name of the taxonomy and of its facet."),
    "outline": (_TEXT, "A label a line; narrower ones are indented."),
}
_PATH_PART = re.compile(r"<(?:(\w+):)?(\w+)>")


class Failure(NamedTuple):
    error: str


class _Operation(NamedTuple):
    parameters: tuple[str, ...]
    media_type: str
    answer: Any


def operation(*parameters: str, media_type: str = _JSON) -> Callable[[Callable[..., Any]], Callable[..., Response]]:
    """For a route of the API, which reads these parameters. What it returns is sent as JSON."""

    def decorate(route: Callable[..., Any]) -> Callable[..., Response]:
        @wraps(route)
        def answer(**path: object) -> Response:
            value = route(**path)
            return value if isinstance(value, Response) else json_response(value)

        vars(answer)["operation"] = _Operation(parameters, media_type, get_type_hints(route)["return"])
        return answer

    return decorate


class _Schemas(GenerateJsonSchema):
    def named_tuple_schema(self, schema: core_schema.NamedTupleSchema) -> JsonSchemaValue:
        """Our JSON writes a named tuple as an object."""
        fields = {field["name"]: self.generate_inner(field["schema"]) for field in schema["fields"]}
        return {"type": "object", "properties": fields, "required": list(fields)}


def describe(app: Flask) -> dict[str, Any]:
    described: dict[str, _Operation] = {
        endpoint: vars(route)["operation"]
        for endpoint, route in app.view_functions.items()
        if "operation" in vars(route)
    }
    answers = {"error": Failure} | {name: one.answer for name, one in described.items() if one.media_type == _JSON}
    schemas, shared = TypeAdapter.json_schemas(
        [(name, "serialization", TypeAdapter(answer)) for name, answer in answers.items()],
        ref_template="#/components/schemas/{model}",
        schema_generator=_Schemas,
    )
    failure = {
        "description": "What is wrong, and the remedy.",
        "content": {_JSON: {"schema": schemas["error", "serialization"]}},
    }
    paths: dict[str, dict[str, Any]] = {}
    for endpoint, one in described.items():
        [rule], route = app.url_map.iter_rules(endpoint), app.view_functions[endpoint]
        method = "post" if "POST" in (rule.methods or ()) else "get"
        content = {one.media_type: {"schema": schemas.get((endpoint, "serialization"), _TEXT)}}
        paths.setdefault(_PATH_PART.sub(r"{\2}", rule.rule), {})[method] = {
            "operationId": route.__name__,
            "summary": route.__doc__,
            **_inputs(rule.rule, one.parameters, method),
            "responses": {"200": {"description": "Done.", "content": content}, "default": failure},
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "searchapp", "version": version("searchapp")},
        "servers": [{"url": request.script_root or "/"}],
        "security": [{}, {"token": []}],
        "paths": paths,
        "components": {"schemas": shared["$defs"], "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _inputs(path: str, names: tuple[str, ...], method: str) -> dict[str, Any]:
    listed = [
        {"name": name, "in": "path", "required": True, "schema": _COUNT if kind == "int" else _TEXT}
        for kind, name in _PATH_PART.findall(path)
    ]
    given = {name: _PARAMETERS[name] for name in names}
    if method == "get":
        listed += [
            {"name": name, "in": "query", "schema": kind, "description": says} for name, (kind, says) in given.items()
        ]
        return {"parameters": listed}
    form = {
        "type": "object",
        "properties": {name: kind | {"description": says} for name, (kind, says) in given.items()},
    }
    return {"parameters": listed, "requestBody": {"content": {"application/x-www-form-urlencoded": {"schema": form}}}}
