"""Finding a query's words in a text, and the passage that shows them best."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from rapidfuzz.distance import OSA

from searchapp.analysis import spans, stems, words
from searchapp.records import Content, Section
from searchapp.retrieval.tree import TEXT_FIELDS, Fuzzy, Phrase, Prefix

_LENGTH = 240
_LEAD = 70
_MOST_MARKS = 200
_LONGEST_WORD = 40
_FOLDED = r"[\xaa-\u1fff\u2c00-\U0010ffff]|\.[a-z]\."  # letters whose folded form the search by start would miss
_REST_OF_CHUNK = re.compile(r"\S{0,200}")
_SPACE = re.compile(r"\s+")
_BARE_BREAK = re.compile(r"\n\n(?<![.,:;!?\"”)\s]\n\n)")


class Mark(NamedTuple):
    start: int
    end: int
    sought: int
    """Which of the query's parts stands here."""


class Snippet(NamedTuple):
    text: str
    highlights: list[tuple[int, int]]
    """Offsets in the snippet."""
    start: int
    """Where it starts in the document's text."""
    section: Section


class Highlighter:
    """A regular expression finds the places worth analysing, so a long text costs little."""

    def __init__(self, sought: Iterable[Phrase | Prefix | Fuzzy]) -> None:
        self._sought = [leaf for leaf in dict.fromkeys(sought) if leaf.field in TEXT_FIELDS]
        self._by_language: dict[str, tuple[re.Pattern[str], list[list[str]]]] = {}

    def marks(self, text: str, language: str, start: int = 0, end: int | None = None) -> Iterator[Mark]:
        if not self._sought:
            return
        finder, forms = self._prepared(language)
        lowered = text[start:end].replace("İ", "I").lower()
        done = marked = start
        for candidate in finder.finditer(lowered):
            if (at := start + candidate.start()) < done:
                continue
            chunk_end = _REST_OF_CHUNK.match(text, at).end()  # type: ignore[union-attr]
            chunk_start = max(done, at - _LONGEST_WORD, text.rfind(" ", max(0, at - _LONGEST_WORD), at) + 1)
            for word in spans(text, language, chunk_start, chunk_end):
                if word[0] >= marked and (mark := self._mark(text, language, word, forms)):
                    marked = mark.end
                    yield mark
            done = chunk_end

    def snippet(self, content: Content, language: str, otherwise: int = 0) -> Snippet:
        """`otherwise` is where to start in a text that has none of the words."""
        text = content.text
        marks, best = self._marks_to_best_window(text, language)
        start = _opening(text, min(otherwise, len(text)) if best is None else best)
        end = start + _LENGTH
        if end < len(text) and (space := text.rfind(" ", end - _LONGEST_WORD, end)) > start:
            end = space
        shown, highlights, done = "… " if start else "", [], start
        for mark in (mark for mark in marks if start <= mark.start < end):
            shown += _one_line(text[done : mark.start])
            marked = _SPACE.sub(" ", text[mark.start : mark.end])
            highlights.append((len(shown), len(shown) + len(marked)))
            shown, done = shown + marked, mark.end
        shown += _one_line(text[done:end].rstrip()) + (" …" if max(done, end) < len(text) else "")
        hit = next((mark.start for mark in marks if mark.start >= start), start)
        place = bisect_right(content.sections, hit, key=lambda section: section.start)
        return Snippet(shown, highlights, start, content.sections[place - 1] if place else Section(0))

    def _marks_to_best_window(self, text: str, language: str) -> tuple[list[Mark], int | None]:
        """The best window has the most different parts of the query, the long ones above all. Gives its start too."""
        weights = [min(len(leaf.text), 10) for leaf in self._sought]
        marks: list[Mark] = []
        best, most, first = 0, 0, 0
        for mark in islice(self.marks(text, language), _MOST_MARKS):
            marks.append(mark)
            while marks[first].start + _LENGTH - _LEAD < mark.start:
                first += 1
            if (worth := sum(weights[part] for part in {one.sought for one in marks[first:]})) > most:
                best, most = marks[first].start, worth
            if most == sum(weights):  # none can be better, so the rest of the text need not be read
                return marks + list(self.marks(text, language, mark.end, best + _LENGTH + _LONGEST_WORD)), best
        return marks, best if marks else None

    def _prepared(self, language: str) -> tuple[re.Pattern[str], list[list[str]]]:
        if language not in self._by_language:
            forms = [stems(one.text, language) if isinstance(one, Phrase) else words(one.text) for one in self._sought]
            starts = {_start(leaf, form[0]) for leaf, form in zip(self._sought, forms, strict=True)}
            self._by_language[language] = re.compile("|".join([*map(_at_word_start, starts), _FOLDED])), forms
        return self._by_language[language]

    def _mark(self, text: str, language: str, first: tuple[int, int, str, str], forms: list[list[str]]) -> Mark | None:
        start, end, word, stem = first
        best = None
        for place, (leaf, form) in enumerate(zip(self._sought, forms, strict=True)):
            if isinstance(leaf, Fuzzy):
                found = end if OSA.distance(word, form[0]) <= leaf.distance else 0
            elif isinstance(leaf, Prefix):
                found = end if word in form[:-1] or word.startswith(form[-1]) else 0
            elif stem != form[0]:
                continue
            else:
                run = list(islice(spans(text, language, start), len(form))) if form[1:] and not leaf.slop else [first]
                found = run[-1][1] if leaf.slop or [one[3] for one in run] == form else 0
            if found and (not best or found > best.end):
                best = Mark(start, found, place)
        return best


def _start(leaf: Phrase | Prefix | Fuzzy, form: str) -> str:
    """What every spelling of a word starts with; stemmers rewrite a letter or two at the end."""
    if isinstance(leaf, Fuzzy):
        return form[0]
    return form[:-2] if len(form) > 5 else form[:-1] if len(form) > 2 and form[-1] in "ei" else form


def _one_line(text: str) -> str:
    """A dot parts headings and list items, which end without punctuation."""
    return _SPACE.sub(" ", _BARE_BREAK.sub(" · ", text))


def _at_word_start(start: str) -> str:
    """The look-behind comes last, so that it is tried only where the letters have matched."""
    return f"{start}(?<![a-z]{start})" if start.isascii() and start.isalpha() else re.escape(start)


def _opening(text: str, at: int) -> int:
    """The start of the sentence, or failing that of a word, a little before a place."""
    earliest = max(0, at - _LEAD)
    before = text[earliest:at]
    if (sentence := max(before.rfind(". "), before.rfind(".\n"), before.rfind("\n\n"))) >= 0:
        return earliest + len(before) - len(before[sentence + 2 :].lstrip())
    return earliest + before.find(" ") + 1 if earliest else 0
