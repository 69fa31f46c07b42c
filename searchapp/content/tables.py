"""Rows of text from CSV, TSV and workbooks, as people save them."""

import csv
import datetime
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

_SEPARATORS = "\t,;|"
_DECLARED_SEPARATOR = re.compile(r'(?i)"?sep=(.)"?\s*')
_SAMPLE_ROWS = 50
_LONGEST_CELL = (1 << 31) - 1


class Row(NamedTuple):
    number: int
    cells: list[str]
    is_broken: bool = False
    """A quotation mark opens here and never closes properly."""


def delimited_rows(text: str) -> Iterator[Row]:
    csv.field_size_limit(_LONGEST_CELL)
    lines = io.StringIO(text, newline=None).readlines()
    if lines and (declared := _DECLARED_SEPARATOR.fullmatch(lines[0])):
        return _rows(["\n", *lines[1:]], declared[1])
    return _rows(lines, max(_SEPARATORS, key=lambda separator: _regularity(lines, separator)))


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How many of the first rows the separator cuts into the same number of cells, and that number."""
    rows = islice((row for row in _rows(lines, separator) if row.cells), _SAMPLE_ROWS)
    widths = Counter(len(row.cells) for row in rows if not row.is_broken)
    # Commas in a lone column of sentences cut some rows, but leave the header and others whole.
    uncut = widths.pop(1, 0)
    return max(((count, width) for width, count in widths.items() if count >= uncut / 2), default=(0, 0))


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    def parsed(start: int, end: int, strict: bool) -> Any:
        remaining = map(lines.__getitem__, range(start, end))
        return csv.reader(remaining, delimiter=separator, skipinitialspace=True, strict=strict)

    done = failed_at = 0
    while done < len(lines):
        start, reader = done, parsed(done, len(lines), strict=True)
        try:
            for cells in reader:
                yield Row(done + 1, cells)
                done = start + reader.line_num
        except csv.Error:
            # A stray quotation mark must not swallow the rows below it: take this line alone, and go on.
            # If that fails at the same place again, take all lines up to there alone, or time would grow as a square.
            previous, failed_at = failed_at, start + reader.line_num
            for line in range(done, failed_at if failed_at == previous else done + 1):
                cells = next(parsed(line, line + 1, strict=False))
                yield Row(done := line + 1, cells, is_broken=lines[line].count('"') % 2 == 1)


def workbook_rows(data: bytes) -> dict[str, list[Row]]:
    """The visible sheets, by name."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))

    def rows(name: str) -> list[Row]:
        values = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
        return [Row(number, list(map(_shown, cells))) for number, cells in enumerate(values, 1)]

    return {
        sheet.name: rows(sheet.name)
        for sheet in workbook.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    }


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    return str(value).lower() if isinstance(value, bool) else str(value)
