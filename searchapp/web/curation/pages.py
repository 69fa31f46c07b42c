"""The curators' pages."""

from flask import Blueprint, flash, g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden

from searchapp.errors import SearchappError
from searchapp.storage.curation import Action
from searchapp.web.access.sign_in import destination
from searchapp.web.categories import categories, doubtful
from searchapp.web.context import asked_hierarchy, open_view, settings, whole_number
from searchapp.web.curation import keeping
from searchapp.web.curation.edits import Editor
from searchapp.web.curation.jobs import run_job
from searchapp.web.curation.readings import disputes
from searchapp.web.links import address

curation_pages = Blueprint("curation", __name__, url_prefix="/curate")

_EDITS_A_PAGE = 50
_TO_REVIEW = 20


@curation_pages.before_request
def only_curators() -> None:
    if not g.may_curate:
        raise Forbidden("Only curators may do that. Ask an administrator for the role.")


@curation_pages.get("")
def edits() -> str:
    offset = max(0, whole_number("offset", 0))
    with open_view() as view:
        every = Editor(view).edits()
    later = offset + _EDITS_A_PAGE
    return render_template("curate/edits.html", edits=every[offset:later], older=later if every[later:] else 0)


@curation_pages.post("/edits")
def add_edit() -> ResponseReturnValue:
    with open_view() as view:
        edit = Editor(view).add(*(request.form.get(name, "") for name in ("action", "subject", "value")))
    flash(str(edit.id), "edit")
    return redirect(destination(), 303)


@curation_pages.post("/edits/<int:edit_id>/undo")
def undo_edit(edit_id: int) -> ResponseReturnValue:
    with open_view() as view:
        Editor(view).undo(edit_id)
    return _back("Undone.")


@curation_pages.get("/readings")
def readings() -> str:
    with open_view() as view:
        return render_template("curate/readings.html", disputes=disputes(view, _TO_REVIEW))


@curation_pages.get("/categories")
def review_categories() -> str:
    with open_view() as view:
        listed = categories(view)
        key = request.args.get("key") or (max(listed, key=lambda one: one.count).key if listed else "")
        documents = doubtful(view, key, _TO_REVIEW) if key else []
    chosen = next((one for one in listed if one.key == key), None)
    return render_template("curate/categories.html", categories=listed, chosen=chosen, documents=documents)


@curation_pages.post("/learn")
def learn() -> ResponseReturnValue:
    return _back(run_job(settings(), "learn") or "The categories have learned from every verdict so far.")


@curation_pages.get("/answers")
def answers() -> str:
    with open_view() as view:
        every = Editor(view).edits()
    pins, synonyms = ([edit for edit in every if edit.action is kind] for kind in (Action.PIN, Action.SYNONYM))
    return render_template("curate/answers.html", pins=pins, synonyms=synonyms)


@curation_pages.get("/taxonomies")
def taxonomies() -> str:
    with open_view() as view:
        return render_template("curate/taxonomies.html", taxonomies=keeping.kept(view))


@curation_pages.get("/keep")
def propose_taxonomy() -> str:
    with open_view() as view:
        name, nodes = asked_hierarchy(view)
    return render_template("curate/keep.html", name=name, outline=keeping.outline_of(nodes))


@curation_pages.post("/keep")
def keep_taxonomy() -> ResponseReturnValue:
    name, outline = request.form.get("name", ""), request.form.get("outline", "")
    try:
        with open_view() as view:
            flash(keeping.keep(view, name, outline) or "Kept. It is now a filter beside every search.", "done")
    except SearchappError as error:
        return render_template("curate/keep.html", name=name, outline=outline, error=str(error)), error.http_status
    return redirect(address("/curate/taxonomies"), 303)


@curation_pages.post("/taxonomies/<name>/remove")
def remove_taxonomy(name: str) -> ResponseReturnValue:
    with open_view() as view:
        return _back(keeping.remove(view, name) or "Removed. Its file is kept in the folder taxonomies/removed.")


def _back(message: str) -> ResponseReturnValue:
    flash(message, "done")
    return redirect(destination(), 303)
