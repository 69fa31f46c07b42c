"""The tags that a document has by where it is and what it says of itself."""

import datetime
import re
from collections.abc import Iterator
from functools import lru_cache

from searchapp.analysis import language_name, slug
from searchapp.records import Tag
from searchapp.storage.arrays import FIELD
from searchapp.storage.documents import Document

_LONGEST_VALUE = 80
_DATE = re.compile(r"\d{4}-(0[1-9]|1[0-2])-\d\d")
_MONTHS = [f"{datetime.date(2000, month, 1):%B}" for month in range(1, 13)]


def metadata_tags(document: Document, folders: str, fields: dict[str, list[str]]) -> list[Tag]:
    tags = [*_folder_tags(folders), *_kind_tags(document.format, document.language)]
    if date := document.date:
        tags += _date_tags("date", "date:", date.isoformat())[:2]
    if slug(document.author) and len(document.author) <= _LONGEST_VALUE:
        tags.append(Tag(f"author:{slug(document.author)}", "author", document.author))
    for name, values in fields.items():
        tags += _field_tags(name, values)
    return tags


@lru_cache(maxsize=1024)
def _folder_tags(folders: str) -> tuple[Tag, ...]:
    above, _, name = folders.rpartition("/")
    ancestors = _folder_tags(above) if above else ()
    return *ancestors, Tag(_key(f"folder:{folders}"), "folder", name, tuple(tag.key for tag in ancestors[-1:]))


@lru_cache(maxsize=1024)
def _kind_tags(file_format: str, language: str) -> tuple[Tag, ...]:
    kind = Tag(f"type:{slug(file_format)}", "type", file_format)
    return kind, Tag(f"language:{language}", "language", language_name(language))


def _date_tags(facet: str, prefix: str, date: str) -> list[Tag]:
    year = Tag(prefix + date[:4], facet, date[:4])
    month = Tag(prefix + date[:7], facet, f"{_MONTHS[int(date[5:7]) - 1]} {date[:4]}", (year.key,))
    return [year, month, Tag(prefix + date, facet, date, (month.key,))]


def _field_tags(name: str, values: list[str]) -> Iterator[Tag]:
    facet, prefix = FIELD + name, _key(f"{FIELD}{name}=")
    for value in (" ".join(value.split()) for value in values if len(value) <= _LONGEST_VALUE):
        if _DATE.fullmatch(value):
            yield from _date_tags(facet, prefix, value)
        elif value:
            yield Tag(prefix + _key(value.casefold()), facet, value)


def _key(text: str) -> str:
    return text.replace("|", "%7C")
