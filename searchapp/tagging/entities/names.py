"""Where names may stand in a passage, what their keys are, and what their own words say of their type."""

import re
from collections.abc import Container, Iterator
from itertools import pairwise

from searchapp.tagging.entities.scheme import ORG, PERSON, PLACE
from searchapp.tagging.tokens import OPENING, RUNNING, SHOUTED, Passage, Span

MOST_TOKENS = 9
EVERYDAY = 4.0
"""The commonness from which a word is likely to be capitalised for other reasons than being a name."""

ACTING, COUNTABLE, DEFINITE, LOCATED, NUMBERED = "acting", "countable", "definite", "located", "numbered"
INCORPORATED, MODIFYING, TRAILING = "incorporated", "modifying", "trailing"

_CAPITALS = re.compile(r"[CAI]+")
_CAPITALS_AND_TITLES = re.compile(r"[CAIT]+")
_NUMERAL = re.compile(r"[A-Z]\.?|[IVX]+|[A-Z]\.\d+")
_LOOSE_LINKS = ("and", "et", "und", "for", "for-the", "on", "pour", "sur", "s", "of-the")


def runs(passage: Passage) -> list[Span]:
    """Capitalised words in a row, across tight links such as "of". Each is likely to be one name."""
    found = (_without_office(passage, *run) for run in _joined(passage, _CAPITALS, _LOOSE_LINKS))
    return [run for run in found if passage.shapes[run[0] : run[1]].strip("I") and not _is_label(passage, *run)]


def chains(passage: Passage) -> list[Span]:
    """Capitalised words across every link: no name reaches beyond its chain."""
    return _joined(passage, _CAPITALS_AND_TITLES, ())


def name_key(passage: Passage, start: int, end: int, places: Container[str]) -> str:
    """Without middle initials, and without a legal form where the rest is distinctive: Texaco Inc is Texaco."""
    language, keys, shapes = passage.language, passage.keys[start:end], passage.shapes[start:end]
    if len(keys) == 1:
        return keys[0]
    if shapes in ("CIC", "CIIC"):
        return f"{keys[0]}-{keys[-1]}"
    keys = [key for key in keys if key[:1].isalnum()]
    rest = list(keys)
    while len(rest) > 1 and rest[-1] in language.legal_forms:
        del rest[-2 if rest[-2] == "and" and len(rest) > 2 else -1 :]
    if (len(rest) > 1 or language.commonness(rest[0]) < EVERYDAY) and "-".join(rest) not in places:
        keys = rest
    return "-".join(keys)


def trimmed(passage: Passage, start: int, end: int) -> Span | None:
    """What a model marked, without articles, titles and punctuation at its ends; None if it is no name."""
    shapes = passage.shapes
    while start < end and shapes[start] not in "CAI":
        start += 1
    while start < end and shapes[end - 1] not in "CAI":
        end -= 1
    if end - start > MOST_TOKENS or not shapes[start:end].strip("I") or _is_label(passage, start, end):
        return None
    pieces = [piece.span() for piece in _CAPITALS_AND_TITLES.finditer(shapes, start, end)]
    linked = all(_link(passage, left[1], right[0], ()) for left, right in pairwise(pieces))
    return (start, end) if linked else None


def cue(passage: Passage, start: int, end: int) -> str:
    """The type that a name's own words, or a title before it, give away."""
    language, keys, shapes = passage.language, passage.keys[start:end], passage.shapes[start:end]
    if len(keys) > 1:
        if keys[-1] in language.legal_forms:
            return ORG
        link = next((at for at in range(1, len(keys)) if passage.shapes[start + at] in "of"), len(keys))
        head = keys[0] if language.head_first else keys[link - 1]
        leading = keys[0] if len(keys) == 2 else ""
        for heads, word in ((language.heads, head), (language.heads, keys[-1]), (language.leading_heads, leading)):
            for type, words in heads.items():
                if word in words and not (type == PLACE and (follows_title(passage, start) or "A" in shapes)):
                    return type
    return PERSON if is_titled(passage, start, end) else ""


def is_titled(passage: Passage, start: int, end: int) -> bool:
    """ "Ms Ruiz" and "Governor Ana Ruiz", but not "Manager Training"."""
    if not follows_title(passage, start) or not re.fullmatch("[CI]{0,2}C", passage.shapes[start:end]):
        return False
    return len(passage.keys[start - 1]) <= 4 or passage.language.commonness(passage.keys[end - 1]) < EVERYDAY


def is_certain(passage: Passage, start: int, end: int) -> bool:
    """A company's name, whole: the model would have nothing to add."""
    before = passage.keys[start - 1] if start else ""
    return (
        end - start > 1
        and passage.keys[end - 1] in passage.language.legal_forms
        and not passage.shapes[start:end].strip("CAI")
        and not (before in ("and", "s") and start > 1 and passage.shapes[start - 2] in "CA")
    )


def follows_title(passage: Passage, start: int) -> bool:
    return start > 0 and passage.shapes[start - 1] == "T"


def stands_out(passage: Passage, start: int) -> bool:
    """Its capitals are not explained by its place in a heading or at the start of a sentence."""
    case = passage.cases[start]
    return case == RUNNING or (case == OPENING and passage.shapes[start] != "C")


def signs(passage: Passage, start: int, end: int, places: Container[str]) -> Iterator[str]:
    """What the neighbouring words suggest that a name is."""
    language, shapes = passage.language, passage.shapes
    before, after = passage.keys[start - 1] if start else "", "".join(passage.keys[end : end + 1])
    alone = shapes[end : end + 1] not in ("w", "C", "A")
    if end - start > 1 and passage.keys[end - 1] in language.legal_forms:
        yield INCORPORATED
    if before in _LOOSE_LINKS and shapes[start - 2 : start - 1] == "C":
        yield TRAILING
    if shapes[end : end + 1] == "T":
        yield MODIFYING
    elif after in language.acts:
        yield ACTING
    elif shapes[end : end + 1] == "9" or (end - start > 1 and _NUMERAL.fullmatch(passage.tokens[end - 1])):
        yield NUMBERED
    elif alone and (before in language.indefinite or (shapes[end - 1] == "A" and passage.tokens[end - 1][-1] == "s")):
        yield COUNTABLE
    elif alone and shapes[start - 1 : end] == "aA":
        yield DEFINITE
    elif alone and before in language.locatives:
        yield LOCATED
    elif after == "," and shapes[end + 1 : end + 2] in ("C", "A"):  # Truro, England
        if passage.keys[end + 1] in places or "-".join(passage.keys[end + 1 : end + 3]) in places:
            yield LOCATED
    elif before == "," and shapes[start - 2 : start - 1] == "C" and passage.keys[start - 2] in places:
        yield LOCATED


def short_forms(passage: Passage, start: int, end: int) -> Iterator[str]:
    """The keys by which a text may go on to call this name: its first or last word, or its initials."""
    keys, shapes, language = passage.keys[start:end], passage.shapes[start:end], passage.language
    if re.fullmatch("[CA]I*C{1,2}", shapes):
        yield keys[0]
        if keys[-1] not in language.legal_forms:
            yield keys[-1]


def initials(passage: Passage, start: int, end: int) -> set[str]:
    words = [
        key for key, shape in zip(passage.keys[start:end], passage.shapes[start:end], strict=True) if shape in "CT"
    ]
    choices = words, [word for word in words if word not in passage.language.legal_forms], passage.keys[start:end]
    return {"".join(word[0] for word in choice) for choice in choices if len(choice) >= 2}


def _joined(passage: Passage, capitals: re.Pattern[str], refused: Container[str]) -> list[Span]:
    joined: list[Span] = []
    for piece in capitals.finditer(passage.shapes):
        start, end = piece.span()
        if joined and start - joined[-1][1] <= 2 and _link(passage, joined[-1][1], start, refused):
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
    return joined


def _without_office(passage: Passage, start: int, end: int) -> Span:
    """The name in "Secretary of State Ana Ruiz"."""
    after_title = passage.shapes.endswith(("To", "Toa"), 0, start)
    named = after_title and passage.shapes[start:end] in ("CCC", "CCIC")
    return start + (named and passage.language.commonness(passage.keys[end - 1]) < EVERYDAY), end


def _link(passage: Passage, start: int, end: int, refused: Container[str]) -> bool:
    link, language = "-".join(passage.keys[start:end]), passage.language
    if link == "and" and passage.keys[end] in language.legal_forms:  # Smith and Co
        return True
    if link == ",":  # Acme, Inc.
        return passage.keys[end] in language.legal_forms and len(passage.keys[end]) > 2
    return link in language.name_links and link not in refused and passage.keys[start - 1] not in language.legal_forms


def _is_label(passage: Passage, start: int, end: int) -> bool:
    """A field's name, as in "Subject:", or words in a line of capitals."""
    if passage.cases[start] == SHOUTED:
        return True
    return end - start == 1 and passage.tokens[end : end + 1] == [":"] and passage.cases[start] != RUNNING
