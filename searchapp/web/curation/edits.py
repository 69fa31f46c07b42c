"""Making, listing and undoing edits, each only of tags and documents that the curator may know of."""

from dataclasses import dataclass, replace
from functools import cached_property

from searchapp.analysis import words
from searchapp.errors import NotFoundError, QueryError
from searchapp.records import Tag
from searchapp.retrieval.matching import Matcher
from searchapp.retrieval.profiles import tag_named
from searchapp.retrieval.taxonomy import Taxonomy
from searchapp.retrieval.tree import Phrase
from searchapp.retrieval.view import View
from searchapp.settings import Settings
from searchapp.storage.curation import Action, Curation, Edit
from searchapp.storage.snapshots import Snapshot

_LONGEST_TEXT = 200
_EDITABLE = ("term:", "entity:", "element:", "category:", "concept:")
_OF_DOCUMENTS = (Action.ACCEPT, Action.REJECT, Action.PIN)
_OF_PHRASES = (Action.PIN, Action.SYNONYM)


@dataclass(slots=True)
class ShownEdit:
    id: int
    action: Action
    subject: str
    value: str
    author: str
    time: str
    subject_label: str
    value_label: str


def is_editable(view: View, tag_id: int) -> bool:
    """Folders, dates and fields are facts about the files."""
    return view.tags([tag_id])[0].key.startswith(_EDITABLE)


def entity_types(settings: Settings) -> list[str]:
    from searchapp.tagging.entities.scheme import load_scheme

    return load_scheme(settings).types


class Editor:
    def __init__(self, view: View) -> None:
        self._view = view
        self._curation = Curation(view.settings)

    def add(self, action: str, subject: str, value: str) -> Edit:
        """A tag may be given by its key or by any of its spellings."""
        if action not in tuple(Action):
            raise QueryError(f"action must be one of: {', '.join(Action)}.")
        return self._curation.add(
            Action(action), *self._checked(Action(action), subject, value), self._view.reader.name
        )

    def edits(self) -> list[ShownEdit]:
        """Newest first."""
        return list(filter(None, map(self._shown, reversed(self._view.taxonomy.edits))))

    def undo(self, edit_id: int) -> None:
        if not any(edit.id == edit_id and self._shown(edit) for edit in self._view.taxonomy.edits):
            raise NotFoundError(f"There is no edit {edit_id}; it may be undone already.")
        self._curation.undo(edit_id)

    def _checked(self, action: Action, subject: str, value: str) -> tuple[str, str]:
        view = self._view
        if action is Action.PIN:
            return checked_text(subject, "query"), view.document(value).id
        if action is Action.SYNONYM:
            if words(checked_text(subject, "phrase")) == words(checked_text(value, "synonym")):
                raise QueryError("The two phrases have the same words. Give another way to say it.")
            return checked_text(subject, "phrase"), checked_text(value, "synonym")
        tag_id, tag = self._editable(subject)
        match action:
            case Action.RENAME:
                return tag.key, checked_text(value, "name")
            case Action.RETYPE:
                return tag.key, self._entity_type(tag, value)
            case Action.ACCEPT | Action.REJECT:
                return tag.key, view.document(value).id
            case Action.MERGE | Action.MOVE if value.strip() or action is Action.MERGE:
                other_id, other = self._editable(value)
                if other_id == tag_id:
                    raise QueryError(f"That is “{tag.label}” itself. Choose another.")
                if action is Action.MOVE and tag_id in view.taxonomy.table.ancestors(other_id):
                    raise QueryError(f"“{other.label}” stands under “{tag.label}”. Move it out first.")
                return tag.key, other.key
        return tag.key, ""

    def _editable(self, name: str) -> tuple[int, Tag]:
        view = self._view
        # A category may have no document yet, and then there is nobody to keep it from but a restricted reader.
        empty = view.reader.unrestricted and name.startswith("category:") and view.catalogue.tag_id(name)
        tag_id = view.tag_id(name) or empty or tag_named(view, checked_text(name, "term"))
        if not is_editable(view, tag_id):
            raise QueryError("Folders, dates and fields come from the files. Choose a term, a name or a category.")
        return tag_id, view.tags([tag_id])[0]

    def _entity_type(self, tag: Tag, name: str) -> str:
        types = entity_types(self._view.settings)
        if not tag.key.startswith(("entity:", "term:")):
            raise QueryError(f"“{tag.label}” is no name or term, so it takes no type.")
        if name.upper() not in types:
            raise QueryError(f"The type must be one of: {', '.join(types)}.")
        return name.upper()

    def _shown(self, edit: Edit) -> ShownEdit | None:
        subject = edit.subject if edit.action in _OF_PHRASES else self._tag_label(edit.subject)
        value: str | None = edit.value
        if edit.action in _OF_DOCUMENTS:
            value = self._title(edit.value)
        elif edit.action in (Action.MERGE, Action.MOVE) and edit.value:
            value = self._tag_label(edit.value)
        elif edit.action is Action.SYNONYM and not self._may_see_synonym(edit):
            return None
        return None if subject is None or value is None else ShownEdit(*edit, subject, value)

    def _tag_label(self, key: str) -> str | None:
        """As indexed. A tag that is hidden or merged can still be known from the documents."""
        tag_id = self._view.catalogue.tag_id(key)
        if tag_id and (
            self._view.reader.unrestricted or tag_id in (self._unedited.tag_id(key), self._view.tag_id(key))
        ):
            return self._unedited.tags([tag_id])[0].label
        return key if self._view.reader.unrestricted else None

    def _title(self, document_id: str) -> str | None:
        try:
            return self._view.document(document_id).title or document_id
        except NotFoundError:
            return document_id if self._view.reader.unrestricted else None

    def _may_see_synonym(self, edit: Edit) -> bool:
        """Another curator may have taken a phrase from a restricted document."""
        reader, phrases = self._view.reader, (edit.subject, edit.value)
        if reader.unrestricted or edit.author == reader.name:
            return True
        return all(Matcher(self._unedited).mask(Phrase(phrase, quoted=True)).any() for phrase in phrases)

    @cached_property
    def _unedited(self) -> View:
        view = self._view
        return replace(view, taxonomy=Taxonomy(Snapshot(view.catalogue, view.generation), [], {}, view.settings))


def checked_text(typed: str, what: str) -> str:
    text = " ".join(typed.split())
    if not words(text) or len(text) > _LONGEST_TEXT:
        raise QueryError(f"Give a {what} with a letter or a digit, of at most {_LONGEST_TEXT} characters.")
    return text
