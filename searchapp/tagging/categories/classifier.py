"""Every category, trained or only described, as one judge of documents. It needs no scikit-learn."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from searchapp.analysis import spans
from searchapp.records import Mask, Tag, Text
from searchapp.settings import Settings
from searchapp.tagging.categories.descriptions import THRESHOLD, Descriptions, rarity
from searchapp.tagging.categories.examples import with_ancestors, with_labels
from searchapp.tagging.categories.scheme import category_scheme, key_of, model_file, revision, tag_of
from searchapp.tagging.categories.texts import detached, opening
from searchapp.tagging.categories.weighting import Values
from searchapp.tagging.vocabularies.forms import phrase_form
from searchapp.tagging.vocabularies.scheme import Concept

if TYPE_CHECKING:
    from searchapp.tagging.categories.model import Model

WORTH_SHOWING = 0.05
_MOST_WORDS = 8


class Judgement(NamedTuple):
    """One row a document, and one column a category."""

    scores: Values
    chosen: Mask


class Explanation(NamedTuple):
    tag: Tag
    score: float
    chosen: bool
    words: list[str]
    """As the document spells them, the most telling first."""
    given: bool = False
    """The document is a training example with this label."""


class Classifier:
    def __init__(self, model: "Model | None", concepts: Mapping[str, Concept], settings: Settings) -> None:
        self.model = model
        self._language = settings.language
        # A category that had only clicks goes when the scheme that described it does.
        listed = model.categories if model else []
        self._rows = [row for row, one in enumerate(listed) if one.label or one.name in concepts]
        trained = {listed[row].name: listed[row].label for row in self._rows}
        self._concepts = with_labels(concepts, filter(None, trained.values()))
        untrained = {name: concept for name, concept in concepts.items() if name not in trained}
        # One whose narrower categories are trained is their union, unless it is described.
        above = with_ancestors(trained, self._concepts)
        described = {name: one for name, one in untrained.items() if name not in above or one.descriptions}
        self._descriptions = Descriptions(described, settings.meaning_model)
        self.names = [*trained, *self._descriptions.names]
        self.labels = [trained.get(name) or self._concepts[name].label(settings.language) for name in self.names]
        self.keys = list(map(key_of, self.names))
        self._rivals = np.array([bool(trained.get(name)) for name in self.names], np.bool_)
        self._trained_meaning = bool(model and model.facts.meaning_model == settings.meaning_model)
        self.uses_meaning = settings.meaning and (self._trained_meaning or bool(self._descriptions.names))
        columns = {name: column for column, name in enumerate(self.names)}
        self._broader = [
            [columns[one] for one in with_ancestors([name], self._concepts) if one in columns] for name in self.names
        ]

    def tags(self) -> list[Tag]:
        return [tag_of(name, concept, self._language) for name, concept in self._concepts.items()]

    def judge(self, texts: Sequence[Text], vectors: Values | None = None) -> Judgement:
        """`vectors` holds the meaning of each text's opening."""
        vectors = vectors if self.uses_meaning else None
        scores = self._descriptions.scores(texts, vectors)
        chosen = scores >= THRESHOLD
        if self.model:
            learned = self.model.judge(self.model.space.place(texts, vectors if self._trained_meaning else None))
            scores = np.hstack([learned[0][:, self._rows], scores])
            chosen = np.hstack([learned[1][:, self._rows], chosen])
        if not (self.model and self.model.facts.exclusive):
            for row, column in np.argwhere(chosen):
                broader = row, self._broader[column]
                chosen[broader], scores[broader] = True, np.maximum(scores[broader], scores[row, column])
        return Judgement(scores, chosen)

    def judge_indexed(self, texts: Sequence[Text], vectors: Values | None = None) -> Judgement:
        """As `judge`, but a training example has the labels that people gave it."""
        scores, chosen = self.judge(texts, vectors)
        for row, text in enumerate(texts):
            if (given := self._given(text)) is not None:
                truth = np.isin(self.names, given)[self._rivals]
                scores[row, self._rivals], chosen[row, self._rivals] = truth, truth
        return Judgement(scores, chosen)

    def thresholds(self, *, meaning: bool) -> Values:
        """The score at which each category is most in doubt."""
        levels = np.full(len(self.names), THRESHOLD)
        if self.model and not self.model.facts.exclusive:
            scorer = self.model.scorer(meaning=meaning and self._trained_meaning)
            levels[: len(self._rows)] = scorer.thresholds[self._rows]
        return levels

    def explain(self, text: Text, vector: Values | None = None) -> list[Explanation]:
        """The categories that an indexed document has or comes near, best first."""
        vectors = vector[None] if vector is not None and self.uses_meaning else None
        [scores], [chosen] = self.judge_indexed([text], vectors)
        given = self._given(text) or []
        return [
            Explanation(
                tag_of(self.names[column], self._concepts[self.names[column]], self._language),
                float(scores[column]),
                bool(chosen[column]),
                self.words(text, column, vectors),
                self.names[column] in given,
            )
            for column in np.argsort(-scores, kind="stable").tolist()
            if chosen[column] or scores[column] >= WORTH_SHOWING
        ]

    def words(self, text: Text, column: int, vectors: Values | None = None) -> list[str]:
        """The words of the text that speak most for a category."""
        content = opening(text)
        found = list(spans(content, text.language))
        pulls: Counter[str] = Counter()
        if self.model and column < len(self._rows):
            stems = [stem for *_, stem in found]
            point = self.model.space.place([text], vectors if self._trained_meaning else None)
            for (*_, word, stem), pull in zip(found, self.model.pulls(point, stems, self._rows[column]), strict=True):
                if rarity(word, text.language) > 0 and not word.isdigit():
                    pulls[stem] += pull
        else:
            stems = [phrase_form(word, text.language) for *_, word, _ in found]
            evidence = self._descriptions.evidence(text).items()
            pulls.update({cue: pull for (one, cue), pull in evidence if one == column - len(self._rows)})
        best = [(cue.split(), pull) for cue, pull in pulls.most_common(_MOST_WORDS)]
        spelled = []
        for cue, pull in best:
            starts = (at for at in range(len(stems)) if stems[at : at + len(cue)] == cue)
            if pull > 0 and pull > best[0][1] / 20 and (at := next(starts, None)) is not None:
                spelled.append(" ".join(content[found[at][0] : found[at + len(cue) - 1][1]].split()))
        return spelled

    def _given(self, text: Text) -> list[str] | None:
        given = self.model.facts.given if self.model else {}
        return given.get(text.id, given.get(detached(text).digest)) if given else None


_last: tuple[str, Classifier] | None = None


def classifier(settings: Settings) -> Classifier:
    """The current one, loaded again only when the model or the scheme has changed."""
    global _last
    wanted = f"{settings.data}|{revision(settings)}"
    if not (last := _last) or last[0] != wanted:
        last = _last = wanted, Classifier(load_model(settings), category_scheme(settings).concepts, settings)
    return last[1]


def load_model(settings: Settings) -> "Model | None":
    if not model_file(settings).exists():
        return None
    from searchapp.tagging.categories.model import Model  # which loads SciPy

    return Model.load(model_file(settings))
