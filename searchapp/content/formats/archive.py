"""Zip archives, and the formats that are one inside."""

import io
from contextlib import suppress
from functools import partial
from zipfile import ZipFile, ZipInfo

from searchapp.content.draft import MB, Draft, UnreadableError, encrypted, too_large
from searchapp.content.names import is_ignored
from searchapp.records import Reason

_ENCRYPTED = 0x1
_UTF8_NAME = 0x800


def read(data: bytes, draft: Draft) -> None:
    archive = ZipFile(io.BytesIO(data))
    for member in archive.infolist():
        name = _name(member)
        if not member.is_dir() and not any(is_ignored(part) for part in name.split("/") if part.strip(".")):
            draft.attach_lazily(name, partial(_unpack, archive, member), member.file_size)
    if any(member.flag_bits & _ENCRYPTED for member in archive.infolist()):
        raise encrypted()


class Package:
    """A document stored as a zip archive."""

    def __init__(self, data: bytes, draft: Draft) -> None:
        self._archive = ZipFile(io.BytesIO(data))
        self.names = set(self._archive.namelist())
        if sum(member.file_size for member in self._archive.infolist()) > draft.settings.max_expanded_mb * MB:
            raise too_large("Its expanded size", draft.settings, "max_expanded_mb")

    def part(self, name: str) -> bytes:
        return _unpack(self._archive, self._archive.getinfo(name))


def _unpack(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise encrypted()
    try:
        with archive.open(member) as stream:
            # Asking for a size bounds the memory, even if the archive lies about it.
            return stream.read(member.file_size + 1)
    except NotImplementedError as error:
        raise UnreadableError(Reason.UNSUPPORTED, "Its compression method is unusual. Unpack the archive.") from error


def _name(member: ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")
