"""Who a request proves to be: by an API token, a trusted proxy's header or a session."""

import hmac
import time
from functools import lru_cache

from flask import Request, current_app

from searchapp.access.accounts import Account, Accounts, is_sign_in_set_up
from searchapp.access.passwords import digest
from searchapp.access.readers import Person, of_account, of_vouched
from searchapp.access.sessions import ForbiddenError, Sessions, SignedIn, Vouched
from searchapp.errors import SearchappError
from searchapp.settings import Settings
from searchapp.web.access.origin import is_from_proxy

_REMEMBERED_PEOPLE = 1024
_REMEMBERED_SECONDS = 60  # how long a change of someone's system groups may take to count


class SignInError(SearchappError):
    http_status = 401


class Identities:
    """Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.accounts = Accounts(settings)
        self.sessions = Sessions(settings)
        self._is_shared = bool(settings.public or settings.url or settings.trusted_proxies) or is_sign_in_set_up(
            settings
        )
        self._remembered = lru_cache(_REMEMBERED_PEOPLE, typed=True)(self._look_up)

    def is_personal(self) -> bool:
        """Once shared, always shared: removing the last account must not open a running server."""
        self._is_shared = self._is_shared or bool(self.accounts.current().accounts)
        return not self._is_shared

    def by_token(self, secret: str) -> Person:
        register = self.accounts.current()
        token = register.tokens.get(digest(secret))
        if not token or not token.is_valid:
            raise SignInError("That API token is unknown, revoked or expired. Ask an administrator for a new one.")
        return self._person(register.accounts[token.account])

    def by_proxy(self, request: Request) -> Person | None:
        settings = self.settings
        if not settings.proxy_user_header or not is_from_proxy(request, settings):
            return None
        secret = settings.proxy_secret.get_secret_value()
        if secret and not is_same(_header(request, "X-Proxy-Secret"), secret):
            return None
        name = _header(request, settings.proxy_user_header)
        if not name or "," in name:  # two headers arrive joined by a comma, and one of them is not the proxy's
            return None
        return self._person((name, _header(request, settings.proxy_groups_header)))

    def by_session(self, secret: str) -> Person | None:
        found = self.sessions.find(secret)
        if not isinstance(found, SignedIn):
            return self._person(found) if found and self.settings.oidc_issuer else None
        account = self.accounts.current().accounts.get(found.name)
        return self._person(account) if account and digest(account.password) == found.password else None

    def _person(self, who: Account | Vouched | tuple[str, str]) -> Person:
        return self._remembered(who, time.monotonic() // _REMEMBERED_SECONDS)

    def _look_up(self, who: Account | Vouched | tuple[str, str], period: float) -> Person:
        """A plain pair is a proxy's two headers. `period` only makes the cache forget."""
        if isinstance(who, Account):
            return of_account(self.settings, who)
        if not isinstance(who, Vouched):
            name, groups = who
            who = Vouched.of(name, [group.strip() for group in groups.split(",") if group.strip()])
            self.sessions.vouch(who)
        return of_vouched(self.settings, who)


def identities() -> Identities:
    found: Identities = current_app.extensions["identities"]
    return found


def check_member(person: Person) -> None:
    if not person.role:
        raise ForbiddenError(f"{person.reader.name} is not among those who may use searchapp. Ask an administrator.")


def bearer_token(request: Request) -> str:
    scheme, _, secret = request.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    return str(secret).strip() if scheme.lower() == "bearer" else ""


def is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(digest(given), digest(secret))


def _header(request: Request, name: str) -> str:
    """WSGI reads every header as Latin-1; proxies write UTF-8."""
    return request.headers.get(name, "").encode("latin-1", "replace").decode(errors="backslashreplace").strip()
