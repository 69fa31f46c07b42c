"""As-you-type suggestions: the terms, names and categories that have a word starting as typed."""

from dataclasses import dataclass

import numpy as np

from searchapp.analysis import words
from searchapp.records import Tag
from searchapp.retrieval.labels import maybe_labelled, tails
from searchapp.retrieval.view import View
from searchapp.storage.lists import count_within

_NEVER_SUGGESTED = ("sensitive", "measures")
_KINDS = {"ORG": "organisation"}
_LONGEST_PREFIX = 200
_MOST_WORDS = 4
_FIRST_BATCH = 16
_MOST_TRIED = 20_000
_NO_SYNTAX = str.maketrans('"“”„«»[]:', " " * 9)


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
            return [_suggestion(view, tag_id, tag, chunks[:start]) for tag_id, tag in tags]
    return []


def _completions(view: View, typed: str, limit: int) -> list[tuple[int, Tag]]:
    """Those in the most readable documents first."""
    table = view.taxonomy.table
    ids = maybe_labelled(view, typed)
    is_kept = table.frequency[ids] > 0
    for facet in _NEVER_SUGGESTED:
        is_kept &= table.facet[ids] != view.taxonomy.codes.get(facet, -1)
    ids = ids[is_kept]
    merit = table.frequency[ids] * (1 + table.score[ids])
    ids = ids[np.argsort(-merit)[:_MOST_TRIED]]

    found: list[tuple[float, Tag, int]] = []
    start, size = 0, max(_FIRST_BATCH, limit)
    while len(found) < limit and len(batch := ids[start : start + size]):
        unrestricted = view.reader.unrestricted
        counts = table.frequency[batch] if unrestricted else count_within(table.by_tag, batch, view.readable)
        count_of = dict(zip(batch.tolist(), counts.tolist(), strict=True))
        shown = view.nameable(batch[counts > 0]).tolist()
        for tag_id, tag in zip(shown, view.tags(shown), strict=True):
            if any(tail.startswith(typed) for tail in tails(tag.label)):
                found.append((-count_of[tag_id] * (1 + tag.score), tag, tag_id))
        start, size = start + size, 2 * size
    return [(tag_id, tag) for _, tag, tag_id in sorted(found)[:limit]]


def _suggestion(view: View, tag_id: int, tag: Tag, before: list[str]) -> Suggestion:
    plain = _plain(tag.label)
    if tag.key.startswith(("category:", "concept:")):
        kind, query = "category", f'category:"{plain}"'
    elif tag.type:
        kind, query = _KINDS.get(tag.type, tag.type.lower().replace("_", " ")), f"[{plain}: {tag.type}]"
    else:
        # Documents have the term as it was found, whatever a curator has called it since.
        kind, query = "term", f'"{_plain(view.catalogue.tags([tag_id]).get(tag_id, tag).label)}"'
    return Suggestion(tag.label, " ".join([*before, query]), tag.key, kind)


def _plain(label: str) -> str:
    return " ".join(label.translate(_NO_SYNTAX).split())
