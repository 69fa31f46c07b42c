"""Signing in and out, and one's own account."""

import logging
import re

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from searchapp.access.accounts import Account
from searchapp.access.passwords import SHORTEST, hash_password, is_password
from searchapp.access.readers import LOCAL
from searchapp.errors import SearchappError
from searchapp.web.access.cookie import cookie_of, replace_cookie
from searchapp.web.access.identity import SignInError, identities
from searchapp.web.access.origin import client_address

sign_in = Blueprint("sign_in", __name__)
account = Blueprint("account", __name__)

_log = logging.getLogger("searchapp.access")


@sign_in.get("/sign-in")
def page() -> ResponseReturnValue:
    if g.is_signed_in or identities().is_personal():
        return redirect(destination())
    if identities().settings.oidc_issuer and not _has_passwords() and "out" not in request.args:
        return redirect(url_for("oidc.start", next=destination()))
    return _form()


@sign_in.post("/sign-in")
def with_password() -> ResponseReturnValue:
    try:
        proven = _prove(request.form.get("name", "").strip(), request.form.get("password", ""))
    except SearchappError as error:
        return _form(str(error)), error.http_status
    begin_session(proven.name, proven.password)
    return redirect(destination(), 303)


@account.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    _end_session()
    replace_cookie()
    return redirect(url_for("sign_in.page", out=""), 303)


@account.before_request
def check_signed_in() -> ResponseReturnValue | None:
    return None if g.is_signed_in else redirect(url_for("sign_in.page"), 303)


@account.get("/account")
def own() -> ResponseReturnValue:
    return _account_page()


@account.post("/account")
def change_password() -> ResponseReturnValue:
    form = request.form
    try:
        if form.get("new_password") != form.get("repeated_password"):
            raise SearchappError("The two new passwords differ. Type them again.")
        name = _prove(g.reader.name, form.get("password", "")).name
        password_hash = hash_password(form.get("new_password", ""))
    except SearchappError as error:
        return _account_page(str(error)), error.http_status
    identities().accounts.change(name, password=password_hash)
    begin_session(name, password_hash)
    return redirect(url_for(".own", changed=""), 303)


def begin_session(name: str, password_hash: str = "") -> None:
    _end_session()
    replace_cookie(identities().sessions.begin(name, password_hash))
    g.actor = name


def destination() -> str:
    """Only ever a page of this site."""
    wanted = request.values.get("next", "")
    return wanted if re.fullmatch(r"/(?![/\\])[!-~]*", wanted) else f"{request.script_root}/"


def _end_session() -> None:
    identities().sessions.end(cookie_of(request, identities().settings))


def _prove(name: str, password: str) -> Account:
    known = identities()
    address = client_address(request, known.settings)
    known.sessions.attempt(name, address)
    found = known.accounts.current().accounts.get(name.lower())
    if not is_password(found.password if found else "", password) or not found:
        _log.warning("wrong password", extra={"fields": {"who": found and found.name, "origin": address}})
        raise SignInError("That name and password do not match. Try again, or ask an administrator for a new one.")
    known.sessions.forgive(name)
    return found


def _has_passwords() -> bool:
    return any(one.password for one in identities().accounts.current().accounts.values())


def _account_page(error: str = "") -> str:
    has_password = g.get("has_session") and g.person.known_as == LOCAL
    return render_template("access/account.html", error=error, has_password=has_password, shortest=SHORTEST)


def _form(error: str = "") -> str:
    return render_template(
        "access/sign_in.html",
        error=error,
        destination=destination(),
        has_passwords=_has_passwords(),
        has_provider=bool(identities().settings.oidc_issuer),
    )
