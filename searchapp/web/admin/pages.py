"""The administration pages. They name any file, but show no document's content."""

import datetime
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from searchapp.access.audit import audit_log
from searchapp.access.sessions import ForbiddenError
from searchapp.content.sources import Sources
from searchapp.errors import SearchappError, UnavailableError
from searchapp.indexing.background import start_watched_reindex
from searchapp.indexing.lock import writers_lock
from searchapp.indexing.watch import cancel_run, latest_run
from searchapp.retrieval.status import HIDDEN, status
from searchapp.retrieval.why import why
from searchapp.web.admin.searches import searches_in_vain
from searchapp.web.context import settings, whole_number
from searchapp.web.links import address

admin = Blueprint("admin", __name__, url_prefix="/admin")

_PAGE = 100


@admin.before_request
def check_role() -> None:
    if not g.may_administer:
        raise ForbiddenError("These pages are for administrators. Ask one, or sign in as one.")


@admin.app_template_filter("moment")
def moment(time: float | str | datetime.datetime) -> str:
    if isinstance(time, str):
        time = datetime.datetime.fromisoformat(time)
    elif not isinstance(time, datetime.datetime):
        time = datetime.datetime.fromtimestamp(time)
    return f"{time.astimezone():%-d %b %Y, %H:%M}"


@admin.get("")
def overview() -> str:
    try:
        state, trouble = status(settings()), ""
    except UnavailableError as error:
        state, trouble = None, str(error)
    return render_template(
        "admin/overview.html",
        state=state,
        trouble=trouble,
        hidden=[problem for problem in state.problems if problem.reason == HIDDEN] if state else [],
        sources=Sources(settings()).all(),
        readers=settings().readers,
        run=latest_run(settings()),
    )


@admin.get("/progress")
def progress() -> str:
    return render_template("admin/run.html", run=latest_run(settings()))


@admin.post("/reindex")
def reindex() -> ResponseReturnValue:
    start_watched_reindex(settings(), full="full" in request.form)
    return _to_overview()


@admin.post("/reindex/cancel")
def cancel() -> ResponseReturnValue:
    cancel_run(settings())
    return _to_overview()


@admin.post("/sources/add")
def add_source() -> ResponseReturnValue:
    path = _full_path(request.form.get("path", ""))
    with writers_lock(settings()):
        Sources(settings()).add([path])
    return reindex()


@admin.post("/sources/remove")
def remove_source() -> ResponseReturnValue:
    with writers_lock(settings()):
        Sources(settings()).remove(str(_full_path(request.form.get("path", ""))))
    return reindex()


@admin.get("/problems")
def problems() -> str:
    found = status(settings()).problems
    reasons = Counter(problem.reason for problem in found).most_common()
    reason = request.args.get("reason") or (reasons[0][0] if reasons else "")
    page = _page(problem for problem in found if problem.reason == reason)
    return render_template("admin/problems.html", reasons=reasons, reason=reason, **page)


@admin.get("/searches")
def searches() -> str:
    empty, ignored = searches_in_vain(settings())
    return render_template("admin/searches.html", empty=empty, ignored=ignored, days=settings().search_log_days)


@admin.get("/why")
def explain() -> str:
    path, user = request.args.get("path", "").strip(), request.args.get("user", "").strip()
    return render_template("admin/why.html", path=path, user=user, answer=path and why(settings(), path, user or None))


@admin.get("/audit")
def audit() -> str:
    entries = audit_log(settings()).newest_first()
    if "sign_ins" not in request.args:
        entries = (entry for entry in entries if not entry["action"].startswith("/sign-"))
    return render_template("admin/audit.html", **_page(entries))


def _page(rows: Iterable[Any]) -> dict[str, Any]:
    offset = min(max(whole_number("offset", 0), 0), 2**40)
    shown = list(islice(rows, offset, offset + _PAGE + 1))

    def link(to: int) -> str:
        return address(request.path, **request.args.to_dict() | {"offset": to})

    return {
        "rows": shown[:_PAGE],
        "earlier": offset and link(max(offset - _PAGE, 0)),
        "later": len(shown) > _PAGE and link(offset + _PAGE),
    }


def _full_path(text: str) -> Path:
    if not text.strip().startswith("/") or "\0" in text:
        raise SearchappError("Give the whole path on the server, starting with /.")
    return Path(text.strip())


def _to_overview() -> ResponseReturnValue:
    return redirect(url_for(".overview"), 303)
