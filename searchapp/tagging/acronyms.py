"""Acronyms that a text defines: "Bank of Canada (BoC)", or "BoC (Bank of Canada)"."""

import re
from collections.abc import Iterator

from searchapp.tagging.tokens import Passage, Span

_MOST_WORDS = 9
_BRACKETED = re.compile(r"(?<=[wCAT],),?([AC]),")
_LEADING = re.compile(r"A,([wCT][wCATfoa]{1,8}),")


def definitions(passage: Passage) -> Iterator[tuple[int, Span]]:
    """The token of each acronym, and the span of its long form."""
    tokens = passage.tokens
    for match in _BRACKETED.finditer(passage.shapes):
        short, end = match.start(1), match.start() - 1
        if tokens[end] == "(" and is_acronym(tokens[short]):
            # The longest that fits: "enhancement program" also holds the letters of EEP.
            for start in range(passage.sentence(end, _MOST_WORDS)[0], end - 1):
                if abbreviates(passage, passage.keys[short], start, end):
                    yield short, (start, end)
                    break
    for match in _LEADING.finditer(passage.shapes):
        if tokens[match.start() + 1] == "(" and abbreviates(passage, passage.keys[match.start()], *match.span(1)):
            yield match.start(), match.span(1)


def is_acronym(token: str) -> bool:
    return 2 <= len(token) <= 10 and sum(map(str.isupper, token)) >= max(2, len(token) / 2)


def abbreviates(passage: Passage, letters: str, start: int, end: int) -> bool:
    """Every content word gives its first letter, in order, and may give more; the other words may give theirs."""
    if passage.shapes[start] not in "wCAT":
        return False
    reached = {0}
    for key, shape in zip(passage.keys[start:end], passage.shapes[start:end], strict=True):
        for position, part in enumerate(key.split("-")):
            optional = shape not in "wCAT" or position > 0 or key in passage.language.legal_forms
            taken = {at + length for at in reached for length in (1, 2, 3) if _gives(part, letters[at : at + length])}
            reached = taken | reached if optional else taken
    return len(letters) in reached


def _gives(word: str, letters: str) -> bool:
    rest = iter(word[1:])
    return bool(letters) and word[:1] == letters[0] and all(letter in rest for letter in letters[1:])
