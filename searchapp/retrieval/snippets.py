"""Finding a query's words in a text, and the passage that shows them best."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from string import ascii_letters
from typing import NamedTuple

from rapidfuzz.distance import OSA

from searchapp.analysis import spans, stems, words
from searchapp.retrieval.tree import TEXT_FIELDS, Fuzzy, Phrase, Prefix

_LENGTH = 240
_LEAD = 70
_MOST_MARKS = 200
_LONGEST_WORD = 40
_BLOCK = 2000
# Spellings that a search by a word's start would miss: letters that fold to others, and U.S.
_FOLDED = re.compile(r"[\xaa-\u1fff\u2070-\u218f\u2c00-\U0010ffff](?<!\s)\S{0,20}")
_DOTTED = re.compile(r"\.[A-Za-z]\b")
_ONLY_LETTERS = bytes(ord(chr(code).lower()) if chr(code) in ascii_letters else ord(" ") for code in range(256))
_REST_OF_CHUNK = re.compile(r"\S{0,200}")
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
    focus: int
    """Where its first highlight stands there."""


class Highlighter:
    """Only the words that start like one of the query's are analysed, so a long text costs little."""

    def __init__(self, sought: Iterable[Phrase | Prefix | Fuzzy]) -> None:
        self._sought = [leaf for leaf in dict.fromkeys(sought) if leaf.field in TEXT_FIELDS]
        self._weights = [min(len(leaf.text), 10) for leaf in self._sought]
        self._by_language: dict[str, tuple[set[str], list[list[str]]]] = {}

    def marks(self, text: str, language: str, start: int = 0, end: int | None = None) -> Iterator[Mark]:
        if not self._sought:
            return
        starts, forms = self._prepared(language)
        end = len(text) if end is None else min(end, len(text))
        done = marked = start
        for block in range(start, end, _BLOCK):
            for place in _places(text[block : min(end, block + _BLOCK + _LONGEST_WORD)], starts):
                if (at := block + place) < done:
                    continue
                chunk_start = max(done, at - _LONGEST_WORD)
                chunk_start = text.rfind(" ", chunk_start, at) + 1 or chunk_start
                done = _REST_OF_CHUNK.match(text, at).end()  # type: ignore[union-attr]
                for word in spans(text, language, chunk_start, done):
                    if word[0] >= marked and (mark := self._mark(text, language, word, forms)):
                        marked = mark.end
                        yield mark

    def snippet(self, text: str, language: str, otherwise: int = 0) -> Snippet:
        """`otherwise` is where to start in a text that has none of the words."""
        marks, best = self._marks_to_best_window(text, language)
        start = _opening(text, min(otherwise, len(text)) if best is None else best)
        end = start + _LENGTH
        if end < len(text) and (space := text.rfind(" ", end - _LONGEST_WORD, end)) > start:
            end = space
        marks = [mark for mark in marks if start <= mark.start < end]
        shown, highlights, done = "… " if start else "", [], start
        for mark_start, mark_end, _ in marks:
            shown += _one_line(text[done:mark_start])
            marked = " ".join(text[mark_start:mark_end].split())
            highlights.append((len(shown), len(shown) + len(marked)))
            shown, done = shown + marked, mark_end
        shown += _one_line(text[done:end].rstrip()) + (" …" if max(done, end) < len(text) else "")
        return Snippet(shown, highlights, start, marks[0].start if marks else start)

    def _marks_to_best_window(self, text: str, language: str) -> tuple[list[Mark], int | None]:
        """The best window has the most different parts of the query, the long ones above all. Gives its start too."""
        marks: list[Mark] = []
        best, most, first = 0, 0, 0
        for mark in islice(self.marks(text, language), _MOST_MARKS):
            marks.append(mark)
            while marks[first].start + _LENGTH - _LEAD < mark.start:
                first += 1
            parts = {one.sought for one in marks[first:]}
            if (worth := sum(map(self._weights.__getitem__, parts))) > most:
                best, most = marks[first].start, worth
            if len(parts) == len(self._sought):  # none can be better, so the rest of the text need not be read
                marks += self.marks(text, language, mark.end, best + _LENGTH + _LONGEST_WORD)
                break
        return marks, best if marks else None

    def _prepared(self, language: str) -> tuple[set[str], list[list[str]]]:
        if language not in self._by_language:
            forms = [stems(one.text, language) if isinstance(one, Phrase) else words(one.text) for one in self._sought]
            starts = {_start(leaf, form[0]) for leaf, form in zip(self._sought, forms, strict=True)}
            self._by_language[language] = starts, forms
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
    form = form[:-2] if len(form) > 5 else form[:-1] if len(form) > 2 and form[-1] in "ei" else form
    return form[:_LONGEST_WORD].rstrip("+#")


def _places(text: str, starts: set[str]) -> list[int]:
    """Where words may begin with these starts. Compiling a pattern for a query would take longer than all the rest."""
    letters = f" {text}".encode("ascii", "replace").translate(_ONLY_LETTERS).decode()
    found = [dot.start() for dot in _DOTTED.finditer(text)]
    if not text.isascii():
        found += [run.start() for run in _FOLDED.finditer(text)]
    for start in starts:
        searched, sought = (letters, f" {start}") if start.isalpha() else (text, start)
        place = -1
        while (place := searched.find(sought, place + 1)) >= 0:
            found.append(place)
    return sorted(found)


def _one_line(text: str) -> str:
    """A dot parts headings and list items, which end without punctuation."""
    dotted = _BARE_BREAK.sub(" · ", text) if "\n\n" in text else text
    return " ".join(f"[{dotted}]".split())[1:-1]


def _opening(text: str, at: int) -> int:
    """The start of the sentence, or failing that of a word, a little before a place."""
    earliest = max(0, at - _LEAD)
    before = text[earliest:at]
    if (sentence := max(before.rfind(". "), before.rfind(".\n"), before.rfind("\n\n"))) >= 0:
        return earliest + len(before) - len(before[sentence + 2 :].lstrip())
    return earliest + before.find(" ") + 1 if earliest else 0
