"""From a name to a person: their role, and the reader that they are."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from searchapp.access import system
from searchapp.access.accounts import Account, Accounts, Role
from searchapp.access.gates import NamedGate
from searchapp.access.sessions import Sessions, Vouched
from searchapp.access.system import FIRST_PERSONAL_ID, SystemUser
from searchapp.records import Reader
from searchapp.settings import Settings

LOCAL = "a local account"


class Person(NamedTuple):
    reader: Reader
    role: Role | None
    """None for someone who may not use searchapp."""
    known_as: str


def reader_named(settings: Settings, name: str) -> Reader:
    return person_named(settings, name).reader


def person_named(settings: Settings, name: str) -> Person:
    """For the owner and administrators, who ask on someone's behalf. It proves nobody's identity."""
    if account := Accounts(settings).current().accounts.get(name.lower()):
        return of_account(settings, account)
    if vouched := Sessions(settings).vouched().get(name.lower()):
        return of_vouched(settings, vouched)
    user = system.user_named_or_numbered(name)
    known_as = "a system user who has never signed in" if user else "neither an account nor a system user"
    return Person(_reader(settings, name, user, []), "reader", known_as)


def of_account(settings: Settings, account: Account) -> Person:
    user = system.user_named_or_numbered(account.system_user) if account.system_user else None
    return Person(_reader(settings, account.name, user, account.groups), account.role, LOCAL)


def of_vouched(settings: Settings, vouched: Vouched) -> Person:
    """Names from outside never lead to the system's own users and groups, such as root, unless the settings say so."""
    user = system.user_named(vouched.name) if settings.system_users else None
    claimed = json.loads(vouched.groups)
    reader = _reader(
        settings,
        vouched.name,
        user if user and user.uid >= FIRST_PERSONAL_ID else None,
        [settings.group_names[group] for group in claimed if group in settings.group_names],
        [group.removeprefix("/") for group in claimed],  # Keycloak sends paths
    )
    holders: dict[Role, tuple[str, ...]] = {
        "admin": settings.admins,
        "curator": settings.curators,
        "reader": settings.members,
    }
    role = next((role for role, names in holders.items() if NamedGate.of(names).admits(reader)), None)
    return Person(reader, role, "known from single sign-on")


def _reader(
    settings: Settings, name: str, user: SystemUser | None, given: Iterable[str], claimed: Iterable[str] = ()
) -> Reader:
    """An administrator gave some groups, by name or number; others are only claimed."""
    own = user.gids if user else frozenset()
    gids = {int(group) if group.isdecimal() else system.gid_named(group) for group in given}
    gids |= {gid for gid in map(system.gid_named, claimed) if gid and gid >= FIRST_PERSONAL_ID}
    return Reader(
        name.lower(),
        frozenset(group.lower() for group in (*given, *claimed, *map(system.group_name, own))),
        uid=user.uid if user else None,
        gids=own | {gid for gid in gids if gid is not None},
        public=settings.public,
    )
