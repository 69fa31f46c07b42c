"""Local accounts and their API tokens."""

import datetime
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, get_args

from searchapp.access.passwords import digest
from searchapp.errors import NotFoundError, SearchappError
from searchapp.settings import Settings
from searchapp.storage.kept import KeptFile

Role = Literal["reader", "curator", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)


class Account(NamedTuple):
    name: str
    role: Role = "reader"
    groups: tuple[str, ...] = ()
    system_user: str = ""
    """Whose file permissions it has. An equal name gives none."""
    password: str = ""
    """A hash; empty for an account that only has tokens."""


class Token(NamedTuple):
    id: str
    account: str
    label: str
    created: str
    expires: str
    """The last day on which it works, if there is one."""
    digest: str

    @property
    def is_valid(self) -> bool:
        return not self.expires or datetime.date.today().isoformat() <= self.expires


class Register(NamedTuple):
    accounts: dict[str, Account]
    tokens: dict[str, Token]
    """By digest."""


class Accounts:
    def __init__(self, settings: Settings) -> None:
        self._file = KeptFile(settings.data / "accounts.json", version=1)
        self._known: tuple[tuple[int, ...], Register] = (), Register({}, {})

    def current(self) -> Register:
        """Follows other processes' changes, at the cost of one `stat`."""
        revision, register = self._known
        if (now := self._file.revision()) != revision:
            register = _register(self._file.read())
            self._known = now, register
        return register

    def add(self, account: Account) -> None:
        if not re.fullmatch(r"\w[\w.@'-]{0,99}", account.name):
            raise SearchappError(
                "A name has up to 100 letters, digits and . @ ' - _ and starts with a letter or digit."
            )
        name = account.name.lower()
        with self._editing() as register:
            if name in register.accounts:
                raise SearchappError(f"There is an account {name} already. Use: searchapp users change {name}")
            register.accounts[name] = account._replace(name=name)

    def change(self, name: str, **values: Any) -> None:
        with self._editing() as register:
            account = _named(register, name)
            register.accounts[account.name] = account._replace(**values)

    def remove(self, name: str) -> None:
        with self._editing() as register:
            del register.accounts[_named(register, name).name]

    def add_token(self, name: str, label: str = "", days: int | None = None) -> tuple[Token, str]:
        """With its secret, which is not kept."""
        secret, today = f"searchapp_{secrets.token_urlsafe(32)}", datetime.date.today()
        expires = str(today + datetime.timedelta(days)) if days else ""
        with self._editing() as register:
            token = Token(secrets.token_hex(4), _named(register, name).name, label, str(today), expires, digest(secret))
            register.tokens[token.digest] = token
        return token, secret

    def revoke_token(self, token_id: str) -> None:
        with self._editing() as register:
            if not (found := [token for token in register.tokens.values() if token.id == token_id]):
                raise NotFoundError("There is no token with that id. See them with: searchapp tokens")
            del register.tokens[found[0].digest]

    @contextmanager
    def _editing(self) -> Iterator[Register]:
        with self._file.editing() as stored:
            register = _register(stored)
            yield register
            stored["accounts"] = [account._asdict() for account in register.accounts.values()]
            stored["tokens"] = [one._asdict() for one in register.tokens.values() if one.account in register.accounts]


def is_sign_in_set_up(settings: Settings) -> bool:
    return bool(settings.oidc_issuer or settings.proxy_user_header or Accounts(settings).current().accounts)


def _register(stored: dict[str, Any]) -> Register:
    return Register(
        {one["name"]: Account(**one | {"groups": tuple(one["groups"])}) for one in stored.get("accounts", [])},
        {one["digest"]: Token(**one) for one in stored.get("tokens", [])},
    )


def _named(register: Register, name: str) -> Account:
    if name.lower() not in register.accounts:
        raise NotFoundError(f"There is no account {name}. See them with: searchapp users")
    return register.accounts[name.lower()]
