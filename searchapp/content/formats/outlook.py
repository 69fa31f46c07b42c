"""Outlook messages, turned into Internet mail and read as such. Property numbers are those of [MS-OXPROPS]."""

import datetime
import io
import struct
from contextlib import suppress
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.image import MIMEImage
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import format_datetime, quote
from enum import IntEnum

import compressed_rtf
from olefile import OleFileIO

from searchapp.content.draft import Draft, encrypted
from searchapp.content.formats import mail, rtf
from searchapp.content.text import decode, one_line

_EMBEDDED_MESSAGE = "__substg1.0_3701000D"
_WINDOWS_EPOCH = datetime.datetime(1601, 1, 1, tzinfo=datetime.UTC)
_ROOT_HEADER, _EMBEDDED_HEADER, _OTHER_HEADER = 32, 24, 8
_TO, _CC = 1, 2
_ENVELOPED_DATA = bytes.fromhex("2a864886f70d010703")
"""The object identifier that opens encrypted S/MIME."""


class _Property(IntEnum):
    SUBJECT = 0x0037
    SENT = 0x0039
    RECIPIENT_TYPE = 0x0C15
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    DELIVERED = 0x0E06
    BODY = 0x1000
    RTF_BODY = 0x1009
    HTML_BODY = 0x1013
    NAME = 0x3001
    ADDRESS = 0x3003
    CREATED = 0x3007
    DATA = 0x3701
    SHORT_FILE_NAME = 0x3704
    FILE_NAME = 0x3707
    MIME_TYPE = 0x370E
    CONTENT_ID = 0x3712
    SMTP_ADDRESS = 0x39FE
    INTERNET_CODE_PAGE = 0x3FDE
    CODE_PAGE = 0x3FFD
    SENDER_SMTP_ADDRESS = 0x5D01


class _Storage:
    """A message, a recipient or an attachment."""

    def __init__(self, file: OleFileIO, entry: object, path: tuple[str, ...], header: int, code_page: int = 0) -> None:
        self._file, self._path = file, path
        self._children = {child.name: child for child in entry.kids}  # type: ignore[attr-defined]
        table = self._stream("__properties_version1.0")[header:]
        self.numbers = {key: value for _, key, _, value in struct.iter_unpack("<HHIQ", table[: len(table) // 16 * 16])}
        self._code_page = self.small(_Property.CODE_PAGE) or self.small(_Property.INTERNET_CODE_PAGE) or code_page

    def inside(self, prefix: str, header: int = _OTHER_HEADER) -> list["_Storage"]:
        return [
            _Storage(self._file, child, (*self._path, name), header, self._code_page)
            for name, child in sorted(self._children.items())
            if name.startswith(prefix)
        ]

    def small(self, key: _Property) -> int:
        return int(self.numbers.get(key, 0) & 0xFFFFFFFF)

    def binary(self, key: _Property) -> bytes:
        return self._stream(f"__substg1.0_{key:04X}0102")

    def text(self, key: _Property) -> str:
        if wide := self._stream(f"__substg1.0_{key:04X}001F"):
            return wide.decode("utf-16-le", "replace").rstrip("\0")
        narrow = self._stream(f"__substg1.0_{key:04X}001E").rstrip(b"\0")
        return decode(narrow, f"cp{self._code_page}")

    def _stream(self, name: str) -> bytes:
        return bytes(self._file.openstream([*self._path, name]).read()) if name in self._children else b""


def read(data: bytes, draft: Draft) -> None:
    with OleFileIO(io.BytesIO(data)) as file:
        mail.write(_message(_Storage(file, file.root, (), _ROOT_HEADER)), draft)


def _message(item: _Storage) -> Message:
    message = MIMEMultipart()
    recipients = item.inside("__recip_")
    headers = {
        "Subject": item.text(_Property.SUBJECT),
        "From": _person(item, _Property.SENDER_NAME, _Property.SENDER_SMTP_ADDRESS, _Property.SENDER_ADDRESS),
    }
    for role, kind in (("To", _TO), ("Cc", _CC)):
        named = (person for person in recipients if person.small(_Property.RECIPIENT_TYPE) == kind)
        headers[role] = ", ".join(
            _person(person, _Property.NAME, _Property.SMTP_ADDRESS, _Property.ADDRESS) for person in named
        )
    times = (item.numbers.get(key) for key in (_Property.SENT, _Property.DELIVERED, _Property.CREATED))
    if ticks := next(filter(None, times), None):
        with suppress(OverflowError):
            headers["Date"] = format_datetime(_WINDOWS_EPOCH + datetime.timedelta(microseconds=ticks // 10))
    for name, value in headers.items():
        message[name] = _on_the_wire(value)
    message.attach(_body(item))
    for attachment in item.inside("__attach_"):
        message.attach(_attachment(attachment))
    return message


def _on_the_wire(value: str) -> str:
    """A header as the parser would hold it, had it been sent in UTF-8."""
    return one_line(value).encode().decode("ascii", "surrogateescape")


def _person(item: _Storage, name: _Property, *addresses: _Property) -> str:
    # Inside Exchange an address may be a directory path instead.
    address = next((address for address in map(item.text, addresses) if "@" in address), "")
    return f'"{quote(item.text(name))}" <{address}>' if item.text(name) else address


def _body(item: _Storage) -> Message:
    page = decode(item.binary(_Property.HTML_BODY), f"cp{item.small(_Property.INTERNET_CODE_PAGE)}")
    if page := page or item.text(_Property.HTML_BODY):
        return MIMEText(page, "html", "utf-8")
    text = item.text(_Property.BODY)
    if not text and (packed := item.binary(_Property.RTF_BODY)):
        text = rtf.to_text(compressed_rtf.decompress(packed).decode("cp1252", "replace"))
    return MIMEText(text, "plain", "utf-8")


def _attachment(item: _Storage) -> Message:
    if embedded := item.inside(_EMBEDDED_MESSAGE, _EMBEDDED_HEADER):
        return MIMEMessage(_message(embedded[0]))
    name = one_line(item.text(_Property.FILE_NAME) or item.text(_Property.SHORT_FILE_NAME))
    data, mime_type = item.binary(_Property.DATA), item.text(_Property.MIME_TYPE)
    if mime_type == "multipart/signed":
        return mail.parse(data)
    if name == "message.rpmsg" or (name == "smime.p7m" and _ENVELOPED_DATA in data[:32]):
        raise encrypted()
    is_inline_picture = item.text(_Property.CONTENT_ID) and mime_type.startswith("image/")
    part = MIMEImage(data, "unknown") if is_inline_picture else MIMEApplication(data)
    part.add_header("Content-Disposition", "inline" if is_inline_picture else "attachment", filename=name)
    return part
