"""Other classifiers to compare with: scikit-learn's, untuned, on plain tf-idf."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from searchapp.errors import SearchappError
from searchapp.records import Mask
from searchapp.tagging.categories.classifier import Judgement
from searchapp.tagging.categories.weighting import Values

PLAIN = "Plain SVM"
_NEIGHBOURS = 15
_DENSE_DIMENSIONS = 300


class _Task:
    def __init__(self, training: Sequence[str], truth: Mask, testing: Sequence[str]) -> None:
        vectorizer = TfidfVectorizer(sublinear_tf=True)
        try:
            self.sparse = vectorizer.fit_transform(training), vectorizer.transform(testing)
        except ValueError:
            raise SearchappError("The examples hold no words to compare classifiers on. Check their text.") from None
        self.truth = truth
        self.is_single = truth.shape[1] > 1 and bool((truth.sum(axis=1) == 1).all())

    def dense(self) -> tuple[Values, Values]:
        """LSA features, for the two whose memory would grow with the vocabulary."""
        if self.sparse[0].shape[1] <= _DENSE_DIMENSIONS:
            return self.sparse[0].toarray(), self.sparse[1].toarray()
        lsa = TruncatedSVD(min(_DENSE_DIMENSIONS, self.sparse[0].shape[0]), random_state=0).fit(self.sparse[0])
        return normalize(lsa.transform(self.sparse[0])), normalize(lsa.transform(self.sparse[1]))

    def one_by_one(self, score: Callable[[Mask], Values]) -> Values:
        """Scores above 0 mean yes."""
        tested = self.sparse[1].shape[0]
        columns = [
            score(truth) if 0 < truth.sum() < len(truth) else np.full(tested, 1e3 if truth.any() else -1e3)
            for truth in self.truth.T
        ]
        return np.array(columns).T


def _svm(task: _Task) -> Values:
    return task.one_by_one(
        lambda truth: LinearSVC(random_state=0).fit(task.sparse[0], truth).decision_function(task.sparse[1])
    )


def _naive_bayes(task: _Task) -> Values:
    def odds(truth: Mask) -> Any:
        return MultinomialNB(alpha=0.01).fit(task.sparse[0], truth).predict_joint_log_proba(task.sparse[1]) @ [-1, 1]

    return task.one_by_one(odds)


def _neighbours(task: _Task) -> Values:
    search = KNeighborsClassifier(max(1, min(_NEIGHBOURS, len(task.truth) // 4)), metric="cosine")
    distances, nearest = search.fit(task.sparse[0], task.truth[:, 0]).kneighbors(task.sparse[1])
    votes = 1.001 - distances
    return task.one_by_one(lambda truth: (truth[nearest] * votes).sum(axis=1) / votes.sum(axis=1) - 0.5)


def _rocchio(task: _Task) -> Values:
    training, testing = task.dense()

    def nearness(truth: Mask) -> Any:
        outside, inside = normalize(NearestCentroid().fit(training, truth).centroids_)
        return testing @ (inside - outside)

    return task.one_by_one(nearness)


def _network(task: _Task) -> Values:
    training, testing = task.dense()
    network = MLPClassifier((128,), learning_rate_init=0.01, max_iter=max(30, 20_000 // len(training)), random_state=0)
    scores: Values = network.fit(training, task.truth).predict_proba(testing)[:, -task.truth.shape[1] :] - 0.5
    return scores


PEERS = {PLAIN: _svm, "Naive Bayes": _naive_bayes, "k-NN": _neighbours, "Rocchio": _rocchio, "Neural network": _network}


def judge_by_peers(
    names: Iterable[str], training: Sequence[str], truth: Mask, testing: Sequence[str]
) -> Iterator[tuple[str, Judgement]]:
    task = _Task(training, truth, testing)
    for name in names:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of convergence and constant features, which a user can do nothing about
            scores = PEERS[name](task)
        best = np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None]
        yield name, Judgement(scores, best if task.is_single else scores > 0)
