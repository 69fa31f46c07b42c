"""Printed pages back to running text: lines to paragraphs, broken words to whole ones, large type to headings."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from searchapp.content.draft import Draft

LINE_END_HYPHEN = "\ufffe"
_BROKEN_WORD = re.compile(rf"\b(\w++){LINE_END_HYPHEN}\s*(\w+)")
_WORD = re.compile(r"\w+")
_ITEM = re.compile(r"[•◦▪■●○‣\ue000-\uf8ff]|[-–*] |\(?\w{1,2}[.)] ")
_LARGER = 1.15
_WIDER_GAP = 1.25
_SHORT_LINE = 0.7
_LONGEST_HEADING = 120


class Line(NamedTuple):
    text: str
    size: float
    first_y: float
    last_y: float
    """Lower than `first_y` where a hyphen has joined two lines already."""


class Paragraph(NamedTuple):
    text: str
    size: float = 0


def join_lines(lines: list[Line]) -> list[Paragraph]:
    if not lines:
        return []
    gaps = [above.last_y - below.first_y for above, below in pairwise(lines)]
    steps = sorted(gap for gap, line in zip(gaps, lines, strict=False) if gap > line.size / 2)
    usual_gap = steps[len(steps) // 4] if steps else 0
    full_width = sorted(len(line.text.partition(LINE_END_HYPHEN)[0]) * line.size for line in lines)[len(lines) * 3 // 4]
    groups = [[lines[0]]]
    for (above, line), gap in zip(pairwise(lines), gaps, strict=True):
        apart = (
            not 0 < gap <= _WIDER_GAP * usual_gap
            or max(above.size, line.size) > _LARGER * min(above.size, line.size)
            or len(above.text) * above.size < _SHORT_LINE * full_width
        )
        is_superscript = abs(gap) < max(above.size, line.size) / 2
        if _ITEM.match(line.text) or (apart and not is_superscript and not line.text[0].islower()):
            groups.append([])
        groups[-1].append(line)
    return [Paragraph(" ".join(line.text for line in group), min(line.size for line in group)) for group in groups]


def write_pages(pages: list[list[Paragraph]], draft: Draft, bookmarks: Collection[str] = ()) -> None:
    sizes: Counter[int] = Counter()
    whole_words: set[str] = set()
    for text, size in (paragraph for page in pages for paragraph in page):
        sizes[round(size)] += len(text) if size else 0
        whole_words.update(_WORD.findall(_BROKEN_WORD.sub("", text).lower()))
    body_size = max(sizes, key=sizes.__getitem__, default=0)

    def mend(word: re.Match[str]) -> str:
        """The rest of the document tells "long-term", which keeps its hyphen, from "infor-mation", which loses it."""
        start, end = word.groups()
        joined = start + end
        is_compound = {start.lower(), end.lower()} <= whole_words or not (joined.isupper() or end.islower())
        return f"{start}-{end}" if is_compound and joined.lower() not in whole_words else joined

    for number, page in enumerate(pages, 1):
        draft.page(number)
        for text, size in page:
            text = _BROKEN_WORD.sub(mend, text)
            is_large = size > _LARGER * body_size and len(text) <= _LONGEST_HEADING and not text.endswith((".", ","))
            if text in bookmarks or (is_large and sum(map(str.isalpha, text)) > 2):
                draft.heading(text, may_be_title=False)
            else:
                draft.paragraph(text)
