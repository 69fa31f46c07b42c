"""E-mail in the Internet's format."""

import email
import email.policy
import mimetypes
from contextlib import suppress
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime
from typing import cast

from searchapp.content.dates import parse_date
from searchapp.content.draft import Draft, encrypted
from searchapp.content.formats import html
from searchapp.content.text import clean, decode, one_line, text_of

_LARGEST_DECORATION = 40_000
"""Bytes. Smaller pictures inside a message are logos and signatures; larger ones may be screenshots."""
_SIGNATURES = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature")
_UNSTRUCTURED = HeaderRegistry(use_default_map=False)


def read(data: bytes, draft: Draft) -> None:
    if (message := parse(data)).keys():
        write(message, draft)
    else:
        draft.paragraphs(text_of(data))


def parse(data: bytes) -> Message:
    # The older policy, since the newer one raises on the malformed headers that real mail has.
    return email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())


def write(message: Message, draft: Draft) -> None:
    people = {name: _people(message, name) for name in ("from", "to", "cc")}
    written = _raw_header(message, "date")
    date = parse_date(written)
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(written).date()
    draft.content.title = one_line(header(message, "subject"))  # "report.pdf" is no junk as a subject
    draft.describe("", "; ".join(name or address for name, address in people["from"]), date)
    _write_part(message, draft)
    draft.section()
    for role, named in people.items():
        draft.field(role, (name or address for name, address in named))
        if named:
            listed = ", ".join(
                f"{name} <{address}>" if name and address else name or address for name, address in named
            )
            draft.paragraph(f"{role.title()}: {listed}")


def header(message: Message, name: str) -> str:
    return _decoded(_raw_header(message, name))


def _raw_header(message: Message, name: str) -> str:
    value = ", ".join(str(value) for key, value in message.raw_items() if key.lower() == name)
    return " ".join((value if value.isascii() else decode(value.encode(errors="surrogateescape"))).split())


def _decoded(value: str) -> str:
    return str(_UNSTRUCTURED("subject", value)) if "=?" in value else value


def _people(message: Message, role: str) -> list[tuple[str, str]]:
    written = _raw_header(message, role)
    found = [(_decoded(name), address) for name, address in getaddresses([written]) if name or address]
    return (
        found
        if ("@" in written or "<" in written) and found
        else [(name, "") for name in _decoded(written).split("; ") if name]
    )


def _write_part(part: Message, draft: Draft) -> None:
    kind, subtype = part.get_content_maintype(), part.get_content_subtype()
    if subtype == "encrypted" or part.get_param("smime-type") == "enveloped-data":
        raise encrypted()
    name = _file_name(part)
    is_attached = part.get_content_disposition() == "attachment"
    if part.is_multipart():
        inner = cast(list[Message], part.get_payload())
        if subtype == "rfc822":
            name = name.removesuffix(".eml") or header(inner[0], "subject") or "message"
            draft.attach(f"{name}.eml", _as_bytes(inner[0]))
        else:
            for child in [max(inner, key=_richness)] if subtype == "alternative" else inner:
                _write_part(child, draft)
        return
    data = cast(bytes, part.get_payload(decode=True))
    is_decoration = kind == "image" and len(data) <= _LARGEST_DECORATION and (not is_attached or "content-id" in part)
    if (subtype in ("plain", "html") or kind == "multipart") and not name and not is_attached:
        charset = part.get_content_charset()
        # As in browsers, Latin-1 means its Windows superset.
        _write_text(decode(data, "cp1252" if charset == "iso-8859-1" else charset), subtype == "html", draft)
    elif data and not is_decoration and subtype not in _SIGNATURES:
        draft.attach(name or "attachment" + (mimetypes.guess_extension(part.get_content_type()) or ""), data)


def _as_bytes(message: Message) -> bytes:
    return message.as_bytes(policy=email.policy.compat32.clone(max_line_length=0))


def _file_name(part: Message) -> str:
    readable = Message()
    for name in ("content-disposition", "content-type"):
        readable[name] = _raw_header(part, name)
    return _decoded(readable.get_filename(""))


def _richness(part: Message) -> tuple[bool, bool]:
    """HTML has the structure and hides the link targets; a multipart alternative holds HTML and its attachments."""
    subtype = part.get_content_subtype() if part.get_payload() else ""
    return part.is_multipart() or subtype == "html", subtype == "plain"


def _write_text(text: str, is_html: bool, draft: Draft) -> None:
    if is_html:
        html.write(html.parse(text), draft)
    else:
        draft.paragraphs("\n".join(line.lstrip("> ") if line[:1] == ">" else line for line in clean(text).split("\n")))
