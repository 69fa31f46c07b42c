"""Sentences quoted as evidence, and finding one again in its document."""

import re

_REACH = 160
_WORDS_MATCHED = 12
_SENTENCE_END = re.compile(r"(?<=[^A-Z][.!?])\s+(?=[^a-z\d])|\n\s*\n|\n {2,}")


def sentence_around(text: str, start: int, end: int) -> str:
    """On one line. A long one is cut between words."""
    before = _SENTENCE_END.split(text[max(0, start - _REACH) : start + 1])
    after = _SENTENCE_END.split(text[end - 1 : end + _REACH])
    opening, closing = before[-1][:-1], after[0][1:]
    if len(before) == 1 and start > _REACH:
        opening = "… " + re.sub(r"^\S*\s", "", opening)
    if len(after) == 1 and end + _REACH < len(text):
        closing = re.sub(r"\s\S*$", "", closing) + " …"
    return " ".join((opening + text[start:end] + closing).split())


def opening_words(sentence: str) -> str:
    """Enough of a quoted sentence to find it by."""
    return " ".join(sentence.strip("… ").split()[:_WORDS_MATCHED])


def start_of(quote: str, text: str) -> int:
    """0 if it is not there, as when the file has changed."""
    found = re.search(r"\s+".join(map(re.escape, opening_words(quote).split())), text)
    return found.start() if found else 0
