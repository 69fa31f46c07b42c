"""Precision, recall, F1 and AUC."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

from searchapp.records import Mask
from searchapp.tagging.categories.weighting import Values


class Figures(NamedTuple):
    examples: int
    precision: float
    recall: float
    f1: float
    auc: float | None
    """None where every document is in the category, or none is."""


class Measures(NamedTuple):
    micro: Figures
    macro: Figures
    """The mean over the categories that have test examples."""
    accuracy: float
    """The share of documents whose labels are exactly right."""
    categories: dict[str, Figures]


def measure(labels: Sequence[str], truth: Mask, chosen: Mask, scores: Values) -> Measures:
    each = {label: _figures(*(part[:, at] for part in (truth, chosen, scores))) for at, label in enumerate(labels)}
    tested = [figures for figures in each.values() if figures.examples]
    precision, recall, f1 = np.mean([figures[1:4] for figures in tested] or [(0, 0, 0)], axis=0).tolist()
    areas = [figures.auc for figures in tested if figures.auc is not None]
    macro = Figures(int(truth.sum()), precision, recall, f1, float(np.mean(areas)) if areas else None)
    micro = _figures(truth.ravel(), chosen.ravel(), scores.ravel())
    return Measures(micro, macro, float((truth == chosen).all(axis=1).mean()), each)


def _figures(truth: Mask, chosen: Mask, scores: Values) -> Figures:
    hits, wanted, given = int((truth & chosen).sum()), int(truth.sum()), int(chosen.sum())
    auc = float(roc_auc_score(truth, scores)) if 0 < wanted < len(truth) else None
    return Figures(wanted, hits / max(given, 1), hits / max(wanted, 1), 2 * hits / max(wanted + given, 1), auc)
