"""Making what was read ready to store and to index."""

import datetime
import json
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from xxhash import xxh3_128_hexdigest

from searchapp.analysis import detect_language, field_name, slug, stemmed, stems_and_vocabulary, vocabulary, words
from searchapp.content.rows import is_json_lines
from searchapp.indexing.metadata import metadata_tags
from searchapp.records import Content
from searchapp.storage.catalogue import pack_details
from searchapp.storage.documents import NO_DAY, Document
from searchapp.storage.engines.queries import Entry
from searchapp.storage.near_copies import sketch
from searchapp.storage.writer import Prepared

_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_PROSE_FIELDS = ("subtitle", "description", "summary", "abstract", "excerpt")
_SUBJECT_FIELDS = (*_PROSE_FIELDS, "keywords", "tags", "subject")
_UNFACETED_FIELDS = (*_PROSE_FIELDS, "redirect")


class Location(NamedTuple):
    path: bytes
    trail: str
    records: bool
    modified: datetime.date | None


def content_digest(content: Content) -> str:
    return xxh3_128_hexdigest(pack_details(content) + f"{content.author}\0{content.text}".encode())


def prepare(content: Content, location: Location, default_language: str, file_digest: str = "") -> Prepared:
    """The document's id is left to the caller."""
    inside = () if location.records else content.member
    name = "" if location.records else PurePosixPath(inside[-1] if inside else location.trail).name
    title = content.title or _title_from_name(name) or (content.member[0] if content.member else location.trail)
    language = detect_language(f"{title}\n{content.text}", default_language)
    body, body_words = stems_and_vocabulary(content.text, language)
    date = content.date or location.modified
    reason, detail = content.problem or ("", "")
    document = Document(
        number=0,
        id="",
        file=location.path,
        member=json.dumps(content.member),
        record=location.records,
        trail="/".join((location.trail, *inside)),
        title=title,
        author=content.author,
        format=content.format,
        language=language,
        day=date.toordinal() if date else NO_DAY,
        reason=str(reason),
        detail=detail,
        digest=xxh3_128_hexdigest(f"{language}\0{title}\0{content.text}".encode()),
        original=_original(content, location, file_digest),
        sketch=None if location.records else sketch(body),
        rule=0,
    )
    fields = {field_name(name): values for name, values in content.fields.items()}
    folders = location.trail if location.records else location.trail.rpartition("/")[0] or location.trail
    faceted = {name: values for name, values in fields.items() if location.records or name not in _UNFACETED_FIELDS}
    tags = metadata_tags(document, folders, faceted)
    entry = _entry(document, content, body, body_words, name, fields)
    return Prepared(document, pack_details(content), content.text, entry, tags, list(fields))


def _original(content: Content, location: Location, file_digest: str) -> str:
    """What identical copies share. A member without text, such as an attached archive, says too little to compare."""
    if location.records or (content.member and content.text):
        return content_digest(content)
    return "/".join((file_digest, *content.member))


def _title_from_name(name: str) -> str:
    return " ".join(PurePosixPath(name).stem.replace("_", " ").split())


def _entry(
    document: Document, content: Content, body: str, body_words: str, name: str, fields: dict[str, list[str]]
) -> Entry:
    language = document.language
    names = list(dict.fromkeys([name, _CAMEL_CASE.sub(" ", name)])) if name else []
    titles = [content.title] if document.record else [document.title]
    title_stems, name_stems = ([stemmed(value, language) for value in values] for values in (titles, names))
    built_in = [("author", document.author), ("path", document.trail)]
    values = [(field, value) for field, values in fields.items() for value in values] + built_in
    unstemmed = [*values, *(("title", title) for title in titles), *(("name", name) for name in names)]
    subjects = [value for field in _searched_fields(document, fields) for value in fields.get(field, ())]
    return Entry(
        text=[*title_stems, *name_stems, body, *(stemmed(value, language) for value in subjects)],
        title=title_stems,
        name=name_stems,
        fields=[_prefixed(field, stemmed(value, language).split()) for field, value in values],
        words=[body_words, *map(vocabulary, (*titles, *names, *subjects))],
        field_words=[f"={language}", *(_prefixed(field, words(value)) for field, value in unstemmed), _extension(name)],
    )


def _searched_fields(document: Document, fields: dict[str, list[str]]) -> Iterable[str]:
    """Those that a bare word searches. People expect to find a table's row by any of its cells."""
    if not document.record:
        return _SUBJECT_FIELDS
    return () if _is_json_lines(document.file) else (field for field in fields if field != "labels")


@cache
def _is_json_lines(file: bytes) -> bool:
    return is_json_lines(Path(os.fsdecode(file)))


def _prefixed(field: str, tokens: list[str]) -> str:
    return f"{field}:" + f" {field}:".join(tokens) if tokens else ""


def _extension(name: str) -> str:
    return "." + slug(name.rpartition(".")[2]) if "." in name else ""
