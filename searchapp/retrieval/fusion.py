"""The default ranking of a few hundred candidates: words, their nearness, meaning, feedback and prominence."""

import math
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from searchapp.records import Mask, Numbers
from searchapp.retrieval import tree
from searchapp.retrieval.feedback import Feedback
from searchapp.retrieval.matching import Matcher
from searchapp.retrieval.nearness import meaning_of
from searchapp.retrieval.tree import Phrase
from searchapp.retrieval.wording import Wording
from searchapp.storage.engines.protocol import Ranked
from searchapp.storage.engines.queries import Boolean, Boost, Query
from searchapp.storage.lists import distinct

Scores = NDArray[np.float64]

_BY_WORDS = 100
_BY_PROMINENCE = 20
_BY_LINKS = 50
_LEADERS = 80
_PLENTY = 200  # with this many matches, a short query needs no related documents
_MOST_PAIRS = 24
_SLOP = 3

_FIELDS_SHORT = {"title": 0.6, "name": 0.3, "path": 0.2}
_FIELDS_LONG = {"title": 0.2, "name": 0.1}
_DECISIVE = 4  # words count in full once the best hit scores as much as this many of the rarest
_OTHER_FORM = 0.7
_PROXIMITY = 0.15
_MEANING_UNFAMILIAR, _MEANING_FAMILIAR = 1.0, 2.5
_OPENING = 0.3
_MATCH = 0.15
_PROMINENCE_SHORT, _PROMINENCE_LONG = 0.5, 0.1
_STUB = 0.3

_TRUSTED = 5
_TRUST_SPREAD = 0.15
_FEEDBACK_WORDS, _FEEDBACK_TERMS, _FEEDBACK_MEANING = 0.3, 0.05, 0.5

_MOST_RELATED_SHORT, _MOST_RELATED_LONG = 20, 100
_LEAST_COSINE, _LEAST_COSINE_WITH_WORDS = 0.3, 0.2
_LEAST_SHARE = 0.4
_FIRST_PAGE = 10
_GOOD_COSINE, _GOOD_STRENGTH = 0.42, 0.5


class Fusion:
    def __init__(
        self, wording: Wording, matcher: Matcher, forms: list[str], matches: Mask, allowed: Mask | None
    ) -> None:
        """`forms` are other ways to say it. `allowed` is where to look for related documents, if anywhere."""
        view = self._view = wording.view
        self._wording, self._matcher, self.forms = wording, matcher, forms
        self._is_broad = not wording.is_long and not wording.has_context
        if self._is_broad and not forms and np.count_nonzero(matches) >= _PLENTY:
            allowed = None
        self.meaning = meaning_of(view, " ".join(wording.phrases), list(wording.terms)) if wording.terms else None
        self.feedback: Feedback | None = None

        if self._is_broad and not forms:
            self._matcher = matcher.among(matches)
        query = self._by_words()
        top = view.rank(query, matches if allowed is None else allowed | matches, _BY_WORDS)
        more = [self._most_prominent(matches)]
        if allowed is not None:
            more += [] if matches[top.numbers].all() else [self._best(query, matches)]
            more += [self.meaning.nearest(allowed)] if self.meaning else []
        self.numbers: Numbers = distinct(np.concatenate([top.numbers, *more], dtype=np.int32))[0]
        self._measure(top, matches)

        if allowed is not None and not self._is_broad and len(self.numbers):
            trusted = self._trusted()
            self.feedback = Feedback(wording, dict(zip(self.numbers[trusted[0]].tolist(), trusted[1], strict=True)))
            if wording.has_context:
                linked = self.feedback.most_linked(allowed, _BY_LINKS)
                self.numbers = distinct(np.concatenate([self.numbers, linked]))[0]
                self._matcher = matcher
                self._measure(top, matches)
            self._scores += self._from_feedback(self.feedback)
        self._scores *= np.where(view.generation.columns.prominence[self.numbers] < 0, _STUB, 1)

    @cached_property
    def ranked(self) -> Ranked:
        """The candidates that match, and the best of the rest that are related enough."""
        order = np.argsort(-self._scores, kind="stable")
        is_related = (self._is_related() & ~self._is_match)[order]
        is_related &= is_related.cumsum() <= (_MOST_RELATED_SHORT if self._is_broad else _MOST_RELATED_LONG)
        return Ranked(self.numbers, self._scores).take(order[is_related | self._is_match[order]])

    @property
    def is_convincing(self) -> bool:
        """Whether some candidate may answer a query although no document has all of its words."""
        is_telling = self._wording.is_long and self._strength >= _GOOD_STRENGTH
        return bool(len(self.ranked.numbers) and (is_telling or (self._cosine >= _GOOD_COSINE).any()))

    def linked_by(self, number: int) -> list[str]:
        own = np.array([number], np.int32)
        forms = [form for form in self.forms if self._view.score(self._query(form), own).any()]
        return forms or (self.feedback.labels(number) if self.feedback else [])

    def _measure(self, top: Ranked, matches: Mask) -> None:
        view, numbers = self._view, self.numbers
        candidates = np.zeros_like(matches)
        candidates[numbers] = True
        self._matcher = self._matcher.among(candidates)
        # If the engine gave fewer than were asked for, no other candidate has any of the words.
        words = np.full(len(numbers), 0.0 if len(top.numbers) < _BY_WORDS else np.nan)
        words[numbers.searchsorted(top.numbers)] = top.scores
        if (is_new := np.isnan(words)).any():
            words[is_new] = view.score(self._by_words(), numbers[is_new])
        self._words, self._is_match = _scaled(words), matches[numbers]
        self._scores = self._words + _MATCH * self._is_match + self._from_prominence()
        # The best match for a question in everyday words is often a poor one. It should not outweigh meaning.
        decisive = _DECISIVE * math.log(2 + np.count_nonzero(view.readable))
        self._strength = 1.0 if self._is_broad else min(1.0, words.max(initial=0) / decisive)
        self._scores *= self._strength

        self._cosine = np.full(len(numbers), np.nan)
        self._cosines = self.meaning.cosines(numbers) if self.meaning else None
        if self.meaning and self._cosines:
            self._cosine = self._cosines.best
            weight = np.interp(self.meaning.familiarity, (0.5, 1), (_MEANING_UNFAMILIAR, _MEANING_FAMILIAR))
            self._scores += weight * _filled((1 - _OPENING) * self._cosine + _OPENING * self._cosines.opening)
        if words.any() and (pairs := self._by_pairs()):
            self._scores += _PROXIMITY * self._strength * self._of_leaders(pairs) / words.max()

    def _of_leaders(self, query: Query) -> Scores:
        """Scoring a named document is dear, and a small bonus cannot lift one from far behind."""
        places = np.sort(np.argsort(-self._scores, kind="stable")[:_LEADERS])
        scores = np.zeros(len(self.numbers))
        scores[places] = self._view.score(query, self.numbers[places])
        return scores

    def _from_prominence(self) -> Scores:
        """A single word asks for the main page on its subject, which need not be the one that says it most often."""
        prominence = np.maximum(self._view.generation.columns.prominence[self.numbers], 0).astype(np.float64)
        if self._is_broad and len(self._wording.terms) == 1:
            return prominence * np.sqrt(self._words)
        return prominence * self._words * (_PROMINENCE_SHORT if self._is_broad else _PROMINENCE_LONG)

    def _trusted(self) -> tuple[NDArray[np.intp], Scores]:
        """The places of the best candidates, and their weights. One that is far ahead has nearly all the weight."""
        scores = self._scores + self._is_match * self._wording.has_context * self._scores.max()
        best = np.argsort(-scores, kind="stable")[:_TRUSTED]
        trust = np.exp((scores[best] - scores[best[0]]) / _TRUST_SPREAD)
        return best, trust / trust.sum()

    def _from_feedback(self, feedback: Feedback) -> Scores:
        self._shared = _scaled(feedback.shared(self.numbers))
        gained = _FEEDBACK_TERMS * self._shared
        if feedback.words:
            query = Boolean(should=tuple(Boost(self._query(word), weight) for word, weight in feedback.words.items()))
            gained += _FEEDBACK_WORDS * self._strength * _scaled(self._of_leaders(query))
        if self._cosines:
            best, trust = self._trusted()
            alike = self._cosines.openings @ (trust @ self._cosines.openings[best])
            gained += _FEEDBACK_MEANING * _filled(np.where(np.isnan(self._cosine), np.nan, alike))
        return gained

    def _is_related(self) -> Mask:
        """Short queries ask more of a related document, since any match may be what was wanted."""
        is_plausible: Mask = np.isnan(self._cosine) | (self._cosine >= _LEAST_COSINE_WITH_WORDS)
        if self._wording.has_context:
            return is_plausible & (self._shared > 0)
        is_near = self._cosine >= _LEAST_COSINE
        if self._wording.is_long:
            is_near |= is_plausible & (self._words > 0)
        best = -np.sort(-self._scores[is_near | self._is_match])[:_FIRST_PAGE]
        if len(best):
            floor = _LEAST_SHARE * best[0]
            # One hit that is far ahead should not empty a question's first page.
            is_near &= self._scores >= (min(floor, best[-1]) if self._wording.is_long else floor)
        if self.forms:
            is_near |= self._view.score(Boolean(should=tuple(map(self._query, self.forms))), self.numbers) > 0
        return is_near

    def _by_words(self) -> Query:
        wording = self._wording
        fields = {"": 1.0} | (_FIELDS_SHORT if self._is_broad else _FIELDS_LONG)
        weights = {term: count**0.7 for term, count in wording.terms.items()} | dict.fromkeys(self.forms, _OTHER_FORM)
        clauses: list[Query] = [
            Boost(self._query(term, field), weight * share)
            for term, weight in weights.items()
            for field, share in fields.items()
        ]
        others = (leaf for leaf in tree.sought(wording.parsed) if not isinstance(leaf, Phrase) or leaf.field)
        return Boolean(should=(*clauses, *map(self._matcher.query, dict.fromkeys(others))))

    def _by_pairs(self) -> Query | None:
        """Neighbours in the query score again where they are near each other, and once more where they touch."""
        terms = self._wording.terms
        pairs = dict.fromkeys(pairwise(term for term in self._wording.sequence if term in terms))
        phrases = [Phrase(" ".join(pair), slop=slop) for pair in list(pairs)[:_MOST_PAIRS] for slop in (0, _SLOP)]
        return Boolean(should=tuple(map(self._matcher.query, phrases))) if phrases else None

    def _query(self, text: str, field: str = "") -> Query:
        return self._matcher.query(Phrase(text, field))

    def _best(self, query: Query, matches: Mask) -> Numbers:
        found = np.flatnonzero(matches).astype(np.int32)
        return found if len(found) <= _BY_WORDS else self._view.rank(query, matches, _BY_WORDS).numbers

    def _most_prominent(self, matches: Mask) -> Numbers:
        prominence = self._view.generation.columns.prominence
        found = np.flatnonzero(matches & (prominence > 0))
        return found[np.argsort(-prominence[found], kind="stable")[:_BY_PROMINENCE]].astype(np.int32)


def _scaled(scores: Scores) -> Scores:
    return scores / (scores.max(initial=0) or 1)


def _filled(cosines: Scores) -> Scores:
    """A document that waits for its vectors counts as a middling one."""
    is_unknown = np.isnan(cosines)
    if is_unknown.any():
        cosines = np.where(is_unknown, 0 if is_unknown.all() else np.nanmedian(cosines), cosines)
    return np.maximum(cosines, 0)
