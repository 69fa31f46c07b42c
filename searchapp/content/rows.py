"""The rows of a record source, as values by lower-case column name."""

import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

import orjson

from searchapp.content.draft import MB
from searchapp.content.names import UniqueNames
from searchapp.content.tables import Row, delimited_rows, workbook_rows
from searchapp.content.text import decode, one_line
from searchapp.errors import SearchappError
from searchapp.settings import Settings

_JSON_LINES = (".jsonl", ".ndjson")
_DELIMITED = (".csv", ".tsv", ".tab", ".txt")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SYNONYMS = {
    "id": ("id", "record id", "document id", "doc id", "identifier", "key", "uid", "uuid"),
    "title": ("title", "subject", "headline", "name", "question"),
    "text": ("text", "body", "content", "contents", "full text", "description", "abstract", "answer", "message"),
    "author": ("author", "authors", "creator", "created by"),
    "date": ("date", "published", "created"),
    "readers": ("readers",),
    "labels": ("labels", "label"),
}
_KNOWN = frozenset(chain(*_SYNONYMS.values()))
_LISTS = ("labels", "tags", "keywords", "categories")
_ROWS_ABOVE_HEADER = 20
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_WORD = re.compile(r"\w")
_TOTALS = re.compile(r"(?i)(grand |sub-?)?(totals?|sum|summe|gesamt):? [\W\d]+")
_LIST_ITEM = re.compile(r"""["']([^"']+)["']""")


class Values(NamedTuple):
    place: str
    """Where it stands, as "Line 3"."""
    values: dict[str, object]
    fault: str = ""
    """Why the row cannot be read, and the remedy."""


def is_json_lines(path: Path) -> bool:
    return _extension(path) in _JSON_LINES


def open_rows(path: Path, settings: Settings) -> Callable[[], Iterator[Values]]:
    """A function that goes through the rows, as often as it is called."""
    if is_json_lines(path):
        return partial(_json_rows, path, settings)
    if _extension(path) not in _DELIMITED + _WORKBOOKS:
        raise SearchappError(f"Cannot read {path} as records. Save it as JSON Lines, CSV, TSV or xlsx.")
    try:
        with _open(path) as file:
            data = file.read(settings.max_file_mb * MB + 1)
        if len(data) > settings.max_file_mb * MB:
            raise ValueError(f"it is past the setting max_file_mb = {settings.max_file_mb}")
        if _extension(path) in _DELIMITED:
            return partial(_delimited, decode(data))
        sheets = workbook_rows(data)
    except Exception as error:  # the workbook parser's errors share no narrower class with those of files
        raise _unreadable(path, error) from error
    return partial(_workbook, sheets)


def split_list(text: str) -> list[str]:
    """Several values in one cell. Commas part them only if nothing else does, since names may hold commas."""
    if text.startswith("[") and text.endswith("]") and (quoted := _LIST_ITEM.findall(text)):
        return quoted
    items = re.split(r"[;|\n]", text) if re.search(r"[;|\n]", text) else text.split(",")
    return list(filter(None, map(one_line, items)))


def _extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _open(path: Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def _unreadable(path: Path, error: Exception) -> SearchappError:
    cause = getattr(error, "strerror", None) or one_line(str(error))
    return SearchappError(f"Cannot read {path} as records: {cause}. Check the file, or export it again.")


def _json_rows(path: Path, settings: Settings) -> Iterator[Values]:
    try:
        for number, line in enumerate(_lines(path, settings), 1):
            if line is None:
                yield Values(f"Line {number}", {}, f"is past the setting max_text_mb = {settings.max_text_mb}.")
            elif line and not line.isspace():
                yield _json_row(f"Line {number}", line)
    except (OSError, EOFError, zlib.error) as error:
        raise _unreadable(path, error) from error


def _lines(path: Path, settings: Settings) -> Iterator[bytes | None]:
    """None stands for a line that is too long."""
    longest = settings.max_text_mb * MB
    with _open(path) as file:
        is_wide = file.read(2) in _UTF16_MARKS  # as Windows PowerShell writes
        file.seek(0)
        if is_wide:
            yield from decode(file.read(), "utf-16").encode().splitlines()
        while line := file.readline(longest):
            if len(line) < longest:
                yield from line.splitlines() if b"\r" in line else [line]
                continue
            while line and not line.endswith(b"\n"):
                line = file.readline(longest)
            yield None


def _json_row(place: str, line: bytes) -> Values:
    try:
        try:
            parsed = orjson.loads(line)
        except orjson.JSONDecodeError:  # it is strict about encodings, NaN and control characters
            parsed = json.loads(decode(line), strict=False)
    except (ValueError, RecursionError) as error:
        return Values(place, {}, f"is not JSON ({getattr(error, 'msg', 'too deep or long')}). Write one object a line.")
    if not isinstance(parsed, dict):
        return Values(place, {}, "is not a JSON object. Write one object a line.")
    return Values(place, dict(zip(_json_names(tuple(parsed)), parsed.values(), strict=True)))


@lru_cache(maxsize=256)
def _json_names(keys: tuple[str, ...]) -> list[str]:
    names = UniqueNames()
    return [names.take(one_line(key).lower()) for key in keys]


def _delimited(text: str) -> Iterator[Values]:
    return _table(delimited_rows(text), "Line")


def _workbook(sheets: dict[str, list[Row]]) -> Iterator[Values]:
    tables = {name: list(_table(iter(rows), f"Sheet {name}, row")) for name, rows in sheets.items()}
    columns = {name: {column for row in table for column in row.values} for name, table in tables.items()}
    has_wide_table = any(len(names) > 1 for names in columns.values())
    has_readers = any("readers" in names for names in columns.values())
    for name, table in tables.items():
        if has_wide_table and len(columns[name]) == 1:
            yield Values(f"Sheet {name}", {}, "was left out as notes. If it holds records, add an id column.")
            continue
        for row in table:
            if has_readers:  # a sheet without the column is not thereby public
                row.values.setdefault("readers", "")
            yield row


def _table(all_rows: Iterator[Row], unit: str) -> Iterator[Values]:
    rows = (row for row in all_rows if any(map(_WORD.search, row.cells)))
    if not (first := list(islice(rows, _ROWS_ABOVE_HEADER))):
        return
    header = _header(first)
    names = _column_names(header.cells)
    for row in chain(first[first.index(header) + 1 :], rows):
        place, cells = f"{unit} {row.number}", list(map(str.strip, row.cells))
        if row.is_broken:
            yield Values(place, {}, "has a quotation mark that never closes. Close it, or remove it.")
        elif any(cells[len(names) :]):
            yield Values(place, {}, "has more cells than the header. Quote the values that hold the separator.")
        elif row.cells != header.cells and not _TOTALS.fullmatch(" ".join(cells).strip()):
            cells += [""] * (len(names) - len(cells))
            pairs = zip(names, cells, strict=False)
            yield Values(place, {name: split_list(cell) if name in _LISTS else cell for name, cell in pairs})


def _header(rows: list[Row]) -> Row:
    """Titles and notes may stand above the header. They fill fewer cells, and name none of the usual columns."""

    def filled(row: Row) -> int:
        return sum(bool(cell.strip()) for cell in row.cells)

    def known(row: Row) -> int:
        # To miss a column of readers would open its records to everyone.
        return sum(2 if name == "readers" else 1 for name in set(map(_plain_name, row.cells)) & _KNOWN)

    widths = sorted(map(filled, rows))
    usual_width = widths[len(widths) * 3 // 4]
    if known(best := max(rows, key=known)) >= 2:
        return best
    return next(row for row in rows if filled(row) > usual_width / 2)


def _plain_name(cell: str) -> str:
    return one_line(cell.replace("_", " ")).lower()


def _column_names(header: list[str]) -> list[str]:
    names = [one_line(cell).lower() or f"column {number}" for number, cell in enumerate(header, 1)]
    plain = list(map(_plain_name, header))
    for role, synonyms in _SYNONYMS.items():
        if found := next((synonym for synonym in synonyms if synonym in plain), None):
            names[plain.index(found)] = role
    return list(map(UniqueNames().take, names))
