"""Ranges of dates and numbers."""

import calendar
import datetime
import math
import re

from searchapp.errors import QueryError
from searchapp.records import Mask
from searchapp.retrieval.tree import Range
from searchapp.retrieval.view import View
from searchapp.storage.arrays import FIELD
from searchapp.storage.documents import NO_DAY

_PERIOD = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?")
_NUMBER = re.compile(r"[$€£]?\s*([-+]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[-+]?\d+)?)\s*%?")

Span = tuple[float, float]


def in_range(view: View, asked: Range) -> Mask:
    """A year or a month stands for all of its days."""
    if asked.field == "date":
        if not (days := _bounds(asked, _period(asked.low), _period(asked.high))):
            raise QueryError("Write the ends of a date range as 2024, 2024-03 or 2024-03-31.")
        day = view.generation.columns.day
        return view.readable & (day > NO_DAY) & (day >= days[0]) & (day <= days[1])

    days = _bounds(asked, _period(asked.low), _period(asked.high))
    numbers = _bounds(asked, _number(asked.low), _number(asked.high))
    if not days and not numbers:
        raise QueryError("The ends of a range must be numbers, or dates such as 2024-03-31.")
    found = []
    for tag_id, tag in view.catalogue.tags_starting(f"{FIELD}{asked.field}=").items():
        if not len(view.taxonomy.table.children.row(tag_id)):  # else a year or month, whose days are listed too
            bounds, value = (days, _period(tag.label)) if tag.parents else (numbers, _number(tag.label))
            if bounds and value and bounds[0] <= value[0] <= bounds[1]:
                found.append(tag_id)
    return view.having(found)


def is_period(text: str) -> bool:
    return _period(text) is not None


def _bounds(asked: Range, low: Span | None, high: Span | None) -> Span | None:
    if (asked.low and not low) or (asked.high and not high):
        return None
    first = -math.inf if not low else low[0] if asked.with_low else math.nextafter(low[1], math.inf)
    last = math.inf if not high else high[1] if asked.with_high else math.nextafter(high[0], -math.inf)
    return first, last


def _period(text: str) -> Span | None:
    if not (parts := _PERIOD.fullmatch(text)):
        return None
    year, month, day = int(parts[1]), parts[2], parts[3]
    try:
        last_day = int(day or calendar.monthrange(year, int(month or 12))[1])
        first = datetime.date(year, int(month or 1), int(day or 1))
        return first.toordinal(), datetime.date(year, int(month or 12), last_day).toordinal()
    except ValueError:
        return None


def _number(text: str) -> Span | None:
    if not (number := _NUMBER.fullmatch(text)):
        return None
    value = float(number[1].replace(",", ""))
    return value, value
