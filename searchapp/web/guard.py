"""What every request passes. It sets `g.reader`, `g.is_signed_in`, `g.may_curate` and `g.may_administer`.

A route is closed to strangers unless it is listed here. Where a stranger is answered, `g.reader` is None.
"""

from urllib.parse import quote

from flask import Flask, Request, Response, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from searchapp.access.accounts import is_sign_in_set_up
from searchapp.access.audit import audit
from searchapp.access.readers import Person
from searchapp.errors import SearchappError
from searchapp.records import OWNER, Reader
from searchapp.settings import Settings
from searchapp.web.access import origin
from searchapp.web.access.cookie import check_csrf_token, cookie_of, csrf_token, send_cookie
from searchapp.web.access.identity import Identities, SignInError, bearer_token, check_member
from searchapp.web.access.sign_in import account, sign_in
from searchapp.web.admin.monitoring import install_monitoring, is_scraper
from searchapp.web.admin.pages import admin
from searchapp.web.admin.searches import note_search

_ANSWERED_FOR_ALL = ("static", "monitoring.health")
_ANSWERED_FOR_STRANGERS = ("sign_in", "oidc")
_HARMLESS = ("GET", "HEAD", "OPTIONS")
_VISITOR = Reader("", public=True)


def install_guard(app: Flask, settings: Settings) -> None:
    known = app.extensions["identities"] = Identities(settings)
    app.secret_key = known.sessions.secret
    app.config.update(
        SESSION_COOKIE_NAME="searchapp_state", SESSION_COOKIE_SAMESITE="Lax", SESSION_COOKIE_SECURE=settings.is_https
    )
    app.jinja_env.globals["csrf_token"] = csrf_token
    install_monitoring(app, settings)
    for blueprint in (sign_in, account) if settings.public else (sign_in, account, admin):
        app.register_blueprint(blueprint)
    if settings.oidc_issuer:
        from searchapp.web.access.oidc import install_oidc

        install_oidc(app, settings)

    # Each use of `request` or `g` costs a microsecond more than one of the object behind it.
    @app.before_request
    def admit() -> ResponseReturnValue | None:
        return _admit(request._get_current_object(), known)  # type: ignore[attr-defined]

    @app.after_request
    def record(response: Response) -> Response:
        _record(request._get_current_object(), response, settings)  # type: ignore[attr-defined]
        return response


def check_address(settings: Settings, host: str) -> None:
    is_published = settings.url or settings.trusted_proxies
    if (is_published or not origin.is_loopback(host)) and not (settings.public or is_sign_in_set_up(settings)):
        raise SearchappError(
            f"Refusing to listen {'behind a url or a proxy' if is_published else f'on {host}'} without sign-in. "
            "Run: searchapp users add NAME --role admin; or set up single sign-on; "
            "or, if anyone may read every file, set public = true in the settings."
        )


def _admit(asked: Request, known: Identities) -> ResponseReturnValue | None:
    settings, state = known.settings, vars(g)
    state.update(reader=None, person=None, is_signed_in=False, may_curate=False, may_administer=False)
    if asked.endpoint in _ANSWERED_FOR_ALL or (asked.endpoint == "monitoring.metrics" and is_scraper(settings)):
        return None
    origin.check_site(asked)
    token = ""
    if known.is_personal():
        origin.check_personal(asked)
        state.update(reader=OWNER, may_curate=True, may_administer=True)
    else:
        if settings.public or settings.url:
            origin.check_host(asked, settings)
        # A proxy may pass on a bearer token of its own, so its word comes first.
        if not (person := known.by_proxy(asked)):
            token, cookie = bearer_token(asked), cookie_of(asked, settings)
            person = known.by_token(token) if token else known.by_session(cookie) if cookie else None
            state["has_session"] = bool(person and not token)
        if person:
            state.update(_rights(person, settings))
        elif settings.public:
            state.update(reader=_VISITOR, offers_sign_in=settings.oidc_issuer or known.accounts.current().accounts)
        elif asked.blueprint not in _ANSWERED_FOR_STRANGERS:
            return _turn_away(asked)
    if asked.method not in _HARMLESS and asked.endpoint and not token:
        check_csrf_token()
    return None


def _rights(person: Person, settings: Settings) -> dict[str, object]:
    check_member(person)
    return {
        "reader": person.reader,
        "person": person,
        "is_signed_in": True,
        "may_curate": person.role in ("curator", "admin"),
        "may_administer": person.role == "admin" and not settings.public,
    }


def _turn_away(asked: Request) -> ResponseReturnValue:
    if asked.path.startswith(("/api/", "/metrics")):
        raise SignInError("Sign in, or send an API token as: Authorization: Bearer TOKEN")
    query = quote(asked.query_string, safe="%&=+")
    wanted = quote(asked.script_root + asked.path) + f"?{query}" * bool(query)
    return redirect(url_for("sign_in.page", next=wanted if asked.method == "GET" else None), 303)


def _record(asked: Request, response: Response, settings: Settings) -> None:
    state, status = vars(g), response.status_code
    if "new_cookie" in state:
        send_cookie(response, settings)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if state.get("is_signed_in") or "new_cookie" in state:
        response.headers["Cache-Control"] = "private, no-store"  # the next person at this browser finds nothing
    if asked.method == "GET":
        if status == 200:
            note_search(asked, state.get("search_total"), settings)
    elif asked.method not in _HARMLESS and status < 400 and (state.get("reader") or "actor" in state):
        who = state.get("actor") or g.reader.name or ("a visitor" if settings.public else "the owner")
        details = {name: ", ".join(values) for name, values in asked.form.lists() if name != "next"}
        audit(settings, who, origin.client_address(asked, settings), asked.path, details)
