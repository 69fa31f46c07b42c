"""Finding terms, names and categories by how they are written: in their labels, or in documents."""

import threading
from collections.abc import Callable, Iterable, Iterator
from weakref import WeakKeyDictionary

import numpy as np

from searchapp.analysis import words
from searchapp.records import Mask, Numbers
from searchapp.retrieval.view import View
from searchapp.storage.catalogue import Mentions
from searchapp.storage.curation import Action
from searchapp.storage.generation import Generation
from searchapp.storage.lists import distinct

_KEY_STARTS = ("term:", "entity:", "category:", "concept:")
_WIDTH = 24  # bytes of a label that are sorted by


def maybe_labelled(view: View, typed: str) -> Numbers:
    """All tags with a tail that starts with these words, and perhaps others; the reader may not know of them all."""
    with _building:
        if view.generation not in _built:
            _built[view.generation] = _Tails(view)
    keys = [edit.subject for edit in view.taxonomy.edits if edit.action is Action.RENAME]
    renamed = filter(None, (view.catalogue.tag_id(key) for key in keys if key.startswith(_KEY_STARTS)))
    return distinct(np.append(_built[view.generation].starting(typed), np.fromiter(renamed, np.int32)))[0]


def tails(label: str) -> list[str]:
    """The label from each of its words on."""
    parts = words(label)
    return [" ".join(parts[start:]) for start in range(len(parts))]


def spellings(view: View, numbers: Iterable[int], chosen: Callable[[Mentions], Mask]) -> Iterator[tuple[int, str]]:
    """The tag and the text of some of the mentions in these documents, which the reader must be able to read."""
    merged = view.taxonomy.merged
    for number, mentions in view.catalogue.mentions(numbers).items():
        if rows := mentions[chosen(mentions)].tolist():
            [text] = view.catalogue.texts([number])
            yield from dict.fromkeys((merged.get(tag, tag), text.content[start:end]) for tag, start, end, _ in rows)


class _Tails:
    def __init__(self, view: View) -> None:
        wanted = " OR ".join(f"key GLOB '{start}*'" for start in _KEY_STARTS)
        labels = view.catalogue.sql.execute(f"SELECT id, label FROM tags WHERE {wanted}")
        pairs = ((tail.encode(), tag) for tag, label in labels for tail in tails(label))
        rows = np.fromiter(pairs, np.dtype(f"S{_WIDTH},i4"))
        order = np.argsort(rows["f0"])
        self._tails, self._ids = rows["f0"][order], rows["f1"][order]

    def starting(self, typed: str) -> Numbers:
        start = typed.encode()[: _WIDTH - 1]
        first, last = self._tails.searchsorted(np.array([start, start + b"\xff"], self._tails.dtype))
        return self._ids[first:last]


_built: WeakKeyDictionary[Generation, _Tails] = WeakKeyDictionary()
_building = threading.Lock()
