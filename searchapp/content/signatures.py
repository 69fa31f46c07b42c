"""What a file really is. Programs save RTF as .doc and HTML as .xls, and people rename files or drop extensions."""

import io
import re
from zipfile import ZipFile

ZIP = b"PK\x03\x04"
_COMPOUND = b"\xd0\xcf\x11\xe0"
_SIGNATURES = {
    "pdf": rb"%PDF-",
    "rtf": rb"\{\\rtf",
    "html": rb"(?is)(\xef\xbb\xbf)?\s*(<\?xml.*?)?<(!doctype html|html|head|meta|table|workbook)",
    "mbox": rb"From \S+ .*\d\d:\d\d",
    "eml": rb"(?i)(return-path|received|delivered-to|mime-version|message-id): ",
    "png": rb"\x89PNG",
    "jpg": rb"\xff\xd8\xff",
    "tif": rb"II\*\0|MM\0\*",
}
_PARTS = {
    "word/": "docx",
    "ppt/": "pptx",
    "xl/": "xlsx",
    "worddocument": "doc",
    "powerpoint document": "ppt",
    "workbook": "xls",
    "book": "xls",
    "__properties_version1.0": "msg",
    "encryptedpackage": "docx",
}
_MIME_TYPES = {b"text": "odt", b"spreadsheet": "ods", b"presentation": "odp", b"epub+zip": "epub"}
_OFTEN_WRONG = frozenset(["doc", "docx", "xls", "xlsx", "ppt", "pptx", "rtf", "pdf", "odt", "msg"])
_HEAD = 1024


def true_extension(data: bytes, extension: str) -> str:
    if extension and extension not in _OFTEN_WRONG:
        return extension
    head = data[:_HEAD]
    if head.startswith((ZIP, _COMPOUND)):
        return kind_inside(data) or extension
    if signed := next((kind for kind, signature in _SIGNATURES.items() if re.match(signature, head)), None):
        return signed
    is_text = b"\0" not in head or head.startswith((b"\xff\xfe", b"\xfe\xff"))
    return {"": "txt", "doc": "txt", "xls": "csv"}.get(extension, extension) if is_text else extension


def kind_inside(data: bytes) -> str:
    """The kind of document in a zip archive or a compound file, if any."""
    parts: set[str] = set()
    if data.startswith(_COMPOUND):
        from olefile import OleFileIO

        parts = {entry.name.lower() for entry in OleFileIO(io.BytesIO(data)).root.kids}
    elif data.startswith(ZIP):
        archive = ZipFile(io.BytesIO(data))
        parts = {"".join(name.lower().partition("/")[:2]) for name in archive.namelist()}
        if "mimetype" in parts:
            return _MIME_TYPES.get(re.split(rb"[./]", archive.open("mimetype").read(_HEAD))[-1].strip(), "")
    return next((kind for part, kind in _PARTS.items() if part in parts), "")
