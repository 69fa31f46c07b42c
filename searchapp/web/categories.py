"""Categories as pages show them: those of one document, and the documents in doubt for one category."""

from dataclasses import dataclass

import numpy as np

from searchapp.errors import NotFoundError, SearchappError
from searchapp.records import Numbers
from searchapp.retrieval.facets.nodes import Node
from searchapp.retrieval.facets.tally import Tally
from searchapp.retrieval.hits import Reference
from searchapp.retrieval.view import View
from searchapp.storage.curation import Action
from searchapp.storage.documents import Document
from searchapp.tagging.categories.scheme import KEY_START

_OPENING = 260
_JUDGING = (Action.ACCEPT, Action.REJECT)


@dataclass(slots=True)
class Label:
    key: str
    label: str
    held: bool
    """The document has it; otherwise it only comes near."""
    score: float | None
    words: list[str]
    """Those that earned it."""
    verdict: str
    """"accept" or "reject", if a curator has judged."""


@dataclass
class Doubtful(Reference):
    score: float
    held: bool
    opening: str


def categories(view: View) -> list[Node]:
    """All that the reader may know of, by name."""
    ids = _known(view)
    counted = zip(view.tags(ids), Tally(view, view.readable).counts(ids).tolist(), strict=True)
    return sorted((Node(tag.key, tag.label, count) for tag, count in counted), key=lambda node: node.label.casefold())


def labels_of(view: View, document: Document) -> list[Label]:
    """Best first."""
    from searchapp.tagging.categories.review import explain

    if not len(ids := _known(view)):
        return []
    try:
        explained = {one.tag.key: one for one in explain(view.settings, view.catalogue, document.number)}
    except SearchappError:  # a broken scheme is reported by indexing; the labels that it gave still stand
        explained = {}
    verdicts = {e.subject: e.action for e in view.taxonomy.edits if e.action in _JUDGING and e.value == document.id}
    is_held = np.isin(ids, view.taxonomy.table.by_document.row(document.number)).tolist()
    labels = []
    for tag, held in zip(view.tags(ids), is_held, strict=True):
        one, verdict = explained.get(tag.key), verdicts.get(tag.key, "")
        if held or one or verdict:
            labels.append(
                Label(tag.key, tag.label, held, one and round(one.score, 3), one.words if one else [], verdict)
            )
    return sorted(labels, key=lambda label: (not label.held, -(label.score or 0)))


def doubtful(view: View, key: str, limit: int) -> list[Doubtful]:
    """The most uncertain first, without those already judged."""
    from searchapp.tagging.categories.review import most_uncertain

    if not (tag_id := view.catalogue.tag_id(key)) or tag_id not in _known(view):
        raise NotFoundError("There is no such category. Choose one from the list.")
    unjudged, holders = view.readable.copy(), view.having([tag_id])
    for edit in view.taxonomy.edits:
        if edit.action in _JUDGING and edit.subject == key and (judged := view.catalogue.document(edit.value)):
            unjudged[judged.number] = False
    scores = dict(most_uncertain(view.catalogue, key, unjudged, limit))
    return [
        Doubtful(
            *(one.id, one.title, one.path, one.trail, one.date),
            score=round(scores[one.number], 3),
            held=bool(holders[one.number]),
            opening=" ".join(view.catalogue.content(one).text[: 2 * _OPENING].split())[:_OPENING],
        )
        for one in view.catalogue.documents(scores)
    ]


def _known(view: View) -> Numbers:
    """A category without documents is known only to those who may read everything."""
    taxonomy = view.taxonomy
    tags = view.catalogue.tags_starting(KEY_START).keys() - taxonomy.hidden - taxonomy.merged.keys()
    ids = np.array(sorted(tags), np.int32)
    return ids if view.reader.unrestricted else ids[view.visible(ids)]
