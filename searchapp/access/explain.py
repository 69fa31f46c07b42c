"""Permissions and people, in words."""

from collections.abc import Iterable
from typing import NamedTuple

from searchapp.access.gates import EVERYONE, Gate, ModeGate, NamedGate
from searchapp.access.permissions import Permissions
from searchapp.access.readers import Person
from searchapp.access.system import group_name, user_name
from searchapp.records import Reader
from searchapp.storage.documents import shown_path


class Step(NamedTuple):
    place: str
    open_to: str
    admits: bool | None
    """None where nobody was asked about."""


def steps_to(permissions: Permissions, path: bytes, reader: Reader | None) -> list[Step]:
    return [describe(shown_path(place), gate, reader) for place, gate in permissions.gates_on_the_way(path)]


def describe(place: str, gate: Gate, reader: Reader | None) -> Step:
    return Step(place, _open_to(gate), gate.admits(reader) if reader else None)


def describe_person(person: Person) -> str:
    reader = person.reader
    system_user = "no system user" if reader.uid is None else f"the system user {user_name(reader.uid)}"
    groups = f"in the groups {', '.join(sorted(reader.groups))}" if reader.groups else "in no group"
    barred = "" if person.role else "; not among the members, so unable to sign in"
    return f"{person.known_as}, with the file rights of {system_user}, {groups}{barred}"


def _open_to(gate: Gate) -> str:
    if isinstance(gate, ModeGate):
        allowed = "everyone" if gate.others else _by_number(gate.uids, gate.gids) or "nobody"
        if not (barred := _by_number(gate.barred_uids, gate.barred_gids)):
            return allowed
        return f"{allowed}, except {barred} and anyone who is no known system user"
    if isinstance(gate, NamedGate):
        named = "everyone" if EVERYONE in gate.users else _listed(gate.users, gate.groups) or "nobody"
        return f"{named} (named readers)"
    return f"nobody, because {gate.cause}; name its readers in the settings"


def _by_number(uids: Iterable[int], gids: Iterable[int]) -> str:
    return _listed(map(user_name, uids), map(group_name, gids))


def _listed(users: Iterable[str], groups: Iterable[str]) -> str:
    return ", ".join([*(f"user {name}" for name in sorted(users)), *(f"group {name}" for name in sorted(groups))])
