"""The company that a query's words keep in its best hits: the words and the terms that stand near them."""

import math
from collections import Counter
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from searchapp.analysis import words
from searchapp.records import Numbers
from searchapp.retrieval.relations import WINDOW
from searchapp.retrieval.snippets import Highlighter
from searchapp.retrieval.tree import Phrase
from searchapp.retrieval.usage import commonness
from searchapp.retrieval.wording import Wording
from searchapp.storage.lists import count_within, distinct, owners

_CHARACTERS_READ = 30_000
_MOST_PLACES = 12
_MOST_WORDS = 20
_WORDS_WEIGHED = 100
_MOST_LINKS = 30
_MOST_SHOWN = 3
_TOO_COMMON, _RARE = 6.0, 2.5  # on the Zipf scale


class Feedback:
    """Only readable documents count, for what is chosen and for how rare it is."""

    def __init__(self, wording: Wording, hits: dict[int, float]) -> None:
        """`hits` says how far to trust each document."""
        view = self._view = wording.view
        highlighter = Highlighter(map(Phrase, wording.terms))
        mentions = view.catalogue.mentions(hits)
        near_words: dict[str, float] = {}
        near_tags: dict[int, float] = {}
        for text, trust in zip(view.catalogue.texts(hits), hits.values(), strict=True):
            marks = islice(highlighter.marks(text.content[:_CHARACTERS_READ], text.language), _MOST_PLACES)
            spans = _windows([mark.start for mark in marks] or [0])
            counts = Counter(word for start, end in spans for word in words(text.content[start:end])[bool(start) : -1])
            length = math.hypot(*counts.values())
            for word, count in counts.items():
                near_words[word] = near_words.get(word, 0) + trust * count / length
            if (rows := mentions.get(text.number)) is not None:
                is_near = np.searchsorted(np.ravel(spans), rows[:, 1], "right") % 2 == 1
                for tag in {view.taxonomy.merged.get(tag, tag) for tag in rows[is_near, 0].tolist()}:
                    near_tags[tag] = near_tags.get(tag, 0) + trust
        self.words = self._telling(near_words, wording.fillers)
        self._links, self._weights = self._linking(near_tags)

    def shared(self, numbers: Numbers) -> NDArray[np.float64]:
        """For each document, the weight of the linking terms that it has."""
        tags, lengths = self._view.taxonomy.table.by_document.gather(numbers)
        is_link = np.isin(tags, self._links)
        weights = self._weights[self._links.searchsorted(tags[is_link])]
        return np.bincount(owners(lengths)[is_link], weights, len(numbers)).astype(np.float64)

    def most_linked(self, allowed: NDArray[np.bool_], most: int) -> Numbers:
        """The documents that have the most of the linking terms."""
        numbers, lengths = self._view.taxonomy.table.by_tag.gather(self._links)
        sums = np.bincount(numbers, self._weights.repeat(lengths), len(allowed)) * allowed
        found = np.flatnonzero(sums)
        return found[np.argsort(-sums[found], kind="stable")[:most]].astype(np.int32)

    def labels(self, number: int) -> list[str]:
        """Of the strongest linking terms that a document has."""
        is_held = np.isin(self._links, self._view.taxonomy.table.by_document.row(number))
        best = self._links[is_held][np.argsort(-self._weights[is_held], kind="stable")[:_MOST_SHOWN]]
        return [tag.label for tag in self._view.tags(best)]

    def _telling(self, near: dict[str, float], fillers: frozenset[str]) -> dict[str, float]:
        usable = [word for word in near if len(word) > 2 and word.isalpha() and word not in fillers]
        weights = {
            word: near[word] * (_TOO_COMMON - max(_RARE, commonness(self._view, word)))
            for word in sorted(usable, key=lambda word: -near[word])[:_WORDS_WEIGHED]
        }
        best = sorted(weights, key=lambda word: -weights[word])[:_MOST_WORDS]
        return {word: weights[word] for word in best if weights[word] > 0}

    def _linking(self, near: dict[int, float]) -> tuple[Numbers, NDArray[np.float64]]:
        """Tags in ascending order, and their weights. One that a single document has links nothing."""
        view, table = self._view, self._view.taxonomy.table
        tags = distinct(np.fromiter(near, np.int32))[0]
        tags = view.nameable(tags[table.is_subject[tags] & (table.frequency[tags] > 1)])
        holders = table.frequency[tags] if view.reader.unrestricted else count_within(table.by_tag, tags, view.readable)
        rarity = np.log((np.count_nonzero(view.readable) + 1) / np.maximum(holders, 1))
        weights = np.array([near[tag] for tag in tags.tolist()]) * rarity * (holders > 1)
        best = np.sort(np.argsort(-weights, kind="stable")[: min(_MOST_LINKS, np.count_nonzero(weights))])
        return tags[best], weights[best]


def _windows(places: list[int]) -> list[tuple[int, int]]:
    """The stretches of text round some places, joined where they overlap."""
    spans: list[tuple[int, int]] = []
    for place in places:
        start = spans.pop()[0] if spans and spans[-1][1] >= place - WINDOW else max(0, place - WINDOW)
        spans.append((start, place + WINDOW))
    return spans
