"""From a result set to a page of hits: order, folded copies, versions and snippets."""

import datetime
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from searchapp.records import Mask
from searchapp.retrieval.ranking import ResultSet
from searchapp.retrieval.request import Request
from searchapp.retrieval.snippets import Highlighter
from searchapp.retrieval.versions import Versions, newest_first
from searchapp.retrieval.view import View
from searchapp.storage.catalogue import Body
from searchapp.storage.documents import Document
from searchapp.storage.engines.protocol import Ranked
from searchapp.storage.generation import NO_GROUP

_MOST_OTHERS = 50


@dataclass
class Reference:
    id: str
    title: str
    path: str
    trail: str
    date: datetime.date | None

    @classmethod
    def to(cls, document: Document) -> "Reference":
        return cls(document.id, document.title, document.path, document.trail, document.date)


@dataclass
class Hit(Reference):
    name: str
    format: str
    author: str
    problem: str
    score: float
    related: bool
    linked_by: list[str]
    pinned: bool
    snippet: str
    highlights: list[tuple[int, int]]
    """Offsets in the snippet, in code points."""
    title_highlights: list[tuple[int, int]]
    start: int
    """Where the snippet starts in the document's text."""
    heading: str
    page: int | None
    copies: list[Reference]
    """The other readable places of the very same file."""
    versions: list[Reference]
    """Readable near-copies, newest first."""


class Scored(NamedTuple):
    number: int
    score: float


def page_of_hits(view: View, request: Request, results: ResultSet, selected: Mask) -> list[Hit]:
    page = ordered(view, request, results, selected, request.offset + request.limit)[request.offset :]
    highlighter = Highlighter(results.sought)
    numbers = [one.number for one in page]
    found = zip(view.catalogue.documents(numbers), view.catalogue.bodies(numbers), page, strict=True)
    return [_hit(view, results, highlighter, document, body, scored.score) for document, body, scored in found]


def ordered(view: View, request: Request, results: ResultSet, selected: Mask, limit: int) -> list[Scored]:
    """The first hits. A longer list always starts with a shorter one, so pages neither repeat nor skip."""
    by_relevance = request.sort == "relevance" and results.rank
    leading = [number for number in results.leading if selected[number]] if request.sort == "relevance" else []
    versions = Versions(view, results, selected) if by_relevance else None
    fetch = limit
    while True:
        ranked = (
            results.rank(selected, fetch) if by_relevance and results.rank else _sorted(view, request, selected, fetch)
        )
        scored = list(map(Scored, ranked.numbers.tolist(), ranked.scores.tolist()))
        best = scored[0].score if scored else 0.0
        first, later = _spread(view, leading, best, scored, versions)
        if len(first) >= limit or len(scored) < fetch:
            return (first + later)[:limit]
        fetch *= 4


def others(view: View, document: Document) -> tuple[list[Reference], list[Reference]]:
    """A document's readable copies, and its near-copies."""
    columns, number = view.generation.columns, document.number
    if columns.copies[number] == NO_GROUP and columns.versions[number] == NO_GROUP:
        return [], []
    same, alike = ((group == group[number]) & (group != NO_GROUP) for group in (columns.copies, columns.versions))
    copies = [other for other in np.flatnonzero(same & view.readable).tolist() if other != number]
    versions = [other for other in newest_first(view, alike & ~same & view.readable) if other != number]
    return _references(view, copies), _references(view, versions)


def _references(view: View, numbers: list[int]) -> list[Reference]:
    return list(map(Reference.to, view.catalogue.documents(numbers[:_MOST_OTHERS])))


def _sorted(view: View, request: Request, selected: Mask, limit: int) -> Ranked:
    columns, numbers = view.generation.columns, np.flatnonzero(selected)
    key = columns.title_order[numbers].astype(np.int64)
    if request.sort != "title":
        key -= columns.day[numbers].astype(np.int64) << 32
    first = np.argpartition(key, limit)[:limit] if limit < len(key) else np.arange(len(key))
    return Ranked(numbers[first[np.argsort(key[first])]].astype(np.int32), np.zeros(len(first)))


def _spread(
    view: View, leading: list[int], best: float, scored: list[Scored], versions: Versions | None
) -> tuple[list[Scored], list[Scored]]:
    """Fold copies. Of near-copies, the newest takes the place of the best, and the rest wait until the end."""
    columns = view.generation.columns
    first: list[Scored] = []
    later: list[Scored] = []
    seen_copies: set[int] = set()
    seen_versions: set[int] = set()

    def place(hit: Scored, among: list[Scored]) -> None:
        copies = int(columns.copies[hit.number])
        if (identity := hit.number if copies == NO_GROUP else copies) not in seen_copies:
            seen_copies.add(identity)
            among.append(hit)

    for number in leading:
        place(Scored(number, best), first)
        seen_versions.add(int(columns.versions[number]))
    for hit in scored:
        version = int(columns.versions[hit.number])
        if versions is None or version == NO_GROUP:
            place(hit, first)
            continue
        if version not in seen_versions:
            seen_versions.add(version)
            place(Scored(versions.in_place_of(hit.number), hit.score), first)
        place(hit, later)
    return first, later


def _hit(view: View, results: ResultSet, highlighter: Highlighter, document: Document, body: Body, score: float) -> Hit:
    number = document.number
    snippet = highlighter.snippet(body.text, document.language, results.passage(number))
    section = body.section_at(snippet.focus)
    copies, versions = others(view, document)
    return Hit(
        id=document.id,
        title=document.title,
        path=document.path,
        trail=document.trail,
        date=document.date,
        name=document.name,
        format=document.format,
        author=document.author,
        problem=document.reason,
        score=round(score, 4),
        related=results.is_related(number),
        linked_by=results.linked_by(number),
        pinned=number in results.pinned,
        snippet=snippet.text,
        highlights=snippet.highlights,
        title_highlights=[mark[:2] for mark in highlighter.marks(document.title, document.language)],
        start=snippet.start,
        heading=section.heading,
        page=section.page,
        copies=copies,
        versions=versions,
    )
