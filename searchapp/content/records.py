"""Record sources: one document a line or row."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

import orjson
import xxhash

from searchapp.content.dates import date_from_number, readings
from searchapp.content.names import UniqueNames
from searchapp.content.rows import Values, is_json_lines, open_rows, split_list
from searchapp.content.text import clean, one_line
from searchapp.errors import SearchappError
from searchapp.records import Content, Problem, Reason
from searchapp.settings import Settings

__all__ = ["is_json_lines", "read_records"]

_FORMAT = "Record"
_MOST_BAD_FIRST_ROWS = 1000
_DEEPEST_VALUE = 32
_YEAR = re.compile(r"\d{4}")
_VERSION = re.compile(r"\d\.\d+\.\d\d|\d\d\.\d\.\d\d")
_SHARE_OF_DATES = 0.8
_READERS_AGAIN = "readers (2)"


def read_records(path: Path, settings: Settings) -> Iterator[Content]:
    """A Content for each row, whose `member` is its id; and one with a `problem` and no `member` for each fault."""
    rows = open_rows(path, settings)
    source = _Source(rows)
    has_records = False
    for row in rows():
        if row.fault:
            source.report(row, row.fault)
        else:
            has_records = True
            yield source.record(row)
        if has_records:
            yield from source.faults
            source.faults.clear()
        elif len(source.faults) >= _MOST_BAD_FIRST_ROWS:
            break
    if source.faults and (problem := source.faults[0].problem):
        raise SearchappError(f"Cannot read {path} as records. {problem.detail}")


class _Source:
    def __init__(self, rows: Callable[[], Iterator[Values]]) -> None:
        self.faults: list[Content] = []
        self._rows = rows
        self._ids = UniqueNames()
        self._reported_columns: set[str] = set()

    def report(self, row: Values, fault: str) -> None:
        self.faults.append(Content(format=_FORMAT, problem=Problem(Reason.DAMAGED, f"{row.place} {fault}")))

    def record(self, row: Values) -> Content:
        values = row.values
        has_text = "text" in values
        readers = self._readers(row) if "readers" in values else None
        text = values.pop("text", "")
        text = clean(text) if isinstance(text, str) else "\n\n".join(map(clean, _scalars(text)))
        fields = _fields(values)
        given_id, title, author = fields.pop("id", ()), fields.pop("title", ()), fields.pop("author", ())
        for name, column in fields.items():
            if name != "labels":
                column[:] = [self._dated(row, name, value) for value in column]
        if not has_text:
            text = "\n\n".join(", ".join(column) for name, column in fields.items() if name != "labels")
        record = Content(text, " ".join(title), "; ".join(author), format=_FORMAT, fields=fields, readers=readers)
        if "date" in fields and (date := _iso_date(fields["date"][0])):
            record.date = date
            del fields["date"]
        identity = " ".join(given_id) or xxhash.xxh3_64_hexdigest(orjson.dumps([record.title, text]))
        record.member = (self._ids.take(identity),)
        return record

    def _readers(self, row: Values) -> list[str]:
        """Whatever is not plainly a list of names admits nobody."""
        value = row.values.pop("readers")
        names = split_list(value) if isinstance(value, str) else [] if value is None else value
        if (
            isinstance(names, list)
            and all(isinstance(name, str) for name in names)
            and _READERS_AGAIN not in row.values
        ):
            return [name.strip() for name in names if name.strip() and name.isprintable()]
        self.report(row, "has readers that are not one list of names, so nobody may read it. Correct them.")
        return []

    def _dated(self, row: Values, name: str, value: str) -> str:
        """The value, spelled YYYY-MM-DD if it is a date."""
        day_first, month_first = readings(value)
        if not (date := day_first or month_first):
            return str(date_from_number(value) or value) if name == "date" else value
        if day_first == month_first and _YEAR.search(value):
            return date.isoformat()
        seen = self._columns[name]
        if name != "date" and seen["dates"] < _SHARE_OF_DATES * seen["values"]:
            return value  # a code or a version, which looks like a date by chance
        if day_first and month_first and day_first != month_first:
            if bool(seen["day first"]) == bool(seen["month first"]):
                self._report_ambiguous(row, name, value)
                return value
            date = day_first if seen["day first"] else month_first
        return date.isoformat()

    def _report_ambiguous(self, row: Values, name: str, value: str) -> None:
        if name not in self._reported_columns:
            self._reported_columns.add(name)
            self.report(
                row,
                f'has {value} in "{name}", and the column does not settle whether the day or the month comes first, '
                "so such values are kept as text. Write the dates as YYYY-MM-DD.",
            )

    @cached_property
    def _columns(self) -> dict[str, Counter[str]]:
        """What each column holds. It takes a second pass, which only a doubtful date sets off."""
        columns: dict[str, Counter[str]] = defaultdict(Counter)
        for row in self._rows():
            row.values.pop("text", None)
            for name, column in _fields(row.values).items():
                seen = columns[name]
                for value in column:
                    day_first, month_first = readings(value)
                    seen["values"] += 1
                    seen["dates"] += bool(day_first or month_first) and not _VERSION.fullmatch(value)
                    seen["day first"] += bool(day_first and not month_first and "." not in value[:3])
                    seen["month first"] += bool(month_first and not day_first)
        return columns


def _fields(values: dict[str, object], prefix: str = "", depth: int = 0) -> dict[str, list[str]]:
    """Nested objects give dotted names."""
    fields: dict[str, list[str]] = {}
    for name, value in values.items():
        if isinstance(value, str):
            if value := one_line(value):
                fields[prefix + name] = [value]
        elif isinstance(value, dict) and name not in ("id", "title", "author") and depth < _DEEPEST_VALUE:
            inner = {one_line(key).lower(): item for key, item in value.items()}
            fields |= _fields(inner, f"{prefix}{name}.", depth + 1)
        elif column := list(filter(None, map(one_line, _scalars(value)))):
            fields[prefix + name] = column
    return fields


def _scalars(value: object) -> Iterator[str]:
    waiting = [value]
    while waiting:
        match item := waiting.pop():
            case str():
                yield item
            case list() | dict():
                waiting.extend(reversed(item.values() if isinstance(item, dict) else item))
            case float() if item == item:  # NaN is how pandas writes a missing value
                yield f"{item:.15g}"
            case int():
                yield str(item).lower()


def _iso_date(value: str) -> datetime.date | None:
    date, _ = readings(value)
    return date if str(date) == value else None
