"""A document's text laid out for reading: headings, tables, the query's words marked and its tags as links."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

from searchapp.retrieval.documents import DocumentView
from searchapp.retrieval.snippets import Highlighter
from searchapp.web.links import address

PART = 60_000
"""Characters on one page, more or less: a book comes in parts, and part n holds offset n * PART."""
_REACH = 5_000
_MOST_MARKS = 2_000
_LINK_GAP = 1_200  # characters before the same tag is a link again
_UNLINKED = ("measures", "contacts", "sensitive")
_BLOCK = re.compile(r"\S.*?(?=\n\n|\Z)", re.DOTALL)
_WRAPPED = re.compile(r"(?m)^(.{49,79}[^\s.:;!?])\n(?=[^\W\d])")  # a typewriter's line that ends in mid-sentence


class Block(NamedTuple):
    kind: str
    """"page", "heading", "paragraph" or "table"."""
    html: Markup


class Prose(NamedTuple):
    blocks: list[Block]
    part: int
    parts: int
    marks: int


class _Span(NamedTuple):
    start: int
    end: int
    opening: str


def lay_out(document: DocumentView, query: Highlighter, at: int) -> Prose:
    """The part that holds offset `at`, where the anchor `hit` is put."""
    text = document.text
    at = max(0, min(at, len(text) - 1))
    parts = max(1, -(-len(text) // PART))
    part = min(parts - 1, at // PART + (at >= _part_start(text, at // PART + 1)))
    start, end = _part_start(text, part), _part_start(text, part + 1)
    found = islice(query.marks(text, document.language, start, end), _MOST_MARKS)
    marks: list[_Span] = []
    for first, last, _ in found:
        is_next_word = marks and text[marks[-1].end : first] == " "
        marks.append(_Span(marks.pop().start if is_next_word else first, last, "<mark>"))
    flowing = text[:start] + _WRAPPED.sub(_unwrapped, text[start:end]) + text[end:]
    inline = _Inline(flowing, _links(document, start, end), marks, at)
    return Prose(list(_blocks(document, inline, start, end)), part, parts, len(marks))


def _unwrapped(line: re.Match[str]) -> str:
    """Of the same length, so that offsets hold. A row of columns keeps its end."""
    return line[0] if "   " in line[1].lstrip() else line[1] + " "


def _part_start(text: str, part: int) -> int:
    """At the end of a paragraph or a word, if one is near."""
    even = part * PART
    if not 0 < even < len(text):
        return min(even, len(text))
    return next((found for gap in ("\n\n", " ") if (found := text.rfind(gap, even - _REACH, even)) >= 0), even)


def _links(document: DocumentView, start: int, end: int) -> list[_Span]:
    mentions = sorted(
        (first, -last, tag.key, tag.type)
        for tag in document.tags
        if tag.facet not in _UNLINKED
        for first, last in tag.offsets
        if start <= first and last <= end
    )
    links: list[_Span] = []
    done, linked_at = start, dict[str, int]()
    for first, negated_last, key, entity_type in mentions:
        if first < done:
            continue
        done = -negated_last
        if first - linked_at.get(key, -_LINK_GAP) >= _LINK_GAP:
            linked_at[key] = first
            href = escape(address("/term", key=key))
            links.append(_Span(first, done, f'<a class="{"name" if entity_type else "term"}" href="{href}">'))
    return links


class _Inline:
    def __init__(self, text: str, links: list[_Span], marks: list[_Span], at: int) -> None:
        self._text, self._links, self._marks = text, links, marks
        self._anchor: int | None = at

    def html(self, start: int, end: int) -> str:
        """Call in the order of the text."""
        if self._anchor is not None and self._anchor < end:
            anchor_at, self._anchor = max(start, self._anchor), None
            before, after = self.html(start, anchor_at), self.html(anchor_at, end)
            return f'{before}<span id="hit"></span>{after}'
        html = ""
        for first, last, link in _runs(self._links, start, end):
            inner = "".join(
                f"{mark}{escape(self._text[a:b])}</mark>" if mark else escape(self._text[a:b])
                for a, b, mark in _runs(self._marks, first, last)
            )
            html += f"{link}{inner}</a>" if link else inner
        return html


def _runs(spans: list[_Span], start: int, end: int) -> Iterator[_Span]:
    """A stretch of text cut into what lies in these spans and what lies between them."""
    first, last = (
        bisect_right(spans, start, key=lambda span: span.end),
        bisect_left(spans, end, key=lambda span: span.start),
    )
    for span in spans[first:last] if start < end else ():
        if start < span.start:
            yield _Span(start, span.start, "")
        opening = span.opening if start <= span.start else span.opening.replace("<mark>", '<mark class="continued">')
        yield _Span(max(start, span.start), min(end, span.end), opening)
        start = span.end
    if start < end:
        yield _Span(start, end, "")


def _blocks(document: DocumentView, inline: _Inline, start: int, end: int) -> Iterator[Block]:
    sections = {section.start: section for section in document.sections}
    page, rows = 1, list[str]()
    for block in _BLOCK.finditer(document.text, start, end):
        words, section = block[0], sections.get(block.start())
        is_row = "\t" in words and "\n" not in words
        if rows and (section or not is_row):
            yield Block("table", Markup("".join(rows)))
            rows = []
        if section and section.page and section.page != page:
            page = section.page
            yield Block("page", Markup(page))
        if is_row:
            tabs = [block.start() - 1, *(block.start() + tab.start() for tab in re.finditer("\t", words)), block.end()]
            rows.append("<tr>" + "".join(f"<td>{inline.html(a + 1, b)}</td>" for a, b in pairwise(tabs)) + "</tr>")
        else:
            kind = "heading" if section and section.heading == words else "paragraph"
            yield Block(kind, Markup(inline.html(*block.span())))
    if rows:
        yield Block("table", Markup("".join(rows)))
