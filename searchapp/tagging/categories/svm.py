"""One linear SVM a category.

Most negatives lie far from the boundary and do not move it, so each SVM sees its positives and the negatives nearest
them. That makes a rare category cheap, whatever the number of examples.
"""

import warnings
from typing import NamedTuple

import numpy as np
import sklearn
from scipy.sparse import csr_array, hstack, vstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from searchapp.records import Mask
from searchapp.tagging.categories.features import COLUMNS
from searchapp.tagging.categories.recipe import Recipe
from searchapp.tagging.categories.selection import Table, best_features, dice
from searchapp.tagging.categories.space import Points
from searchapp.tagging.categories.weighting import Values

FOLDS = 4

_FEWEST_NEGATIVES = 120
_NAME_EXAMPLE = 0.5  # the weight of a category's own name, as an example
_NAME_BOOST = 3.0
_FOCUS_BOOST = 5.0


class Lesson(NamedTuple):
    """What one category learns from."""

    positive: Mask
    weight: Values
    name: csr_array
    """One row: the words of its labels."""
    focus: bool
    """Enlarge the features that go with the category: it helps a yes or no, but not a choice among rivals."""


class Line(NamedTuple):
    columns: Values
    weights: Values
    dense: Values
    bias: float

    def margins(self, points: Points) -> Values:
        weights = np.zeros(COLUMNS, np.float32)
        weights[self.columns] = self.weights
        margins: Values = points.sparse @ weights + points.dense @ self.dense + self.bias
        return margins


class HeldOut(NamedTuple):
    """Margins from SVMs that had not seen these rows. The other rows are far on the negative side."""

    rows: Values
    margins: Values


class Trainer:
    """Trains any number of categories on the same documents."""

    def __init__(self, points: Points, recipe: Recipe) -> None:
        self.points = points
        self.recipe = recipe
        self.holders = np.bincount(points.sparse.indices, minlength=COLUMNS)

    def train(self, lesson: Lesson) -> tuple[Line, HeldOut]:
        problem = self._narrowed(lesson)
        return problem.solve(), problem.cross_validate()

    def fit(self, lesson: Lesson) -> Line:
        return self._narrowed(lesson).solve()

    def _narrowed(self, lesson: Lesson) -> "_Problem":
        positives, negatives = np.flatnonzero(lesson.positive), np.flatnonzero(~lesson.positive)
        size = max(_FEWEST_NEGATIVES, len(positives))
        if len(negatives) <= 4 * size:
            return _Problem(self, lesson, np.arange(len(lesson.positive)))

        def nearest(line: Line, number: int) -> Values:
            return negatives[np.argpartition(-line.margins(self.points)[negatives], number)[:number]]

        members = self.points.take(positives)
        columns, which = np.unique(members.sparse.indices, return_inverse=True)
        centroid = Line(columns, np.bincount(which, members.sparse.data), members.dense.sum(axis=0), 0)
        sample = np.random.default_rng(0).choice(negatives, size, replace=False)
        rows = np.unique(np.concatenate([positives, sample, nearest(centroid, size)]))
        rough = _Problem(self, lesson, rows).solve()
        return _Problem(self, lesson, np.union1d(rows, nearest(rough, 3 * size)))


class _Problem:
    """The chosen rows, and last the category's name, over only the columns that they use."""

    def __init__(self, trainer: Trainer, lesson: Lesson, rows: Values) -> None:
        self._trainer, self._lesson, self._rows = trainer, lesson, rows
        points = trainer.points.take(rows)
        sparse = vstack([points.sparse, lesson.name], format="csr")
        used = np.zeros(COLUMNS, np.bool_)
        used[sparse.indices] = True
        self._columns = np.flatnonzero(used)
        renumbered = np.empty(COLUMNS, np.int32)
        renumbered[self._columns] = np.arange(len(self._columns))
        parts = sparse.data, renumbered[sparse.indices], sparse.indptr.astype(np.int32)
        sparse = csr_array(parts, shape=(len(rows) + 1, len(self._columns)))
        self._matrix = hstack([sparse, _full_rows(points.dense)], format="csr", dtype=np.float64)
        self._name = renumbered[lesson.name.indices]
        self._holders = trainer.holders[self._columns]
        self._positive = np.append(lesson.positive[rows], True)
        self._weight = np.append(lesson.weight[rows], _NAME_EXAMPLE)

    def solve(self) -> Line:
        weights, bias = self._solve(np.ones(len(self._rows), np.bool_))
        sparse, dense = np.split(weights.astype(np.float32), [len(self._columns)])
        return Line(self._columns, sparse, dense, bias)

    def cross_validate(self) -> HeldOut:
        """Folds are runs of neighbours, since those are often near-copies that would give each other away."""
        positive = self._lesson.positive
        sizes = positive.sum(), (~positive).sum()
        if min(sizes) < 2:
            return HeldOut(self._rows[:0], np.zeros(0))
        folds = np.empty(len(positive), np.intp)
        folds[positive], folds[~positive] = (np.arange(size) * FOLDS // size for size in sizes)
        folds, margins = folds[self._rows], np.empty(len(self._rows))
        for fold in np.unique(folds):
            weights, bias = self._solve(folds != fold)
            held = np.flatnonzero(folds == fold)
            margins[held] = self._matrix[held] @ weights + bias
        return HeldOut(self._rows, margins)

    def _solve(self, chosen: Mask) -> tuple[Values, float]:
        chosen = np.append(chosen, len(self._name) > 0)
        matrix, positive = self._matrix[chosen], self._positive[chosen]
        if positive.all() or not positive.any():
            return np.zeros(matrix.shape[1]), 1.0 if positive.any() else -1.0
        scale = self._scale(self._matrix[np.append(chosen[:-1], False) & self._positive])
        matrix.data *= scale[matrix.indices]
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            svm = LinearSVC(dual=True, tol=0.1, random_state=0).fit(matrix, positive, self._weight[chosen])
        return svm.coef_[0] * scale, float(svm.intercept_[0])

    def _scale(self, members: csr_array) -> Values:
        recipe, size = self._trainer.recipe, len(self._columns)
        inside = np.bincount(members.indices, minlength=members.shape[1])[:size]
        table = Table(inside, self._holders, members.shape[0], len(self._lesson.positive))
        scale = np.ones(members.shape[1])
        if recipe.selection != "none":
            scale[:size] = 0
            scale[best_features(table, recipe.selection, recipe.keep)] = 1
        if self._lesson.focus:
            scale[:size] *= 1 + _FOCUS_BOOST * dice(table) ** 2
        scale[self._name] += _NAME_BOOST
        return scale


def _full_rows(dense: Values) -> csr_array:
    """As a sparse matrix, with an empty row at the end."""
    height, width = dense.shape
    starts = np.minimum(np.arange(height + 2, dtype=np.int32), height) * width
    columns = np.tile(np.arange(width, dtype=np.int32), height)
    return csr_array((dense.ravel(), columns, starts), shape=(height + 1, width))
