"""Margins to probabilities, and probabilities to labels, both from held-out margins of the training data."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from searchapp.records import Mask
from searchapp.tagging.categories.model import Policy
from searchapp.tagging.categories.weighting import Values

# Where there is too little to cross-validate.
DEFAULT_POLICY = Policy(slope=5.0, offset=0.5, threshold=0.45, floor=0.1, largest=1)

_DEFAULT_PULL = 0.1
_POOLED_PULL = 5.0
_THRESHOLDS = (0.45, 0.5, 0.4, 0.55, 0.35, 0.6, 0.3, 0.25, 0.2)  # of equals, the first is taken
_FLOORS = (0.1, 0.2, 0.05, 0.3, 0.02, 1.0)
_LOWEST_SCORE = 1e-6


class Outcome(NamedTuple):
    """One category's held-out margins, and the truth."""

    rows: Values
    margins: Values
    positive: Mask


def pooled_policy(outcomes: Sequence[Outcome], *, exclusive: bool, always_labelled: bool) -> Policy:
    """Rare categories have too few examples for curves and thresholds of their own, so all choose together."""
    outcomes = [outcome for outcome in outcomes if outcome.positive.any()]
    if not outcomes:
        return DEFAULT_POLICY._replace(floor=_LOWEST_SCORE if exclusive and always_labelled else DEFAULT_POLICY.floor)
    rows, margins, positive = map(np.concatenate, zip(*outcomes, strict=True))
    slope, offset = _platt(Outcome(rows, margins, positive), DEFAULT_POLICY, _DEFAULT_PULL)
    largest = max(int(outcome.positive.sum()) for outcome in outcomes)
    policy = DEFAULT_POLICY._replace(slope=slope, offset=offset, largest=largest)
    curves = np.array([curve(outcome, policy, exclusive=exclusive) for outcome in outcomes])
    category = np.repeat(np.arange(len(outcomes)), [len(outcome.rows) for outcome in outcomes])
    scores = expit(margins * curves[category, 0] + curves[category, 1])
    best = np.zeros(rows.max() + 1)
    np.maximum.at(best, rows, scores)
    is_best = scores == best[rows]
    if exclusive and always_labelled:
        # Abstain only from documents that fit far worse than any example did.
        return policy._replace(floor=max(_LOWEST_SCORE, float(best[rows[positive]].min()) / 4))
    sizes = np.bincount(category, positive)

    def quality(choice: Policy) -> float:
        chosen = is_best & (scores >= choice.floor)
        if not exclusive:
            chosen |= scores >= threshold(choice, sizes)[category]
        hits, total = np.bincount(category, chosen & positive), np.bincount(category, chosen) + sizes
        return float(4 * hits.sum() / total.sum() + (hits / total).mean())  # micro F1, and the noisier macro F1

    floors = _THRESHOLDS if exclusive else _FLOORS
    return max(
        (policy._replace(threshold=level, floor=floor) for level in _THRESHOLDS for floor in floors), key=quality
    )


def curve(outcome: Outcome, policy: Policy, *, exclusive: bool) -> tuple[float, float]:
    """A category's slope and offset: the pooled ones, moved as far as its own evidence demands.

    Rivals for one label share a curve, since small differences between curves would decide close calls.
    """
    return policy[:2] if exclusive or not outcome.positive.any() else _platt(outcome, policy, _POOLED_PULL)


def threshold(policy: Policy, examples: Values) -> Values:
    """The best threshold for F1 is half the F1 that can be reached, and rare categories reach less."""
    levels: Values = policy.threshold * np.minimum(1, _reach(examples) / _reach(np.array(policy.largest)))
    return levels


def _reach(examples: Values) -> Values:
    share: Values = 0.2 + 0.8 * examples / (examples + 30)
    return share


def _platt(outcome: Outcome, prior: Policy, pull: float) -> tuple[float, float]:
    start = np.array(prior[:2])

    def loss(parameters: Values) -> tuple[float, Values]:
        odds, moved = parameters[0] * outcome.margins + parameters[1], parameters - start
        errors = expit(odds) - outcome.positive
        value = np.logaddexp(0, odds).sum() - odds[outcome.positive].sum() + pull * moved @ moved / 2
        return value, np.array([errors @ outcome.margins, errors.sum()]) + pull * moved

    slope, offset = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(1, None), (None, None)]).x
    return float(slope), float(offset)
