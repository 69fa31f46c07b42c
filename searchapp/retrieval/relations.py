"""How tags relate, as far as the documents that a reader may read bear it out."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from searchapp.records import Numbers
from searchapp.retrieval.facets.nodes import Evidence
from searchapp.retrieval.view import View
from searchapp.storage.lists import count_within, distinct

WINDOW = 300
"""Characters on either side: about fifty words."""
_MOST_DOCUMENTS = 300
_FIRST_STEPS = 5
_SECOND_STEP_WEIGHT = 0.7
_NOT_SUBJECTS = ("measures", "contacts", "sensitive")


class Stated(NamedTuple):
    subject: int
    relation: str
    object: int
    number: int
    start: int
    end: int


class Neighbour(NamedTuple):
    tag: int
    weight: float
    via: int | None = None
    """For a neighbour of a neighbour, the tag between."""


def stated(view: View, tags: list[int]) -> list[Stated]:
    """The syntagmatic relations with one of these tags at either end."""
    merged, wanted = view.taxonomy.merged, set(tags)
    rows = view.catalogue.statements([*tags, *(old for old, new in merged.items() if new in wanted)])
    found = [
        Stated(merged.get(subject, subject), relation, merged.get(broader, broader), number, start, end)
        for subject, relation, broader, number, start, end in rows
        if view.readable[number]
    ]
    ends = np.array(sorted({tag for one in found for tag in (one.subject, one.object)}), np.int32)
    known = set(ends[view.visible(ends)].tolist())
    return [one for one in found if one.subject in known and one.object in known and one.subject != one.object]


def evidence(view: View, statement: Stated) -> Evidence:
    [text], [document] = view.catalogue.texts([statement.number]), view.catalogue.documents([statement.number])
    return Evidence(" ".join(text.content[statement.start : statement.end].split()), document.id, document.title)


def holders(view: View, tag: int, most: int) -> Numbers:
    """Readable documents with a tag: all, or so many spread evenly."""
    found = view.taxonomy.table.by_tag.row(tag)
    found = found[view.readable[found]]
    return found if len(found) <= most else found[np.arange(most) * len(found) // most]


def same_tags(view: View, tag: int) -> list[int]:
    return [tag, *(old for old, new in view.taxonomy.merged.items() if new == tag)]


def neighbours(view: View, tag: int, most: int) -> list[Neighbour]:
    """The contextual relation: tags that stand within a window of this one, by normalised PMI over documents."""
    documents, own = holders(view, tag, _MOST_DOCUMENTS), same_tags(view, tag)
    near = [np.zeros(0, np.int32)]
    for mentions in view.catalogue.mentions(documents).values():
        is_own = (mentions[:, :1] == own).any(axis=1)
        places, starts = np.sort(mentions[is_own, 1]), mentions[:, 1]
        is_near = places.searchsorted(starts + WINDOW, "right") > places.searchsorted(starts - WINDOW)
        near.append(distinct(mentions[is_near & ~is_own, 0])[0])
    tags, together = distinct(np.concatenate(near))

    table = view.taxonomy.table
    dull = [view.taxonomy.codes[facet] for facet in _NOT_SUBJECTS if facet in view.taxonomy.codes]
    is_kept = (together >= min(2, len(documents))) & ~np.isin(table.facet[tags], dull) & (table.frequency[tags] > 0)
    tags, together = tags[is_kept], together[is_kept]
    corpus = np.count_nonzero(view.readable) + 1
    mine, *theirs = count_within(table.by_tag, np.append(tag, tags), view.readable) / corpus
    both = np.minimum(together * mine / max(1, len(documents)), theirs)
    npmi = np.log(both / (mine * np.array(theirs))) / -np.log(both)
    weights = npmi * together / (together + 1)  # PMI flatters what was seen once or twice
    weight_of = dict(zip(tags.tolist(), weights.tolist(), strict=True))
    best = view.nameable(tags[np.argsort(-weights, kind="stable")[: 2 * most]])[:most]
    return [Neighbour(other, weight_of[other]) for other in best.tolist() if weight_of[other] > 0]


def wider_neighbours(view: View, tag: int, most: int) -> list[Neighbour]:
    """The neighbours, and then up to half as many neighbours of the nearest ones."""
    first = neighbours(view, tag, most)
    known = {tag, *(one.tag for one in first)}
    weights: Counter[int] = Counter()
    via: dict[int, int] = {}
    for step in first[:_FIRST_STEPS]:
        for other in neighbours(view, step.tag, most):
            if other.tag not in known:
                weights[other.tag] += step.weight * other.weight * _SECOND_STEP_WEIGHT / _FIRST_STEPS  # type: ignore[assignment]
                via.setdefault(other.tag, step.tag)
    return first + [Neighbour(other, weight, via[other]) for other, weight in weights.most_common(most // 2)]
