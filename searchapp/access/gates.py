"""The gates that permission rules are made of. A rule is a JSON list of them, and a reader must pass them all."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from searchapp.records import Reader

EVERYONE = "*"
_GROUP = "group:"
_USER = "user:"


@dataclass(frozen=True, slots=True)
class ModeGate:
    """One right on one file or folder. As in the kernel, an entry for the user decides, else those for their groups."""

    uids: frozenset[int]
    barred_uids: frozenset[int]
    gids: frozenset[int]
    barred_gids: frozenset[int]
    others: bool

    def admits(self, reader: Reader) -> bool:
        if reader.public or reader.uid in self.uids:
            return True
        # Someone who is no known system user might be anyone who is barred.
        is_unknown = reader.uid is None
        if self.barred_uids and (is_unknown or reader.uid in self.barred_uids):
            return False
        if not self.gids.isdisjoint(reader.gids):
            return True
        return self.others and not (self.barred_gids and (is_unknown or not self.barred_gids.isdisjoint(reader.gids)))

    def spelled(self) -> list[object]:
        return ["mode", *map(sorted, (self.uids, self.barred_uids, self.gids, self.barred_gids)), self.others]


@dataclass(frozen=True, slots=True)
class NamedGate:
    """People and groups, by name."""

    users: frozenset[str]
    groups: frozenset[str]

    @classmethod
    def of(cls, names: Iterable[str]) -> "NamedGate":
        """A group is written `group:NAME`, so that no user can pass for one."""
        lower = {name.strip().lower() for name in names}
        groups = {name for name in lower if name.startswith(_GROUP)}
        return cls(
            frozenset(name.removeprefix(_USER).strip() for name in lower - groups) - {""},
            frozenset(name.removeprefix(_GROUP).strip() for name in groups),
        )

    def admits(self, reader: Reader) -> bool:
        if not reader.name:  # a visitor to a public index
            return False
        return EVERYONE in self.users or reader.name in self.users or not self.groups.isdisjoint(reader.groups)

    def spelled(self) -> list[object]:
        return ["named", sorted(self.users), sorted(self.groups)]


@dataclass(frozen=True, slots=True)
class UnknownGate:
    """Permissions that cannot be determined."""

    cause: str
    mount: str = ""
    """Where the cause is a whole file system."""

    def admits(self, reader: Reader) -> bool:
        return reader.public

    def spelled(self) -> list[object]:
        return ["unknown", self.cause, self.mount]


Gate = ModeGate | NamedGate | UnknownGate


def rule_of(gates: Iterable[Gate]) -> str:
    return "[" + ",".join(sorted({json.dumps(gate.spelled(), separators=(",", ":")) for gate in gates})) + "]"


@lru_cache(2**16)
def gates_of(rule: str) -> tuple[Gate, ...]:
    return tuple(map(_gate, json.loads(rule)))


def _gate(spelled: list[Any]) -> Gate:
    match spelled:
        case ["mode", uids, barred_uids, gids, barred_gids, others]:
            return ModeGate(frozenset(uids), frozenset(barred_uids), frozenset(gids), frozenset(barred_gids), others)
        case ["named", users, groups]:
            return NamedGate(frozenset(users), frozenset(groups))
        case ["unknown", cause, mount]:
            return UnknownGate(cause, mount)
    return NamedGate.of([])
