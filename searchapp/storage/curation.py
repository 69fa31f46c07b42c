"""Curators' edits. They name tag keys and document ids, so no reindex touches them, and they apply at query time."""

import datetime
from enum import StrEnum
from typing import NamedTuple

from searchapp.errors import NotFoundError
from searchapp.settings import Settings
from searchapp.storage.kept import KeptFile


class Action(StrEnum):
    """Each says what an edit's subject and value are."""

    RENAME = "rename"  # tag key, label
    MERGE = "merge"  # tag key, key of the tag that absorbs it
    HIDE = "hide"  # tag key
    MOVE = "move"  # tag key, key of its new parent or nothing
    RETYPE = "retype"  # tag key, entity type
    ACCEPT = "accept"  # tag key, document id
    REJECT = "reject"  # tag key, document id
    PIN = "pin"  # query, document id
    SYNONYM = "synonym"  # phrase, phrase


class Edit(NamedTuple):
    id: int
    action: Action
    subject: str
    value: str
    author: str
    time: str


class Curation:
    def __init__(self, settings: Settings) -> None:
        self.file = KeptFile(settings.data / "curation.json", version=1)

    def edits(self) -> list[Edit]:
        """Oldest first; of two that disagree, the later holds."""
        return [Edit(**edit | {"action": Action(edit["action"])}) for edit in self.file.read().get("edits", [])]

    def verdicts(self) -> dict[tuple[str, str], bool]:
        """Whether each judged (tag key, document id) was accepted."""
        judged = (edit for edit in self.edits() if edit.action in (Action.ACCEPT, Action.REJECT))
        return {(edit.subject, edit.value): edit.action is Action.ACCEPT for edit in judged}

    def add(self, action: Action, subject: str, value: str = "", author: str = "") -> Edit:
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
        with self.file.editing() as stored:
            stored["last_id"] = stored.get("last_id", 0) + 1
            edit = Edit(stored["last_id"], action, subject, value, author, now)
            stored.setdefault("edits", []).append(edit._asdict())
        return edit

    def undo(self, edit_id: int) -> None:
        with self.file.editing() as stored:
            others = [edit for edit in stored.get("edits", []) if edit["id"] != edit_id]
            if len(others) == len(stored.get("edits", [])):
                raise NotFoundError(f"There is no edit {edit_id}; it may be undone already.")
            stored["edits"] = others
