"""Curation through the JSON API. A route's docstring is its entry in the OpenAPI description."""

from dataclasses import dataclass

from flask import Blueprint, request
from werkzeug.exceptions import UnsupportedMediaType

from searchapp.retrieval.facets.nodes import Node
from searchapp.storage.curation import Edit
from searchapp.web.categories import Doubtful, categories, doubtful
from searchapp.web.context import bounded_limit, open_view, settings
from searchapp.web.curation import keeping
from searchapp.web.curation.edits import Editor, ShownEdit
from searchapp.web.curation.jobs import run_job
from searchapp.web.curation.pages import only_curators
from searchapp.web.curation.readings import Dispute, disputes
from searchapp.web.openapi import operation

curation_api = Blueprint("curation_api", __name__, url_prefix="/api")
curation_api.before_request(only_curators)


@curation_api.before_request
def only_forms() -> None:
    if request.method == "POST" and request.is_json:
        raise UnsupportedMediaType("Send the fields as a form (application/x-www-form-urlencoded), not as JSON.")


@dataclass(slots=True)
class Outcome:
    note: str = ""
    """What is not done yet, if anything."""


@curation_api.get("/edits")
@operation()
def list_edits() -> list[ShownEdit]:
    """The edits in force, newest first."""
    with open_view() as view:
        return Editor(view).edits()


@curation_api.post("/edits")
@operation("action", "subject", "value")
def add_edit() -> Edit:
    """Make an edit."""
    with open_view() as view:
        return Editor(view).add(*(request.form.get(name, "") for name in ("action", "subject", "value")))


@curation_api.post("/edits/<int:edit_id>/undo")
@operation()
def undo_edit(edit_id: int) -> Outcome:
    """Undo an edit."""
    with open_view() as view:
        Editor(view).undo(edit_id)
    return Outcome()


@curation_api.get("/readings")
@operation("limit")
def list_readings() -> list[Dispute]:
    """Names that were read as more than one type."""
    with open_view() as view:
        return disputes(view, bounded_limit(20, 100))


@curation_api.get("/categories")
@operation()
def list_categories() -> list[Node]:
    """The categories, with how many documents each has."""
    with open_view() as view:
        return categories(view)


@curation_api.get("/categories/uncertain")
@operation("key", "limit")
def list_uncertain() -> list[Doubtful]:
    """The documents most in doubt for a category."""
    with open_view() as view:
        return doubtful(view, request.args.get("key", ""), bounded_limit(20, 100))


@curation_api.post("/categories/learn")
@operation()
def learn() -> Outcome:
    """Train the categories whose accepted or rejected documents have changed."""
    return Outcome(run_job(settings(), "learn"))


@curation_api.get("/taxonomies")
@operation()
def list_taxonomies() -> list[keeping.Kept]:
    """The permanent taxonomies."""
    with open_view() as view:
        return keeping.kept(view)


@curation_api.post("/taxonomies")
@operation("name", "outline")
def keep_taxonomy() -> Outcome:
    """Keep an outline as a permanent taxonomy."""
    with open_view() as view:
        return Outcome(keeping.keep(view, request.form.get("name", ""), request.form.get("outline", "")))


@curation_api.post("/taxonomies/<name>/remove")
@operation()
def remove_taxonomy(name: str) -> Outcome:
    """Remove a permanent taxonomy."""
    with open_view() as view:
        return Outcome(keeping.remove(view, name))
