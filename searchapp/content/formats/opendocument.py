"""OpenDocument texts, spreadsheets and presentations."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from searchapp.content.dates import parse_date
from searchapp.content.draft import Draft, encrypted
from searchapp.content.formats.archive import Package

_ASIDES = frozenset(["note-body", "annotation", "frame", "custom-shape", "p"])
"""Text that is anchored inside a paragraph without being part of it."""
_UNSEEN = frozenset(["tracked-changes", "note-citation", "binary-data", "page-number", "page-count", "sheet-name"])
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
_MARGINS = ("header", "footer", "header-first", "footer-first", "header-left", "footer-left")


def read(data: bytes, draft: Draft) -> None:
    package = Package(data, draft)
    if b"encryption-data" in package.part("META-INF/manifest.xml"):
        raise encrypted()
    if "meta.xml" in package.names:
        meta = {_tag(element): element.text for element in fromstring(package.part("meta.xml")).iter()}
        date = parse_date(meta.get("date") or meta.get("creation-date"))
        draft.describe(meta.get("title"), meta.get("initial-creator") or meta.get("creator"), date)
    for body in fromstring(package.part("content.xml")).iterfind("{*}body/*"):
        for link in body.iterfind(".//{*}a"):
            # A relative link starts inside the file, as if that were a folder.
            draft.link(_attribute(link, "href").removeprefix("../"))
        slides = 0
        for element in body:
            if _tag(element) == "page":
                draft.page(slides := slides + 1)
                draft.section()
            elif _tag(body) == "spreadsheet" and _tag(element) == "table":
                draft.sheet(_attribute(element, "name"))
            _write(element, draft)
    draft.page(None)
    draft.section()
    if "styles.xml" in package.names:
        for margin in fromstring(package.part("styles.xml")).iterfind(".//{*}master-page/*"):
            if _tag(margin) in _MARGINS and _attribute(margin, "display") != "false":
                _write(margin, draft)


def _write(element: Element, draft: Draft) -> None:
    tag = _tag(element)
    if tag in _UNSEEN:
        return
    asides: list[Element] = []
    if tag == "h" or _attribute(element, "class") == "title" or _attribute(element, "style-name") == "Title":
        draft.heading(" ".join(_text(line, asides) for line in _paragraphs(element, asides)))
    elif tag == "p":
        draft.paragraph(_text(element, asides))
    elif tag == "table-row":
        draft.row([" ".join(_text(line, asides) for line in _paragraphs(cell, asides)) for cell in element])
    else:
        asides = list(element)
    for inner in asides:
        _write(inner, draft)


def _paragraphs(element: Element, asides: list[Element]) -> Iterator[Element]:
    if _tag(element) in ("p", "h"):
        yield element
    elif _tag(element) == "annotation":
        asides.append(element)
    else:
        for child in element:
            yield from _paragraphs(child, asides)


def _text(element: Element, asides: list[Element]) -> str:
    pieces = [element.text or ""]
    for child in element:
        tag = _tag(child)
        if tag in _ASIDES:
            asides.append(child)
        elif tag not in _UNSEEN:
            pieces.append(_SPACES.get(tag) or _text(child, asides))
        pieces.append(child.tail or "")
    return "".join(pieces)


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")
