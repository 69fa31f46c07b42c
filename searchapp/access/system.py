"""The system's users and groups, from wherever it gets them: /etc, or a directory through SSSD."""

import grp
import os
import pwd
from contextlib import suppress
from typing import NamedTuple

FIRST_PERSONAL_ID = 1000
"""Lower ids belong to the system and its services."""
_NOT_FOUND = (KeyError, ValueError, OverflowError)


class SystemUser(NamedTuple):
    uid: int
    gids: frozenset[int]


def user_named(name: str) -> SystemUser | None:
    with suppress(*_NOT_FOUND):
        return _with_groups(pwd.getpwnam(name))
    return None


def user_named_or_numbered(name: str) -> SystemUser | None:
    """A number needs no entry: a container seldom knows the owners of what is mounted in it."""
    if not name.isdecimal():
        return user_named(name)
    with suppress(*_NOT_FOUND):
        return _with_groups(pwd.getpwuid(int(name)))
    return SystemUser(int(name), frozenset())


def gid_named(name: str) -> int | None:
    for spelling in name, name.lower():
        with suppress(*_NOT_FOUND):
            return grp.getgrnam(spelling).gr_gid
    return None


def user_name(uid: int) -> str:
    with suppress(*_NOT_FOUND):
        return pwd.getpwuid(uid).pw_name
    return str(uid)


def group_name(gid: int) -> str:
    with suppress(*_NOT_FOUND):
        return grp.getgrgid(gid).gr_name
    return str(gid)


def _with_groups(entry: pwd.struct_passwd) -> SystemUser:
    return SystemUser(entry.pw_uid, frozenset(os.getgrouplist(entry.pw_name, entry.pw_gid)))
