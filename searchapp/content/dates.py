"""Dates, however people spell them."""

import datetime
import re
from functools import lru_cache

from anyascii import anyascii

_MONTH_NAMES = (  # English, French, German, Spanish, Dutch, Italian, Portuguese
    "january janvier januar enero januari gennaio janeiro",
    "february fevrier februar febrero februari febbraio fevereiro",
    "march mars marz marzo maart marco mrz mrt",
    "april avril abril aprile",
    "may mai mayo mei maggio maio",
    "june juin juni junio giugno junho",
    "july juillet juli julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october octobre oktober octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december decembre dezember diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
}
_WEEKDAY = r"(?:[^\W\d]{2,10}\.?,?\s+)??"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_MONTH = r"(?P<month>[^\W\d]{3,10})"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_GAP = r"(?:[-/., ]{0,3}| of | de )"
_TIME = r"(?:(?:t|,? (?:at |- )?)\d+[:h]\d\d.*|t\d{4,6}\S*|,? \d\d? ?[ap]m|z|\.)?"
_SPELLINGS = [
    re.compile(_WEEKDAY + spelling + _TIME)
    for spelling in (
        r"(?P<year>\d{4}) ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)[日일]?",
        r"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?" + _YEAR,
        _DAY + _GAP + _MONTH + _GAP + _YEAR,
        _MONTH + _GAP + _DAY + r"(?: \d\d:\d\d:\d\d(?: [a-z]+)?)?[-/., ]{1,3}" + _YEAR,
        r"(?P<year>\d{4})[-/. ]" + _MONTH + "[-/. ]" + _DAY,
    )
]
_TWO_DIGITS = re.compile(r"\d\d")
_LONGEST = 100
_LAST_SHORT_YEAR = 68
"""As in POSIX, 68 is 2068 and 69 is 1969."""

Readings = tuple[datetime.date | None, datetime.date | None]


def parse_date(value: object) -> datetime.date | None:
    """The date, if the value can only be one."""
    possible = set(readings(str(value))) - {None}
    return possible.pop() if len(possible) == 1 else None


def date_from_number(text: str) -> datetime.date | None:
    """For a value that is known to be a date: 20240131, a spreadsheet's day number, or Unix time."""
    digits = text.partition(".")[0]
    if not (digits.isascii() and digits.isdigit()):
        return None
    match len(digits):
        case 8:
            return _date(int(digits[:4]), int(digits[4:6]), int(digits[6:]))
        case 5:
            return datetime.date(1899, 12, 30) + datetime.timedelta(int(digits))
        case 9 | 10 | 12 | 13:
            seconds = int(digits[:-3] if len(digits) > 10 else digits)
            return datetime.datetime.fromtimestamp(seconds, datetime.UTC).date()
    return None


def readings(text: str) -> Readings:
    """The date with the day first, and with the month first. They differ only for spellings like 01/02/2024."""
    return _readings(text) if len(text) <= _LONGEST and _TWO_DIGITS.search(text) else (None, None)


@lru_cache(maxsize=1 << 14)
def _readings(text: str) -> Readings:
    text = " ".join(text.lower().split())
    for spelling in _SPELLINGS:
        if not (match := spelling.fullmatch(text)):
            continue
        year = int(match["year"])
        if len(match["year"]) == 2:
            year += 2000 if year <= _LAST_SHORT_YEAR else 1900
        if "first" in spelling.groupindex:
            first, second = int(match["first"]), int(match["second"])
            day_first, month_first = _date(year, second, first), _date(year, first, second)
            # Nobody writes the month first with dots.
            return day_first, day_first if day_first and match["mark"] == "." else month_first
        month = int(match["month"]) if match["month"].isdecimal() else _MONTHS.get(anyascii(match["month"]), 0)
        if date := _date(year, month, int(match["day"])):
            return date, date
    return None, None


def _date(year: int, month: int, day: int) -> datetime.date | None:
    try:
        return datetime.date(year, month, day)
    except ValueError:
        return None
