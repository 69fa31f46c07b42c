"""Cutting a document into the passages that get a meaning vector."""

import math
import re
from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from searchapp.records import TITLE_BREAK, Section

MOST_PASSAGES = 100
_LONGEST = 1000  # characters: with a title, about all that the model reads
_SHORTEST = 300
_REACH = 150
_BREAKS = tuple(map(re.compile, (r"\n\n", r"[.!?。]\s+", r"\s+")))
_LONGEST_LABEL = 200


class Passage(NamedTuple):
    start: int
    text: str


def passages(title: str, text: str, sections: list[Section]) -> list[Passage]:
    """The first is the title and opening. The others follow the headings, and carry theirs and the title."""
    starts = _starts(text, sections)
    spans = list(pairwise([*starts, len(text)]))
    if len(spans) > MOST_PASSAGES:
        spans = [spans[place * (len(spans) - 1) // (MOST_PASSAGES - 1)] for place in range(MOST_PASSAGES)]
    found = [Passage(0, title + TITLE_BREAK + text[: 2 * _LONGEST])]
    for start, end in spans[1:]:
        place = bisect_right(sections, start, key=lambda section: section.start)
        heading = sections[place - 1].heading if place else ""
        labels = [title] if text.startswith(heading, start) else [title, heading]
        found.append(Passage(start, TITLE_BREAK.join([*(one[:_LONGEST_LABEL] for one in labels), text[start:end]])))
    return found


def _starts(text: str, sections: list[Section]) -> list[int]:
    """Short sections join the next, and long ones are cut into equal parts."""
    edges = [0]
    for section in sections:
        if edges[-1] + _SHORTEST <= section.start <= len(text) - _REACH:
            edges.append(section.start)
    starts = []
    for start, end in pairwise([*edges, len(text)]):
        parts = math.ceil((end - start) / _LONGEST)
        starts += [start, *(_break_before(text, start + part * (end - start) // parts) for part in range(1, parts))]
    return starts


def _break_before(text: str, at: int) -> int:
    for pattern in _BREAKS:
        if found := list(pattern.finditer(text, at - _REACH, at)):
            return found[-1].end()
    return at
