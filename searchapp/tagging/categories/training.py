"""Training a model, or only those of its categories that have changed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from searchapp.progress import Progress
from searchapp.records import Text
from searchapp.tagging.categories import calibration
from searchapp.tagging.categories.calibration import Outcome
from searchapp.tagging.categories.features import COLUMNS, count
from searchapp.tagging.categories.lessons import Marker, Rows, name_row
from searchapp.tagging.categories.model import Facts, Model, Policy, Scorer
from searchapp.tagging.categories.recipe import Recipe
from searchapp.tagging.categories.space import Points, Space
from searchapp.tagging.categories.svm import Lesson, Line, Trainer
from searchapp.tagging.categories.syllabus import Subject, Syllabus
from searchapp.tagging.categories.weighting import Values

_SMALLEST_WEIGHT = 0.005
_MOST_WEIGHTS = 20_000_000  # for all categories together
_FEW_EXAMPLES = 100  # a class; with more, the index adds little
_MOST_GUESSES = 600  # a class, on average
_GUESSED_SHARES = (0.3, 0.6, 0.8)


def train(
    syllabus: Syllabus,
    recipe: Recipe,
    *,
    corpus: Sequence[Text] = (),
    vectors: Mapping[str, Values] | None = None,
    meaning_model: str = "",
    previous: Model | None = None,
    progress: Progress | None = None,
) -> Model:
    """With a previous model, its space and its unchanged categories are kept as they are."""
    progress = progress or Progress()
    rows = Rows(syllabus, corpus, vectors or {})
    counts = count(progress.track(rows.texts, "Reading examples", len(rows.texts)), recipe.features)
    space = previous.space if previous else Space.learn(recipe, rows.texts, counts, rows.vectors)
    school = _School(syllabus, rows, space, space.place_counts(counts, rows.vectors), meaning_model)
    subjects = syllabus.outdated(previous)
    if any(subject.members for subject in subjects):
        school.learn_from_corpus(progress)

    scorers = []
    for meaning in (False, True) if len(space.meaning_centre) else (False,):
        step = "Training with meaning" if meaning else "Training"
        taught = [school.teach(one, meaning=meaning) for one in progress.track(subjects, step, len(subjects))]
        scorers.append(
            _scorer(syllabus, dict(zip((one.name for one in subjects), taught, strict=True)), previous, meaning)
        )
    first_examples = previous.facts.first_examples if previous else rows.labelled
    facts = Facts(syllabus.exclusive, meaning_model if len(scorers) > 1 else "", first_examples, syllabus.given())
    return Model(space, list(map(syllabus.record, syllabus.subjects.values())), facts, scorers)


class _Taught(NamedTuple):
    line: Line
    outcome: Outcome


class _School:
    def __init__(self, syllabus: Syllabus, rows: Rows, space: Space, points: Points, meaning_model: str) -> None:
        self._syllabus, self._rows, self._space, self._points = syllabus, rows, space, points
        self._marker = Marker(syllabus, rows, points, meaning_model)
        self._language = Counter(text.language for text in rows.texts).most_common(1)[0][0]
        self._last: tuple[tuple[bytes, bool], Trainer] | None = None

    def teach(self, subject: Subject, *, meaning: bool) -> _Taught:
        trainer, lesson, rows = self._lesson(subject, meaning=meaning)
        line, held = trainer.train(lesson)
        # Guessed positives are the easy cases, and would make the scores too sure.
        real = rows[held.rows] < self._rows.labelled if self._marker.has_guesses and subject.members else slice(None)
        outcome = Outcome(rows[held.rows][real], held.margins[real], lesson.positive[held.rows][real])
        return _Taught(_pruned(line, _MOST_WEIGHTS // len(self._syllabus.subjects)), outcome)

    def learn_from_corpus(self, progress: Progress) -> None:
        """Self-training: with few examples a class, the documents that are classified most surely join them."""
        subjects = {n: one for n, one in enumerate(self._syllabus.subjects.values()) if one.members}
        labelled, unlabelled = self._rows.labelled, len(self._rows.texts) - self._rows.labelled
        is_wanted = labelled < min(unlabelled / 2, _FEW_EXAMPLES * len(subjects))
        if not (is_wanted and self._syllabus.exclusive and self._syllabus.always_labelled):
            return
        for share in progress.track(_GUESSED_SHARES, "Learning from the index", len(_GUESSED_SHARES)):
            lessons = (self._lesson(subject, meaning=True) for subject in subjects.values())
            lines = [trainer.fit(lesson) for trainer, lesson, _ in lessons]
            margins = np.array([line.margins(self._points)[labelled:] for line in lines])
            best, lead = margins.argmax(axis=0), np.diff(np.sort(margins, axis=0)[-2:], axis=0)[0]
            surest = np.argsort(-lead, kind="stable")[: int(share * min(unlabelled, _MOST_GUESSES * len(subjects)))]
            self._marker.guess(labelled + surest, np.array(list(subjects))[best[surest]])

    def _lesson(self, subject: Subject, *, meaning: bool) -> tuple[Trainer, Lesson, Values]:
        marks = self._marker.marks(subject)
        rows = np.flatnonzero(marks.weight)
        if not self._last or self._last[0] != (rows.tobytes(), meaning):
            sparse, dense = self._points if len(rows) == len(marks.weight) else self._points.take(rows)
            points = Points(sparse, dense if meaning else dense[:, : self._space.kernel.shape[1]].copy())
            self._last = (rows.tobytes(), meaning), Trainer(points, self._space.recipe)
        name = name_row(subject, self._space, self._language)
        return self._last[1], Lesson(marks.positive[rows], marks.weight[rows], name, not self._syllabus.exclusive), rows


def _pruned(line: Line, most: int) -> Line:
    """Most weights are near zero, and cost memory for nothing."""
    sizes = np.abs(line.weights)
    smallest = max(_SMALLEST_WEIGHT, np.partition(sizes, -most)[-most] if len(sizes) > most else 0)
    return line._replace(
        columns=line.columns[sizes >= smallest].astype(np.int32), weights=line.weights[sizes >= smallest]
    )


def _scorer(syllabus: Syllabus, taught: Mapping[str, _Taught], previous: Model | None, meaning: bool) -> Scorer:
    if previous:
        policy = previous.scorer(meaning=meaning).policy
    else:
        outcomes = [one.outcome for name, one in taught.items() if syllabus.subjects[name].members]
        policy = calibration.pooled_policy(
            outcomes, exclusive=syllabus.exclusive, always_labelled=syllabus.always_labelled
        )
    rows = {name: _calibrated(one, policy, syllabus, syllabus.subjects[name]) for name, one in taught.items()}
    if previous:
        old = previous.scorer(meaning=meaning)
        for row, category in enumerate(previous.categories):
            rows.setdefault(category.name, (old.sparse[[row]], old.dense[row], old.bias[row], old.thresholds[row]))
    sparse, dense, bias, thresholds = zip(*(rows[name] for name in syllabus.subjects), strict=True)
    return Scorer(vstack(sparse, format="csr"), np.array(dense), np.array(bias), np.array(thresholds), policy)


def _calibrated(
    taught: _Taught, policy: Policy, syllabus: Syllabus, subject: Subject
) -> tuple[csr_array, Values, float, float]:
    line, outcome = taught
    slope, offset = calibration.curve(outcome, policy, exclusive=syllabus.exclusive and bool(subject.members))
    parts = line.weights * slope, line.columns, np.array([0, len(line.columns)], np.int32)
    threshold = calibration.threshold(policy, np.array(len(subject.members))) if subject.members else 0.5
    return csr_array(parts, shape=(1, COLUMNS)), line.dense * slope, line.bias * slope + offset, float(threshold)
