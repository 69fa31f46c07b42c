"""Word, PowerPoint and Excel, old and new."""

import re
from collections import deque
from collections.abc import Iterator
from html import unescape
from typing import Any, cast

import orjson
from office_oxide import Document, OfficeOxideError

from searchapp.content.dates import parse_date
from searchapp.content.draft import Draft, encrypted
from searchapp.content.formats.archive import Package
from searchapp.content.signatures import ZIP, kind_inside
from searchapp.records import Problem, Reason

Element = dict[str, Any]
"""A node of office-oxide's intermediate representation."""

_WORD_BODY = "word/document.xml"
_OPENING = 50_000
_TITLE_PARAGRAPH = re.compile(r'(?s)<w:pStyle w:val="(?:Title|Titre|Titel|Titolo|Ttulo)"(.*?)</w:p>')
_RUN_TEXT = re.compile(r"<w:t(?: [^<>]*)?>([^<]+)|<w:br\b")
_MARGINS = ("header", "footer", "first_page_header", "first_page_footer", "even_page_header", "even_page_footer")


def read(data: bytes, draft: Draft) -> None:
    styled_title = _styled_title(Package(data, draft)) if data.startswith(ZIP) else ""
    if not (kind := kind_inside(data)):
        raise ValueError("not an Office file")
    try:
        document = Document.from_bytes(data, cast(Any, kind))
    except OfficeOxideError as error:
        if "encrypted" in str(error):
            raise encrypted() from error
        raise
    tree = orjson.loads(document.to_ir_json())
    meta, sections = tree["metadata"], tree["sections"]
    names = [section.get("title") or "" for section in sections]
    # Where a file has no title, the library gives the name of a sheet, or any heading.
    title = "" if meta.get("title") in names else meta.get("title")
    draft.describe(title, meta.get("author"), parse_date(meta.get("modified") or meta.get("created")))
    draft.describe(styled_title)
    draft.field("keywords", meta.get("keywords") or [])
    for target in _links(sections):
        draft.link(target)
    if kind.startswith("xls"):
        _write_sheets(document.plain_text(), deque(names), draft)
    elif kind.startswith("ppt"):
        _write_slides(sections, draft)
    else:
        _write_sections(sections, draft)
    if meta.get("text_truncated"):
        draft.content.problem = Problem(Reason.DAMAGED, "Only part of its text was read. Open it and save it again.")


def _styled_title(package: Package) -> str:
    """The paragraph in Word's Title style, which the library takes for an ordinary one."""
    opening = package.part(_WORD_BODY)[:_OPENING] if _WORD_BODY in package.names else b""
    found = _TITLE_PARAGRAPH.search(opening.decode(errors="replace"))
    return unescape("".join(text or " " for text in _RUN_TEXT.findall(found[1]))) if found else ""


def _write_sheets(text: str, names: deque[str], draft: Draft) -> None:
    """From the plain text, since the tree stops at 10,000 rows a sheet."""
    previous = ""
    for line in text.split("\n"):
        if not previous and names and line == names[0]:
            draft.sheet(names.popleft())
        else:
            draft.row(line.split("\t"))
        previous = line


def _write_slides(slides: list[Element], draft: Draft) -> None:
    for number, slide in enumerate(slides, 1):
        draft.page(number)
        draft.section()
        _write(slide["elements"] + (slide.get("speaker_notes") or []) + _margins([slide]), draft)


def _write_sections(sections: list[Element], draft: Draft) -> None:
    for section in sections:
        _write(section["elements"], draft)
    draft.section()
    _write(_margins(sections), draft)


def _margins(sections: list[Element]) -> list[Element]:
    """Headers and footers, each once."""
    margins = (section[name] for section in sections for name in _MARGINS if section.get(name))
    return list({_text(margin): margin for margin in margins}.values())


def _write(elements: list[Element], draft: Draft) -> None:
    for element in elements:
        kind = element.get("type")
        if kind == "heading":
            draft.heading(_text(element))
        elif kind in ("paragraph", "code_block"):
            draft.paragraphs(_text(element))
        elif "cells" in element:
            draft.row(map(_text, element["cells"]))
        else:
            if kind in ("footnote", "endnote"):
                draft.section()
            _write(_children(element), draft)


def _text(element: Element) -> str:
    kind = element.get("type")
    if kind == "line_break":
        return "\n"
    if isinstance(text := element.get("text", element.get("content")), str):
        return text
    return ("" if kind in ("paragraph", "heading") else " ").join(map(_text, _children(element)))


def _children(element: Element) -> list[Element]:
    values = (value if isinstance(value, list) else [value] for value in element.values())
    return [child for value in values for child in value if isinstance(child, dict)]


def _links(elements: list[Element]) -> Iterator[str]:
    for element in elements:
        if isinstance(target := element.get("hyperlink"), str):
            yield target
        yield from _links(_children(element))
