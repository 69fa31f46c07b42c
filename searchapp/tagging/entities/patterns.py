"""Entities that their form gives away: addresses, numbers, amounts, dates and codes."""

import datetime
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from searchapp.tagging.language import Language, key_of

SENSITIVE = "SENSITIVE"

_AMOUNT = r"\d{1,3}(?:[,. \xa0\u202f]\d{3}(?!\d)){1,4}(?:[.,]\d{1,2})?|\d{1,12}(?:[.,]\d{1,4})?"
_SCALE = r"(?:\s(?:thousand|millions?|billions?|trillion|milliards?|mln|bn)|bn|[kKmMB])\b"
_CURRENCIES = "USD|CAD|EUR|GBP|AUD|CHF|JPY"
_SIGNS = {"$": " dollars", "€": " euros", "£": " pounds", "¥": " yen", "%": " percent"}
_NUMBER_START = re.compile(r"[\d$€£¥+(](?<![\w.,$+/-].)(?:(?<=\d)|(?=[ ]?\d))")
_MONEY = re.compile(
    rf"[$€£¥][ ]?(?:{_AMOUNT})(?:{_SCALE})?(?!\w)"
    rf"|(?:{_AMOUNT})(?:{_SCALE})?\s?(?:[$€£](?!\d)|(?:{_CURRENCIES}|dollars|euros?|yen|francs)\b)"
)
_PERCENT = re.compile(r"(\d{1,3}(?:[.,]\d{1,3})?)\s?(?:%(?!\w)|(?:percent|per\scent|pct|pour\scent)\b)")
_PHONE = re.compile(
    r"(?:\+\d{1,3}(?:[ .-]?\(?\d{1,4}\)?){2,5}\d|(?:1[ .-])?(?:\([2-9]\d\d\)[ -]?|[2-9]\d\d[.-])\d{3}[ .-]\d{4}"
    r"|0\d(?:[ .]\d\d){4}|0\d{2,4} \d{3,4} \d{3,4})(?![\w-])"
)
_CARD = re.compile(
    r"(?<!\d[ -])(?:(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|6011|65\d\d)([ -]?)\d{4}\1\d{4}\1\d{4}"
    r"|3[47]\d\d([ -]?)\d{6}\2\d{5})(?![ -]?\d)"
)
_SOCIAL_SECURITY = re.compile(r"(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])")
_SOCIAL_INSURANCE = re.compile(r"\d{3}([ -]?)\d{3}\1\d{3}(?![ -]?\d)")
_INSURANCE_WORDS = re.compile(r"\b(?:SIN|NAS|SSN)\b|(?i:social (?:insurance|security)|assurance sociale)")
_ISO_DATE = re.compile(r"((?:19|20)\d\d)-(\d\d)-(\d\d)(?!\d)")
_DAY_FIRST = re.compile(r"(\d\d?)(?:st|nd|rd|th|er|\.)?[\s-]([^\W\d]{3,9})\.?,?[\s-]((?:1[6-9]|20)\d\d)\b")
_DAY_AND_YEAR = re.compile(r"(\d\d?)(?:st|nd|rd|th)?,?\s((?:1[6-9]|20)\d\d)\b")
_WORD_BEFORE = re.compile(r"([^\W\d]{3,9})\.?\s$")
_ZIP = re.compile(r"(?<=, [A-Z]{2} )\d{5}(?:-\d{4})?\b")

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,6}[A-Za-z]{2,24}\b")
_URL = re.compile(r"(?:https?://|www\.)(?:www\.)?((?:[\w-]{1,63}\.){1,6}[A-Za-z]{2,24})\b(?:[^\s<>()\[\]\"]*[\w/])?")
_CODE = re.compile(
    r"""(?x) (?=[A-Z]) \b (?:
      (?P<STANDARD> (?:ISO|IEC|IEEE|EN|BS|DIN|RFC|ANSI|ASTM|CSA|NFPA|FIPS|NIST\sSP) (?:/[A-Z]{2,4})?
        [\s-]?[A-Z]?\d{2,5} (?:[-.]\d{1,3})? ) (?::\d{4})?
    | (?:NYSE|NASDAQ|Nasdaq|TSX|TSXV|LSE|ASX|AMEX):\s? (?P<TICKER> [A-Z]{1,5} (?:\.[A-Z]{1,2})? )
    | (?P<SENSITIVE> [A-CEGHJ-PR-TW-Z]{2} [ ]?\d\d[ ]?\d\d[ ]?\d\d[ ]? [A-D] )
    | (?P<POSTCODE> [ABCEGHJ-NPRSTVXY]\d[A-Z][ ]\d[A-Z]\d | [A-Z]{1,2}\d[A-Z\d]?[ ]\d[ABD-HJLNP-UW-Z]{2} )
    ) \b"""
)


class Literal(NamedTuple):
    start: int
    end: int
    type: str
    label: str

    @property
    def key(self) -> str:
        name = "".join(_SIGNS.get(character, character) for character in self.label.replace(".", " "))
        return f"entity:{'ticker-' if self.type == 'TICKER' else ''}{key_of(name)}"


def literals(text: str, language: Language, own: dict[str, re.Pattern[str]]) -> list[Literal]:
    """In order, without overlaps. `own` holds the user's patterns, by type."""
    found = [*_addresses(text), *_codes(text), *_numbers(text, language)]
    for type, pattern in own.items():
        matches = (match for match in pattern.finditer(text) if re.search(r"\w", match[0]))
        found += (Literal(*match.span(), type, " ".join(match[0].split())[:100]) for match in matches)
    # No other label may quote a part of a sensitive number.
    hidden = [literal for literal in found if literal.type == SENSITIVE]
    kept: list[Literal] = []
    for literal in sorted(found, key=lambda literal: (literal.start, literal.type != SENSITIVE, -literal.end)):
        if literal in hidden and kept and literal.start < kept[-1].end:
            kept.pop()
        if not kept or literal.start >= kept[-1].end:
            kept.append(literal)
    return kept


def _addresses(text: str) -> Iterator[Literal]:
    for sign in re.finditer("@", text):
        match = _EMAIL.search(text, max(0, sign.start() - 64), sign.end() + 255)
        # In angle brackets after "article" or "Message-ID", the same form identifies a message.
        if match and not re.search(
            r"(?i)(article|-id:|references:|reply-to:|>)\s*<$", text[max(0, match.start() - 20) : match.start()]
        ):
            yield Literal(*match.span(), "EMAIL", match[0].lower())
    if "http" in text or "www." in text:
        yield from (Literal(*match.span(), "URL", match[1].lower()) for match in _URL.finditer(text))


def _codes(text: str) -> Iterator[Literal]:
    for match in _CODE.finditer(text):
        type = match.lastgroup or ""
        label = re.sub(r"^(ISO|IEC|IEEE|RFC|EN|BS|DIN)[ -]?(?=\d)", r"\1 ", " ".join(match[type].split()))
        yield Literal(*match.span(type), type, "national id" if type == SENSITIVE else label)


def _numbers(text: str, language: Language) -> Iterator[Literal]:
    for number in _NUMBER_START.finditer(text):
        for pattern, read in _NUMBER_FORMS:
            if (match := pattern.match(text, number.start())) and (literal := read(match, language)):
                yield literal
                break


def _card(match: re.Match[str], _: Language) -> Literal | None:
    return Literal(*match.span(), SENSITIVE, "card number") if _passes_luhn(match[0]) else None


def _national_id(match: re.Match[str], _: Language) -> Literal:
    return Literal(*match.span(), SENSITIVE, "national id")


def _introduced_id(match: re.Match[str], language: Language) -> Literal | None:
    """Nine digits are too common to go by their form alone."""
    introduced = _INSURANCE_WORDS.search(match.string, max(0, match.start() - 60), match.start())
    return _national_id(match, language) if introduced or (match[1] == "-" and _passes_luhn(match[0])) else None


def _phone(match: re.Match[str], _: Language) -> Literal | None:
    digits = re.sub(r"\D", "", match[0])
    if re.fullmatch(r"1?[2-9]\d{9}", digits) and not re.match(r"\+[^1]", match[0]):
        return Literal(*match.span(), "PHONE", f"{digits[-10:-7]}-{digits[-7:-4]}-{digits[-4:]}")
    return Literal(*match.span(), "PHONE", match[0]) if 9 <= len(digits) <= 15 else None


def _date(start: int, end: int, year: str, month: str, day: str, language: Language) -> Literal | None:
    named = (number for number, names in enumerate(language.months, 1) if key_of(month) in names)
    try:
        date = datetime.date(int(year), int(month) if month.isdigit() else next(named, 0), int(day))
    except ValueError:
        return None
    return Literal(start, end, "DATE", date.isoformat())


def _month_first(match: re.Match[str], language: Language) -> Literal | None:
    month = _WORD_BEFORE.search(match.string, max(0, match.start() - 11), match.start())
    return _date(month.start(), match.end(), match[2], month[1], match[1], language) if month else None


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


_NUMBER_FORMS: list[tuple[re.Pattern[str], Callable[[re.Match[str], Language], Literal | None]]] = [
    (_CARD, _card),
    (_SOCIAL_SECURITY, _national_id),
    (_SOCIAL_INSURANCE, _introduced_id),
    (_PHONE, _phone),
    (_ISO_DATE, lambda match, language: _date(*match.span(), match[1], match[2], match[3], language)),
    (_DAY_FIRST, lambda match, language: _date(*match.span(), match[3], match[2], match[1], language)),
    (_DAY_AND_YEAR, _month_first),
    (_PERCENT, lambda match, _: Literal(*match.span(), "PERCENT", f"{match[1].replace(',', '.')}%")),
    (_MONEY, lambda match, _: Literal(*match.span(), "MONEY", " ".join(match[0].split()))),
    (_ZIP, lambda match, _: Literal(*match.span(), "POSTCODE", match[0])),
]
