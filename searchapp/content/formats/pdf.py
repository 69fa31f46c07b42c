"""PDF, with its comments, form values, links and attachments."""

import ctypes
import re
from collections.abc import Callable
from contextlib import closing
from typing import Any

import pypdfium2
from pypdfium2 import raw

from searchapp.content import ocr
from searchapp.content.dates import parse_date
from searchapp.content.draft import Draft, encrypted
from searchapp.content.layout import Line, Paragraph, join_lines, write_pages
from searchapp.records import Problem, Reason

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_DATE = re.compile(r"(\d{4})(\d\d)(\d\d)")
_LONGEST_STAMP = 100
"""A scan may carry this many characters of real text: a page number, a fax header."""
_SCAN_COVER = 0.5
_STROKES_OF_OUTLINED_TEXT = 200
_OCR_SCALE = 300 / 72
_MOST_PIXELS_A_SIDE = 6000


def read(data: bytes, draft: Draft) -> None:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise encrypted() from error
        raise
    with closing(document):
        document.init_forms()
        written = _DATE.search(_property(document, b"ModDate") + _property(document, b"CreationDate"))
        date = written and parse_date("-".join(written.groups()))
        draft.describe(_property(document, b"Title"), _property(document, b"Author"), date)
        pages = [_read_page(document, index, draft) for index in range(len(document))]
        write_pages(pages, draft, {_string(raw.FPDFBookmark_GetTitle, mark) for mark in document.get_toc()})
        for attachment in map(document.get_attachment, range(document.count_attachments())):
            draft.attach(attachment.get_name(), bytes(attachment.get_data()))


def _read_page(document: pypdfium2.PdfDocument, index: int, draft: Draft) -> list[Paragraph]:
    try:
        with closing(document[index]) as page:
            paragraphs = join_lines(_lines(page.get_textpage()))
            typed = [paragraph.text for paragraph in paragraphs]
            if _is_scan(page, sum(map(len, typed))):
                scale = min(_OCR_SCALE, _MOST_PIXELS_A_SIDE / max(page.get_size()))
                seen = ocr.recognise(lambda: page.render(scale, grayscale=True).to_pil(), draft)
                paragraphs += [paragraph for paragraph in seen if paragraph.text not in typed]
            return paragraphs + _annotations(document, page, draft)
    except pypdfium2.PdfiumError:
        draft.content.problem = Problem(Reason.DAMAGED, f"Page {index + 1} cannot be read. Restore the file.")
        return []


def _lines(page: pypdfium2.PdfTextPage) -> list[Line]:
    def box(offset: int) -> raw.FS_RECTF:
        found = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(page, raw.FPDFText_GetCharIndexFromTextIndex(page, offset), found)
        return found

    lines = []
    for line in _LINE.finditer(page.get_text_range()):
        first, last = box(line.start()), box(line.end() - 1)
        size = min(first.top - first.bottom, last.top - last.bottom)
        lines.append(Line(line[0].replace("\x02", "\ufffe"), size, first.bottom, last.bottom))
    return lines


def _is_scan(page: pypdfium2.PdfPage, characters: int) -> bool:
    if characters > _LONGEST_STAMP:
        return False
    objects = list(page.get_objects())
    pictures = [item.get_bounds() for item in objects if item.type == raw.FPDF_PAGEOBJ_IMAGE]
    if not characters:
        return bool(pictures) or len(objects) > _STROKES_OF_OUTLINED_TEXT
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    return bool(covered > _SCAN_COVER * page.get_width() * page.get_height())


def _annotations(document: pypdfium2.PdfDocument, page: pypdfium2.PdfPage, draft: Draft) -> list[Paragraph]:
    texts = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_LINK:
            action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
            draft.link(_buffer(ctypes.c_char, raw.FPDFAction_GetURIPath, document, action).decode(errors="replace"))
            draft.link(_buffer(ctypes.c_char, raw.FPDFAction_GetFilePath, action).decode(errors="replace"))
        elif kind == raw.FPDF_ANNOT_WIDGET and document.formenv:
            texts.append(_form_value(document.formenv, annotation))
        elif kind != raw.FPDF_ANNOT_POPUP:
            texts.append(_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
        raw.FPDFPage_CloseAnnot(annotation)
    return [Paragraph(text) for text in texts if text]


def _form_value(form: object, field: object) -> str:
    options = range(raw.FPDFAnnot_GetOptionCount(form, field))
    if chosen := [option for option in options if raw.FPDFAnnot_IsOptionSelected(form, field, option)]:
        return ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, field, option) for option in chosen)
    is_typed = raw.FPDFAnnot_GetFormFieldType(form, field) in (
        raw.FPDF_FORMFIELD_TEXTFIELD,
        raw.FPDF_FORMFIELD_COMBOBOX,
    )
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, field) if is_typed else ""


def _property(document: pypdfium2.PdfDocument, name: bytes) -> str:
    return _string(raw.FPDF_GetMetaText, document, name)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    return _buffer(ctypes.c_ushort, getter, *arguments).decode("utf-16-le", "replace").rstrip("\0")


def _buffer(unit: Any, getter: Callable[..., int], *arguments: object) -> bytes:
    """PDFium's getters are called twice: for the size, and then for the value."""
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(unit)), size)
    return buffer.raw
