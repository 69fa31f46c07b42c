"""The Reuters experiment of J. Eklund, With or without context (2016), beside its Tables 9.1 and 9.4."""

import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import LinearSVC

from benchmarks.categories import read
from searchapp.tagging.categories import kernels
from searchapp.tagging.categories.selection import Table, best_features
from searchapp.tagging.categories.weighting import Values, divergence, tf_idf, unit_rows

CATEGORIES = ("acq", "corn", "crude", "earn", "grain", "interest", "money-fx", "ship", "trade", "wheat")
KERNELS = ("Linear", "LSA-300", "PMI", "Random indexing")
PUBLISHED = {  # macro F1 with tf-idf, and with divergence from randomness
    0.1: ((0.526, 0.529), (0.619, 0.613), (0.621, 0.616), (0.622, 0.615)),
    0.5: ((0.608, 0.615), (0.651, 0.653), (0.655, 0.651), (0.648, 0.642)),
    0.9: ((0.629, 0.637), (0.659, 0.661), (0.661, 0.658), (0.652, 0.648)),
}
TERMS, SAMPLES, GRID = 100, 30, (0.01, 0.1, 1, 10, 100)


def weighted(counts: csr_array, training: csr_array, *, dfr: bool) -> csr_array:
    holders, documents = (training > 0).sum(axis=0)[counts.indices], training.shape[0]
    lengths = np.repeat(counts.sum(axis=1), np.diff(counts.indptr)) / training.sum(axis=1).mean()
    weights = counts.copy()
    if dfr:
        weights.data = divergence(counts.data, lengths, training.sum(axis=0)[counts.indices], holders, documents)
    else:
        weights.data = tf_idf(counts.data, holders, documents)
    return weights


def cosines(vectors: Values) -> Values:
    similarities = (unit_rows(vectors) @ unit_rows(vectors).T).clip(0)
    np.fill_diagonal(similarities, 1)
    return similarities


def fitted(points: Values, truth: Values, cost: float) -> Any:
    svm = LinearSVC(C=cost, dual=False, tol=0.001).fit(points, truth)
    return lambda others: others @ svm.coef_[0] + svm.intercept_[0] > 0


def best_cost(points: Values, truth: Values) -> float:
    folds = list(StratifiedKFold(5).split(points, truth))
    return max(GRID, key=lambda c: sum((fitted(points[a], truth[a], c)(points[b]) == truth[b]).sum() for a, b in folds))


def mean_f1(training: Values, truth: Values, testing: Values, wanted: Values, share: float) -> float:
    random, scores = np.random.default_rng(0), []
    size = round(share * truth.sum())
    for _ in range(SAMPLES):
        rows = np.concatenate([random.choice(np.flatnonzero(side), size, replace=False) for side in (truth, ~truth)])
        cost = best_cost(training[rows], truth[rows])
        chosen = fitted(training[rows], truth[rows], cost)(testing)
        scores.append(2 * (chosen & wanted).sum() / (chosen.sum() + wanted.sum()))
    return float(np.mean(scores))


def main(data_sets: Path) -> None:
    parts = [read(data_sets / "reuters" / f"{part}.jsonl.gz") for part in ("train", "test")]
    parts = [[record for record in part if set(record["labels"]) & set(CATEGORIES)] for part in parts]
    texts = [[f"{record['title']} {record['text']}" for record in part] for part in parts]
    counter = CountVectorizer(stop_words="english", token_pattern=r"[a-z]{2,}", dtype=np.float64).fit(texts[0])
    counts = [csr_array(counter.transform(part)) for part in texts]
    weights = [[weighted(part, counts[0], dfr=dfr) for part in counts] for dfr in (False, True)]

    lengths = np.sqrt((weights[0][0] ** 2).sum(axis=1)).clip(1e-12)
    directions, strengths = kernels.factors(csr_array(weights[0][0] / lengths[:, None]), 300)
    split = counter.build_analyzer()
    sequences = (np.array([counter.vocabulary_[word] for word in split(text)], np.int32) for text in texts[0])
    contexts = kernels.random_indexing(sequences, counts[0].shape[1], window=8)

    results = np.zeros((len(PUBLISHED), len(KERNELS), 2))
    present = counts[0] > 0
    for category in CATEGORIES:
        truth, wanted = (np.array([category in record["labels"] for record in part]) for part in parts)
        table = Table(present[truth].sum(axis=0), present.sum(axis=0), truth.sum(), len(truth))
        terms = best_features(table, "chi-square", TERMS)
        lsa, pmi = cosines(directions[terms] * strengths), kernels.pmi(counts[0][:, terms]).toarray()
        for kernel, similarities in enumerate((np.eye(TERMS), lsa, pmi, cosines(contexts[terms]))):
            for weighting in (0, 1):
                training, testing = (unit_rows(part[:, terms].toarray()) @ similarities for part in weights[weighting])
                for row, share in enumerate(PUBLISHED):
                    results[row, kernel, weighting] += mean_f1(training, truth, testing, wanted, share) / len(
                        CATEGORIES
                    )

    print(
        f"{len(texts[0]):,} training and {len(texts[1]):,} test stories. Macro F1, tf-idf / divergence from randomness"
    )
    print(f"{'Share':16}" + "".join(f"{name:>18}" for name in KERNELS))
    for (share, published), ours in zip(PUBLISHED.items(), results, strict=True):
        for name, row in (("ours", ours), ("published", published)):
            print(f"{share} {name:12}" + "".join(f"{left:10.3f} / {right:.3f}" for left, right in row))


if __name__ == "__main__":
    warnings.simplefilter("ignore", sklearn.exceptions.ConvergenceWarning)
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    main(Path(sys.argv[1]))
