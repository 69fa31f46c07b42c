"""A trained model: arrays, and how they score documents and choose labels."""

import io
import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from searchapp.errors import UnavailableError
from searchapp.records import Mask
from searchapp.storage.kept import check_version, replace_file
from searchapp.tagging.categories.features import COLUMNS, WORD_COLUMNS, occurrences
from searchapp.tagging.categories.recipe import Recipe
from searchapp.tagging.categories.space import Points, Space
from searchapp.tagging.categories.weighting import Values

FORMAT = 1


class Trained(NamedTuple):
    name: str
    label: str
    """As the examples spell it; empty if it has only clicks."""
    fingerprint: str
    """Changes with whatever it was trained from."""
    examples: int


class Policy(NamedTuple):
    """What cross-validation decided for all categories together. Categories added later take it over."""

    slope: float
    offset: float
    threshold: float
    floor: float
    """The best category is given even below its threshold, if it scores this much."""
    largest: float
    """The size of category for which the threshold holds in full."""


class Facts(NamedTuple):
    exclusive: bool
    """No example has two labels, so no document gets two."""
    meaning_model: str
    """Empty if it was trained without meaning vectors."""
    first_examples: int
    """How many there were when the space was learned."""
    given: dict[str, list[str]]
    """The categories that people gave, by an indexed document's id or else by the text's digest."""


@dataclass
class Scorer:
    """One row of weights a category, scaled so that they give log-odds."""

    sparse: csr_array
    dense: Values
    bias: Values
    thresholds: Values
    policy: Policy

    @cached_property
    def _by_feature(self) -> csr_array:
        return csr_array(self.sparse.T)

    def scores(self, points: Points) -> Values:
        odds = (points.sparse @ self._by_feature).toarray() + points.dense @ self.dense.T + self.bias
        scores: Values = expit(odds) * self._knows(points)[:, None]
        return scores

    def _knows(self, points: Points) -> Mask:
        """A document that shares no word with the examples would be judged by the biases alone."""
        known = np.diff(self._by_feature.indptr[: WORD_COLUMNS + 1]) > 0
        shares: Mask = points.sparse[:, :WORD_COLUMNS] @ known > 0
        return shares


@dataclass
class Model:
    space: Space
    categories: list[Trained]
    facts: Facts
    scorers: list[Scorer]
    """The first judges by words alone; the second, if there is one, by meaning too."""

    def scorer(self, *, meaning: bool) -> Scorer:
        return self.scorers[-1 if meaning else 0]

    def judge(self, points: Points) -> tuple[Values, Mask]:
        scorer = self._scorer_for(points)
        scores = scorer.scores(points)
        chosen = scores >= scorer.thresholds
        rivals = np.array([bool(category.label) for category in self.categories])
        if rivals.any():
            rows, best = np.arange(len(scores)), np.where(rivals, scores, -1).argmax(axis=1)
            if self.facts.exclusive:
                chosen &= ~rivals
            chosen[rows, best] |= scores[rows, best] >= scorer.policy.floor
        return scores, chosen

    def pulls(self, point: Points, stems: Sequence[str], category: int) -> Values:
        """What each word of one document adds to a category's log-odds. Meaning is not traced to words."""
        scorer, (features, values) = self._scorer_for(point), (point.sparse.indices, point.sparse.data)
        by_feature = np.zeros(COLUMNS, np.float32)
        by_feature[features] = values * scorer.sparse[[category]].toarray()[0, features]
        by_feature[features] += self.space.kernel_pull(point, scorer.dense[category])
        columns, places = occurrences(stems, self.space.recipe.features)
        _, which, repeats = np.unique(columns, return_inverse=True, return_counts=True)
        shares = by_feature[columns] / repeats[which]
        if self.space.recipe.features == "compounds":
            second = columns >= WORD_COLUMNS
            shares[second] /= 2
            places, shares = np.append(places, places[second] + 1), np.append(shares, shares[second])
        return np.bincount(places, shares, len(stems))

    def _scorer_for(self, points: Points) -> Scorer:
        return self.scorer(meaning=points.dense.shape[1] > self.space.kernel.shape[1])

    def save(self, path: Path) -> None:
        space = {field.name: getattr(self.space, field.name) for field in fields(Space)}
        arrays = {name: value for name, value in space.items() if isinstance(value, np.ndarray)}
        arrays["kernel"] = self.space.kernel.astype(np.float16)
        for number, scorer in enumerate(self.scorers):
            parts = scorer.sparse.data, scorer.sparse.indices, scorer.sparse.indptr
            values = *parts, scorer.dense, scorer.bias, scorer.thresholds, np.array(scorer.policy)
            arrays |= dict(zip(_scorer_arrays(number), values, strict=True))
        manifest = {
            "format": FORMAT,
            "space": {name: value for name, value in space.items() if name not in arrays},
            "categories": self.categories,
            "scorers": len(self.scorers),
            "facts": self.facts,
        }
        content = io.BytesIO()
        np.savez(content, allow_pickle=False, manifest=np.frombuffer(json.dumps(manifest).encode(), np.uint8), **arrays)
        replace_file(path, content.getvalue())

    @classmethod
    def load(cls, path: Path) -> "Model":
        try:
            with np.load(path, allow_pickle=False) as arrays:
                manifest = json.loads(arrays["manifest"].tobytes())
                check_version(path, manifest["format"], FORMAT)
                space = {field.name: arrays[field.name] for field in fields(Space) if field.name in arrays}
                space |= manifest["space"] | {"recipe": Recipe(*manifest["space"]["recipe"])}
                space["kernel"] = space["kernel"].astype(np.float32)
                scorers = [_scorer([arrays[name] for name in _scorer_arrays(n)]) for n in range(manifest["scorers"])]
        except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile) as error:
            raise UnavailableError(f"{path} is damaged ({error}). Run: searchapp train") from error
        categories = list(map(Trained._make, manifest["categories"]))
        return cls(Space(**space), categories, Facts(*manifest["facts"]), scorers)


def _scorer_arrays(number: int) -> list[str]:
    return [f"{name}{number}" for name in ("weights", "columns", "starts", "dense", "bias", "thresholds", "policy")]


def _scorer(arrays: Sequence[Any]) -> Scorer:
    weights, columns, starts, dense, bias, thresholds, policy = arrays
    sparse = csr_array((weights, columns, starts), shape=(len(bias), COLUMNS))
    return Scorer(sparse, dense, bias, thresholds, Policy(*policy.tolist()))
