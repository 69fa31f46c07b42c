"""Did you mean. A correction is a word taken from documents that the reader may read."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import islice
from string import punctuation

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from searchapp.analysis import vocabulary, words
from searchapp.records import Mask
from searchapp.retrieval.matching import Matcher
from searchapp.retrieval.tree import Phrase
from searchapp.retrieval.usage import commonness
from searchapp.retrieval.view import View
from searchapp.storage.engines.queries import Boolean, Fuzzy, Words

_SHORTEST, _LONG, _LONGEST = 4, 7, 30
_MOST_CHECKED = 8
_ORDINARY = 3.6  # on the Zipf scale: even "recieve" and "definately" are rarer
_REAL = 2.0
_LIKELIER = 1.3  # twenty times
_FEW = 2  # a large index has most misspellings somewhere
_SAMPLE = 20
_CHARACTERS_READ = 100_000
_WHOLE_WORD = re.compile(r"(?<![\w-])\w+(?![\w-])")


class Spelling:
    def __init__(self, view: View, matcher: Matcher, typed: Iterable[str], matches: Mask) -> None:
        self._view = view
        self.corrections: dict[str, str] = {}
        """By the word as it was typed."""
        self.absent: set[str] = set()
        """The unusual words that no readable document has."""
        if np.count_nonzero(matches) > _FEW:
            return
        bare = dict.fromkeys(text.strip(punctuation) for text in typed)
        for text in islice(filter(self._is_doubtful, bare), _MOST_CHECKED):
            holders = len(view.rank(matcher.query(Phrase(text)), view.readable, _FEW + 1).numbers)
            if not holders:
                self.absent.add(text)
            if holders <= _FEW and not _is_acronym(text) and (better := self._correction(words(text)[0], holders)):
                self.corrections[text] = better

    def corrected(self, query: str, chosen: Collection[str]) -> str:
        """The query with the corrections of some of its words; empty if they have none."""
        known = {text: better for text, better in self.corrections.items() if text in chosen}
        changed = _WHOLE_WORD.sub(lambda word: known.get(word[0], word[0]), query) if known else query
        return "" if changed == query else changed

    def is_nonsense(self, length: int) -> bool:
        """Whether most of a query of so many words is in no document and no dictionary."""
        unknown = self.absent - set(self.corrections)
        count = sum(commonness(self._view, words(text)[0]) < _REAL for text in unknown)
        return 2 * count > min(length, _MOST_CHECKED)

    def _is_doubtful(self, text: str) -> bool:
        """Never a code."""
        found = words(text)
        return len(found) == 1 and found[0].isalpha() and commonness(self._view, found[0]) < _ORDINARY

    def _correction(self, word: str, holders: int) -> str:
        if not _SHORTEST <= len(word) <= _LONGEST:
            return ""
        own = commonness(self._view, word)
        for distance in (1, 2) if len(word) >= _LONG and not holders else (1,):
            for other, documents in self._near(word, distance):
                is_likelier = own < _REAL or commonness(self._view, other) - own >= _LIKELIER * distance
                if is_likelier and documents > holders * _SAMPLE // (2 * _FEW):
                    return other
        return ""

    def _near(self, word: str, distance: int) -> list[tuple[str, int]]:
        """With the number of sampled documents that have each; the likeliest first."""
        view, counts = self._view, Counter[str]()
        query = Boolean(must=(Fuzzy("words", word, distance),), must_not=(Words("words", (word,)),))
        for text in view.catalogue.texts(view.rank(query, view.readable, _SAMPLE).numbers):
            known = set(vocabulary(text.content[:_CHARACTERS_READ]).split()) - {word}
            found = process.extract(word, list(known), scorer=OSA.distance, score_cutoff=distance, limit=None)
            counts.update(other for other, _, _ in found if other.isalpha())
        # Few people get the first letter wrong.
        return sorted(counts.items(), key=lambda one: (one[0][0] != word[0], -one[1], one[0]))


def _is_acronym(text: str) -> bool:
    """Such as SSRI or mRNA. One letter away lies another thing, not a better spelling."""
    return len(text) < _LONG and any(map(str.isupper, text[1:]))
