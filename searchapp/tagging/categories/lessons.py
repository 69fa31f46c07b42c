"""Turning a syllabus and a corpus into rows, and into what each row is to each category."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from searchapp.analysis import words
from searchapp.errors import SearchappError
from searchapp.records import Mask, Text
from searchapp.tagging.categories.descriptions import THRESHOLD, Descriptions
from searchapp.tagging.categories.space import Points, Space
from searchapp.tagging.categories.syllabus import Subject, Syllabus
from searchapp.tagging.categories.texts import as_text
from searchapp.tagging.categories.weighting import Values

_GUESS = 0.2  # the weight of a label that nobody gave
_EVENING_OUT = 0.7
_CLICK = 3.0
_SUSPECT_QUANTILE = 0.25
_OPEN_SHARE = 1 / 3


class Marks(NamedTuple):
    """One value for each row; a weight of 0 leaves the row out."""

    positive: Mask
    weight: Values


class Rows:
    """The examples first, then the other documents that curators judged, then the rest of the corpus."""

    def __init__(self, syllabus: Syllabus, corpus: Sequence[Text], vectors: Mapping[str, Values]) -> None:
        self.texts = [example.text for example in syllabus.examples]
        self.labelled = len(self.texts)
        self.by_digest: dict[str, list[int]] = {}
        for row, text in enumerate(self.texts):
            self.by_digest.setdefault(text.digest, []).append(row)
        for text in (*(text for subject in syllabus.subjects.values() for text in subject.verdicts), *corpus):
            if text.digest not in self.by_digest:
                self.by_digest[text.digest] = [len(self.texts)]
                self.texts.append(text)
        self.vectors: Values | None = None
        if some := [vectors[text.digest] for text in self.texts if text.digest in vectors]:
            unknown = np.zeros_like(some[0])
            self.vectors = np.array([vectors.get(text.digest, unknown) for text in self.texts], np.float32)


class Marker:
    def __init__(self, syllabus: Syllabus, rows: Rows, points: Points, meaning_model: str) -> None:
        self._syllabus, self._rows, self._points = syllabus, rows, points
        self._descriptions = Descriptions(syllabus.concepts, meaning_model)
        self._guesses, self._guess_weights = np.full(len(rows.texts), -1), np.zeros(len(rows.texts))
        self._numbers = {name: number for number, name in enumerate(syllabus.subjects)}

    @property
    def has_guesses(self) -> bool:
        return bool(self._guess_weights.any())

    def guess(self, rows: Values, subjects: Values) -> None:
        """Take unlabelled rows to belong to these subjects, by number.

        A class with many guesses weighs each less. Without that it swallows its neighbours; evened out fully, the
        small classes swallow the documents that belong to none.
        """
        sizes = np.bincount(subjects)
        crowding = sizes[subjects] * np.count_nonzero(sizes) / len(subjects)
        self._guesses[:], self._guess_weights[:] = -1, 0
        self._guesses[rows], self._guess_weights[rows] = subjects, _GUESS * np.minimum(2, crowding**-_EVENING_OUT)

    def marks(self, subject: Subject) -> Marks:
        marks = self._from_examples(subject) if subject.members else self._from_description(subject)
        for text, accepted in subject.verdicts.items():
            rows = self._rows.by_digest[text.digest]
            marks.positive[rows], marks.weight[rows] = accepted, _CLICK
        return marks

    def _from_examples(self, subject: Subject) -> Marks:
        positive, weight = self._guesses == self._numbers[subject.name], self._guess_weights.copy()
        positive[subject.members], weight[: self._rows.labelled] = True, 1
        if len(subject.members) == self._rows.labelled:
            weight[self._rows.labelled :] = _GUESS * self._unlike(subject.members)[self._rows.labelled :]
            if positive[weight > 0].all():
                raise SearchappError(
                    f'Every example is labelled "{subject.label}", so there is nothing to tell it from. Add examples'
                    " with other labels or with none, or index some documents first."
                )
        return Marks(positive, weight)

    def _unlike(self, members: list[int]) -> Mask:
        """With only positive examples the corpus stands in for negatives, less what resembles those examples."""
        sparse = self._points.sparse
        likeness = sparse @ sparse[members].sum(axis=0)
        among_members = likeness[members] - (sparse[members] ** 2).sum(axis=1)
        limit = max(
            np.quantile(among_members, _SUSPECT_QUANTILE), np.quantile(likeness, 0.8 if len(members) > 1 else 1)
        )
        unlike: Mask = likeness <= limit
        return unlike

    def _from_description(self, subject: Subject) -> Marks:
        """A few clicks should correct what the description gets wrong, and leave the rest."""
        names = self._descriptions.names
        scores = (
            self._described[:, names.index(subject.name)] if subject.name in names else np.zeros(len(self._guesses))
        )
        positive, weight = scores >= THRESHOLD, _GUESS + np.abs(scores - THRESHOLD)
        # What the description missed and resembles the accepted documents is no negative, or it would outvote them.
        if accepted := [self._rows.by_digest[text.digest][0] for text, is_in in subject.verdicts.items() if is_in]:
            likeness = sum(block @ block[accepted].sum(axis=0) for block in self._points)
            weight[~positive & (likeness > np.quantile(likeness, 1 - _OPEN_SHARE))] = 0
        return Marks(positive, weight)

    @cached_property
    def _described(self) -> Values:
        return self._descriptions.scores(self._rows.texts, self._rows.vectors)


def name_row(subject: Subject, space: Space, language: str) -> csr_array:
    """The words of a category's labels. Parts of codes, as in `C15`, would mislead."""
    found = [[word for word in words(label.text) if _is_word(word)] for label in subject.concept.labels_for(language)]
    return space.place([as_text("", " ".join(word for label in found for word in label), language)]).sparse


def _is_word(word: str) -> bool:
    return word.isalpha() and (len(word) > 2 or not word.isascii())
