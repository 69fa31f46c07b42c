"""A document's row in the catalogue."""

import datetime
import json
from enum import StrEnum
from typing import NamedTuple

from searchapp.records import Problem, Reason

NO_DAY = 0
RETIRED, REDIRECT = -1.0, -0.9
"""The prominence of stubs."""


class Stage(StrEnum):
    """What a document may still wait for once its text is searchable."""

    TAGS = "tags"
    LABELS = "labels"
    MEANING = "meaning"


class Document(NamedTuple):
    number: int
    id: str
    file: bytes
    member: str
    """JSON: the names that lead to it inside its file, or a record's own id."""
    record: bool
    trail: str
    """Its source's name, the folders below that, and its own name, joined by slashes."""
    title: str
    author: str
    format: str
    language: str
    day: int
    reason: str
    detail: str
    digest: str
    original: str
    sketch: bytes | None
    rule: int
    prominence: float = 0.0

    @property
    def members(self) -> tuple[str, ...]:
        return tuple(json.loads(self.member))

    @property
    def path(self) -> str:
        """For people to read: a member follows its file after `!/`."""
        inside = () if self.record or self.member == "[]" else self.members
        return "!/".join((shown_path(self.file), *inside))

    @property
    def name(self) -> str:
        return "" if self.record else self.trail.rpartition("/")[2]

    @property
    def date(self) -> datetime.date | None:
        return None if self.day == NO_DAY else datetime.date.fromordinal(self.day)

    @property
    def problem(self) -> Problem | None:
        return Problem(Reason(self.reason), self.detail) if self.reason else None


def shown_path(path: bytes) -> str:
    return path.decode(errors="replace")
