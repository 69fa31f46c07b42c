"""The one cookie: a random secret that names a session, if there is one, and ties forms to this browser."""

import hmac
import secrets

from flask import Request, Response, g, request

from searchapp.access.sessions import ForbiddenError
from searchapp.settings import Settings
from searchapp.web.access.identity import identities, is_same


def cookie_of(asked: Request, settings: Settings) -> str:
    return asked.cookies.get(_name(settings), "") if "HTTP_COOKIE" in asked.environ else ""


def replace_cookie(secret: str = "") -> None:
    g.new_cookie = secret or secrets.token_urlsafe(32)


def send_cookie(response: Response, settings: Settings) -> None:
    is_secure = settings.is_https or request.headers.get("X-Forwarded-Proto") == "https"
    response.set_cookie(_name(settings), g.new_cookie, secure=is_secure, httponly=True, samesite="Lax")


def csrf_token() -> str:
    cookie = cookie_of(request, identities().settings)
    if not cookie and "new_cookie" not in g:
        replace_cookie()
    return _signed(g.get("new_cookie", cookie))


def check_csrf_token() -> None:
    cookie = cookie_of(request, identities().settings)
    if not cookie or not is_same(request.form.get("csrf_token", ""), _signed(cookie)):
        raise ForbiddenError("This form is out of date, or came from another site. Load its page again and resend it.")


def _signed(cookie: str) -> str:
    """With the name, since behind a proxy the cookie alone says nothing of who holds it."""
    message = f"{cookie} {g.reader.name if g.reader else ''}".encode(errors="replace")
    return hmac.digest(identities().sessions.secret, message, "sha256").hex()


def _name(settings: Settings) -> str:
    """Browsers let no other host of the domain set a cookie with this prefix."""
    return "__Host-searchapp" if settings.is_https else "searchapp"
