"""Weights, kernels and selection against their definitions, and the SVM's short cut against the whole problem."""

from math import log, log2

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import expit
from scipy.stats import chi2_contingency
from sklearn.metrics import mutual_info_score
from sklearn.svm import LinearSVC

from searchapp.tagging.categories import calibration, kernels, selection
from searchapp.tagging.categories.features import COLUMNS
from searchapp.tagging.categories.recipe import Recipe
from searchapp.tagging.categories.space import Points
from searchapp.tagging.categories.svm import Lesson, Trainer
from searchapp.tagging.categories.weighting import divergence, tf_idf, unit_rows


def test_weights():
    assert tf_idf(3, 2, 16) == 9
    # Three mentions in a document of a third of the mean length; 8 in all, in 4 of 16 documents.
    assert divergence(3, 1 / 3, 8, 4, 16) == pytest.approx((7 * log2(1.5) + 6) * 9 / (4 * 7))


def test_pmi_is_normalised_and_never_negative():
    found = kernels.pmi(csr_array([[2, 1, 0], [1, 0, 0], [0, 0, 1], [0, 0, 3]])).toarray()
    assert found == pytest.approx(np.array([[1, log(2) / log(4), 0], [0.5, 1, 0], [0, 0, 1]]))


def test_random_indexing_joins_words_with_the_same_neighbours():
    contexts = unit_rows(kernels.random_indexing(map(np.array, ([0, 2, 3], [1, 2, 3], [4, 5, -1])), 6, window=2))
    assert contexts[0] @ contexts[1] == pytest.approx(1)
    assert abs(contexts[0] @ contexts[4]) < 0.3


@pytest.mark.parametrize("seed", range(5))
def test_selection_agrees_with_scipy_and_scikit_learn(seed):
    (a, b), (c, d) = cells = np.random.default_rng(seed).integers(1, 50, (2, 2))
    table = selection.Table(np.array([a]), np.array([a + b]), a + c, cells.sum())
    assert selection.chi_square(table) == pytest.approx(chi2_contingency(cells, correction=False).statistic)
    assert selection.mutual_information(table) == pytest.approx(mutual_info_score(None, None, contingency=cells))
    assert selection.odds_ratio(table) == pytest.approx(log(a * d / (b * c)), abs=0.7)


def test_calibration_recovers_the_true_curve():
    random = np.random.default_rng(0)
    margins = random.normal(size=20_000)
    outcome = calibration.Outcome(
        np.arange(len(margins)), margins, random.random(len(margins)) < expit(3 * margins - 1)
    )
    policy = calibration.pooled_policy([outcome], exclusive=False, always_labelled=False)
    assert calibration.curve(outcome, policy, exclusive=False) == pytest.approx((3, -1), abs=0.15)


def test_the_nearest_negatives_give_the_svm_that_all_would():
    random = np.random.default_rng(0)
    positive = np.arange(2000) < 30
    dense = unit_rows(random.normal(size=(2000, 20)) + 4 * np.outer(positive, np.eye(20)[0])).astype(np.float32)
    points = Points(csr_array((2000, COLUMNS), dtype=np.float32), dense)
    line = Trainer(points, Recipe()).fit(Lesson(positive, np.ones(2000), points.sparse[[0]], focus=False))
    whole = LinearSVC().fit(dense, positive).decision_function(dense)
    assert np.abs(line.margins(points) - whole).max() < 0.15
