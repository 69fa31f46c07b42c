"""Measuring how well categories are learned. Nothing here touches the stored model."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from searchapp.analysis import slug
from searchapp.errors import SearchappError
from searchapp.progress import Progress
from searchapp.records import Mask, Text
from searchapp.tagging.categories.classifier import Judgement
from searchapp.tagging.categories.examples import Example, spellings, with_ancestors
from searchapp.tagging.categories.measures import Measures, measure
from searchapp.tagging.categories.peers import PEERS, judge_by_peers
from searchapp.tagging.categories.recipe import Recipe
from searchapp.tagging.categories.syllabus import Syllabus
from searchapp.tagging.categories.training import train
from searchapp.tagging.categories.weighting import Values
from searchapp.tagging.vocabularies.scheme import Concept

OURS = "searchapp"
_CURVE_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2)


class Split(NamedTuple):
    training: Sequence[Example]
    testing: Sequence[Example]


class CurvePoint(NamedTuple):
    examples: int
    micro_f1: float
    macro_f1: float


def cross_validation(examples: Sequence[Example], folds: int) -> list[Split]:
    """Each category is spread over the folds, and copies of a text share a fold."""
    digests = list(dict.fromkeys(example.text.digest for example in _by_rarest_label(examples)))
    if len(digests) < 2 * folds:
        raise SearchappError(f"{folds} folds need {2 * folds} different examples or more. Add some, or use --folds 2.")
    fold_of = {digest: place % folds for place, digest in enumerate(digests)}
    return [
        Split(*([one for one in examples if (fold_of[one.text.digest] == fold) == held] for held in (False, True)))
        for fold in range(folds)
    ]


class Evaluation:
    def __init__(
        self,
        splits: Sequence[Split],
        recipe: Recipe,
        concepts: Mapping[str, Concept],
        corpus: Sequence[Text],
        vectors: Mapping[str, Values],
    ) -> None:
        self._splits, self._recipe, self._concepts = splits, recipe, concepts
        self._corpus, self._vectors = corpus, vectors
        self._everything = Syllabus([*splits[0].training, *splits[0].testing], concepts, {})
        self._labels = dict(sorted(spellings(self._everything.examples).items()))

    def results(self, progress: Progress, *, compare: bool = False) -> dict[str, Measures]:
        judged: dict[str, list[Judgement]] = {}
        for split in progress.track(self._splits, "Evaluating", len(self._splits)):
            for name, judgement in [(OURS, self._judge(split)), *(self._by_peers(split) if compare else ())]:
                judged.setdefault(name, []).append(judgement)
        return {name: self._measure(self._splits, judgements) for name, judgements in judged.items()}

    def learning_curve(self, whole: Measures, progress: Progress) -> list[CurvePoint]:
        """With fewer and fewer training examples, tested on the same documents."""
        points = []
        for share in progress.track(_CURVE_SHARES, "Drawing the learning curve", len(_CURVE_SHARES)):
            splits = [Split(_by_rarest_label(one.training)[:: round(1 / share)], one.testing) for one in self._splits]
            if all(len({frozenset(example.labels) for example in split.training}) > 1 for split in splits):
                found = self._measure(splits, list(map(self._judge, splits)))
                points.append(CurvePoint(len(splits[0].training), found.micro.f1, found.macro.f1))
        return [*points, CurvePoint(len(self._splits[0].training), whole.micro.f1, whole.macro.f1)]

    def _judge(self, split: Split) -> Judgement:
        scores = np.zeros((len(split.testing), len(self._labels)))
        chosen = scores > 0
        syllabus, texts = Syllabus(split.training, self._concepts, {}), [example.text for example in split.testing]
        if syllabus.subjects:
            held = {text.digest for text in texts}
            corpus = [text for text in self._corpus if text.digest not in held]
            model = train(syllabus, self._recipe, corpus=corpus, vectors=self._vectors)
            vectors = np.array([self._vectors[text.digest] for text in texts]) if self._vectors else None
            columns = np.searchsorted(list(self._labels), list(syllabus.subjects))
            scores[:, columns], chosen[:, columns] = model.judge(model.space.place(texts, vectors))
        return Judgement(scores, chosen)

    def _by_peers(self, split: Split) -> Iterator[tuple[str, Judgement]]:
        training, testing = ([example.text.content for example in part] for part in split)
        return judge_by_peers(PEERS, training, self._truth(split.training), testing)

    def _truth(self, examples: Sequence[Example]) -> Mask:
        return np.array([np.isin(list(self._labels), list(map(slug, example.labels))) for example in examples])

    def _measure(self, splits: Sequence[Split], judgements: Sequence[Judgement]) -> Measures:
        scores, chosen = map(np.vstack, zip(*judgements, strict=True))
        truth = self._truth([example for split in splits for example in split.testing])
        for name, subject in self._everything.subjects.items() if not self._everything.exclusive else ():
            for above in with_ancestors(subject.concept.parents, self._everything.concepts) & self._labels.keys():
                low, high = np.searchsorted(list(self._labels), [name, above])
                truth[:, high] |= truth[:, low]
                chosen[:, high] |= chosen[:, low]
        return measure(list(self._labels.values()), truth, chosen, scores)


def plot_curve(points: Sequence[CurvePoint], path: Path) -> None:
    from matplotlib.figure import Figure

    sizes, micro, macro = zip(*points, strict=True)
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(sizes, micro, "o-", label="Micro F1")
    axes.plot(sizes, macro, "s--", label="Macro F1")
    axes.set(title="Learning curve", xlabel="Training examples", ylabel="F1", xscale="log", ylim=(0, 1.02))
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=130)


def _by_rarest_label(examples: Sequence[Example]) -> list[Example]:
    """Shuffled within each label, so that every nth example makes a stratified sample."""
    sizes = Counter(label for example in examples for label in example.labels)
    return sorted(
        examples, key=lambda one: (sorted((sizes[label], label) for label in one.labels)[:1], one.text.digest)
    )
