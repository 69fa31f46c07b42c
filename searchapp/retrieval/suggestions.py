"""As-you-type suggestions: the terms, names and categories that have a word starting as typed."""

import threading
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from searchapp.analysis import words
from searchapp.records import Numbers, Tag
from searchapp.retrieval.view import View
from searchapp.storage.curation import Action
from searchapp.storage.generation import Generation
from searchapp.storage.lists import count_within, distinct

_KEY_STARTS = ("term:", "entity:", "category:", "concept:")
_NEVER_SUGGESTED = ("sensitive", "measures")
_KINDS = {"ORG": "organisation"}
_LONGEST_PREFIX = 200
_MOST_WORDS = 4
_WIDTH = 24  # bytes of a label that are sorted by; the rest is compared afterwards
_FIRST_BATCH = 16
_MOST_TRIED = 20_000


@dataclass(slots=True)
class Suggestion:
    label: str
    query: str
    """What to search for when it is chosen."""
    key: str
    kind: str
    """"term", "category", or an entity's type: "person", "organisation", "place"."""


def suggest(view: View, prefix: str, limit: int = 8) -> list[Suggestion]:
    """Completes as many of the last words as it can, and keeps those before them in the query."""
    chunks = prefix.encode(errors="replace").decode().split() if len(prefix) <= _LONGEST_PREFIX else []
    for start in range(max(0, len(chunks) - _MOST_WORDS), len(chunks)):
        typed = " ".join(words(" ".join(chunks[start:])))
        if typed and (tags := _completions(view, typed, limit)):
            return [_suggestion(tag, chunks[:start]) for tag in tags]
    return []


def _completions(view: View, typed: str, limit: int) -> list[Tag]:
    """Those in the most readable documents first."""
    table = view.taxonomy.table
    ids = distinct(np.append(_labels(view).starting(typed), _renamed(view)))[0]
    is_kept = table.frequency[ids] > 0
    for facet in _NEVER_SUGGESTED:
        is_kept &= table.facet[ids] != view.taxonomy.codes.get(facet, -1)
    ids = ids[is_kept]
    merit = table.frequency[ids] * (1 + table.score[ids])
    ids = ids[np.argsort(-merit)[:_MOST_TRIED]]

    found: list[tuple[float, Tag]] = []
    start, size = 0, max(_FIRST_BATCH, limit)
    while len(found) < limit and len(batch := ids[start : start + size]):
        unrestricted = view.reader.unrestricted
        counts = table.frequency[batch] if unrestricted else count_within(table.by_tag, batch, view.readable)
        count_of = dict(zip(batch.tolist(), counts.tolist(), strict=True))
        shown = view.nameable(batch[counts > 0]).tolist()
        for tag_id, tag in zip(shown, view.tags(shown), strict=True):
            if tag.key.startswith(_KEY_STARTS) and any(tail.startswith(typed) for tail in _tails(tag.label)):
                found.append((-count_of[tag_id] * (1 + tag.score), tag))
        start, size = start + size, 2 * size
    return [tag for _, tag in sorted(found)[:limit]]


def _renamed(view: View) -> Numbers:
    keys = (edit.subject for edit in view.taxonomy.edits if edit.action is Action.RENAME)
    return np.fromiter(filter(None, map(view.catalogue.tag_id, keys)), np.int32)


def _suggestion(tag: Tag, before: list[str]) -> Suggestion:
    plain = " ".join(tag.label.translate(str.maketrans('"“”„«»[]:', " " * 9)).split())
    if tag.key.startswith(("category:", "concept:")):
        kind, query = "category", f'category:"{plain}"'
    elif tag.type:
        kind, query = _KINDS.get(tag.type, tag.type.lower().replace("_", " ")), f"[{plain}: {tag.type}]"
    else:
        kind, query = "term", f'"{plain}"'
    return Suggestion(tag.label, " ".join([*before, query]), tag.key, kind)


def _tails(label: str) -> list[str]:
    """The label from each of its words on."""
    parts = words(label)
    return [" ".join(parts[start:]) for start in range(len(parts))]


class _Labels:
    """The tails of every label, sorted."""

    def __init__(self, view: View) -> None:
        wanted = " OR ".join(f"key GLOB '{start}*'" for start in _KEY_STARTS)
        labels = view.catalogue.sql.execute(f"SELECT id, label FROM tags WHERE {wanted}")
        pairs = ((tail.encode(), tag) for tag, label in labels for tail in _tails(label))
        rows = np.fromiter(pairs, np.dtype(f"S{_WIDTH},i4"))
        order = np.argsort(rows["f0"])
        self._tails, self._ids = rows["f0"][order], rows["f1"][order]

    def starting(self, typed: str) -> Numbers:
        start = typed.encode()[: _WIDTH - 1]
        first, last = self._tails.searchsorted(np.array([start, start + b"\xff"], self._tails.dtype))
        return self._ids[first:last]


_built: WeakKeyDictionary[Generation, _Labels] = WeakKeyDictionary()
_building = threading.Lock()


def _labels(view: View) -> _Labels:
    with _building:
        if view.generation not in _built:
            _built[view.generation] = _Labels(view)
        return _built[view.generation]
