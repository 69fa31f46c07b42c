"""Categories without examples: judged by the words of their labels and descriptions, and by meaning if at hand.

Nothing here depends on the corpus, so a document's scores never change as others arrive.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from searchapp.analysis import words
from searchapp.records import Text
from searchapp.tagging.categories.texts import opening, title_of
from searchapp.tagging.categories.weighting import Values
from searchapp.tagging.meaning import encoder
from searchapp.tagging.vocabularies.forms import forms, phrase_form
from searchapp.tagging.vocabularies.phrases import Phrases
from searchapp.tagging.vocabularies.scheme import Concept

THRESHOLD = 0.5

_PREFERRED, _ALTERNATIVE, _DESCRIBING = 1.5, 1.0, 0.5
_TITLE_MENTIONS = 3
_WORDS_A_CHANCE_MENTION = 700
_USUAL_COSINE = 0.2
_MEANING_ODDS = 12.0
_RIVALRY = 0.7
_CAUTION = 0.4  # in log-odds: a missing label costs a reader less than a wrong one


class _Cues(NamedTuple):
    phrases: Phrases
    weights: dict[str, dict[int, float]]
    """By phrase, then by category."""
    needed: Values
    """The evidence that gives even odds. A long list of cues is met by chance more often than a short one."""


class Descriptions:
    def __init__(self, concepts: Mapping[str, Concept], meaning_model: str) -> None:
        self.names = [name for name, concept in concepts.items() if _is_described(concept)]
        self._concepts = [concepts[name] for name in self.names]
        self._meaning_model = meaning_model
        self._languages: dict[str, _Cues] = {}
        self._meanings: Values | None = None

    def scores(self, texts: Sequence[Text], vectors: Values | None = None) -> Values:
        odds = np.zeros((len(texts), len(self.names)))
        if not odds.size:
            return odds
        for row, text in enumerate(texts):
            for (category, _), evidence in self.evidence(text).items():
                odds[row, category] += evidence
            odds[row] /= self._cues(text.language).needed
        odds = 3 * np.log((odds + 0.2) / 1.2)
        if vectors is not None:
            # The model knows English only.
            known = np.array([text.language == "en" and bool(text.content.strip()) for text in texts])
            known &= vectors.any(axis=1)
            odds[known] += _MEANING_ODDS * (vectors[known] @ self._meaning().T - _USUAL_COSINE)
        # A long document touches on many subjects, and is about those that stand out.
        odds -= (odds.max(axis=1, keepdims=True).clip(0) - odds.clip(0)) / _RIVALRY
        scores: Values = 1 / (1 + np.exp(_CAUTION - odds))
        return scores

    def evidence(self, text: Text) -> dict[tuple[int, str], float]:
        """What each cue found in the text gives to each category."""
        cues, body = self._cues(text.language), forms(opening(text), text.language)
        title = cues.phrases.find(forms(title_of(text), text.language))
        chance = 0.5 + body.count(" ") / _WORDS_A_CHANCE_MENTION
        return {
            (category, phrase): weight * mentions / (mentions + chance)
            for phrase, mentions in Counter(cues.phrases.find(body) + _TITLE_MENTIONS * title).items()
            for category, weight in cues.weights[phrase].items()
        }

    def _cues(self, language: str) -> _Cues:
        if language not in self._languages:
            weights: dict[str, dict[int, float]] = {}
            totals = np.zeros(len(self.names))
            for category, concept in enumerate(self._concepts):
                for phrase, weight in _cues_of(concept, language).items():
                    weights.setdefault(phrase, {})[category] = weight
                    totals[category] += weight
            shared = {
                phrase: {category: weight / len(claims) ** 0.5 for category, weight in claims.items()}
                for phrase, claims in weights.items()
            }
            self._languages[language] = _Cues(Phrases(shared), shared, 0.62 * np.maximum(totals, 1) ** 0.2)
        return self._languages[language]

    def _meaning(self) -> Values:
        if self._meanings is None:
            self._meanings = encoder(self._meaning_model).encode(list(map(_in_english, self._concepts)))
        return self._meanings


def rarity(word: str, language: str) -> float:
    """From 0 for the commonest words of a language to 1 for those used less than once in 20,000."""
    frequency = _frequencies(language).get(word, 1e-9)
    return float(np.clip(-np.log10(frequency * 2000), 0, 1))


@cache
def _frequencies(language: str) -> dict[str, float]:
    import wordfreq

    known = language in wordfreq.available_languages("small")
    common = wordfreq.get_frequency_dict(language, "small").items() if known else ()
    return {"".join(words(word)): frequency for word, frequency in reversed(list(common)) if frequency > 5e-5}


def _is_described(concept: Concept) -> bool:
    """A category with a rule and nothing else holds just what the rule finds."""
    return not concept.deprecated and bool(not concept.rule or concept.descriptions or concept.alternative)


def _cues_of(concept: Concept, language: str) -> dict[str, float]:
    labels = concept.labels_for(language)
    prose = [note for note in concept.descriptions if note.base_language in (language, "")]
    prose += [label for label in labels if label in concept.preferred]
    cues = {
        phrase_form(word, language): _DESCRIBING * rarity(word, language)
        for note in prose
        for word in words(note.text)
        if word.isalpha() and len(word) > 2
    }
    for label in reversed(labels):
        phrase = phrase_form(label.text, language)
        weight = _PREFERRED if label in concept.preferred or " " in phrase else _ALTERNATIVE
        # Forms have no case, so `IT` would be found in every `it`.
        if " " in phrase or not label.text.isupper() or rarity(label.text.lower(), language) > 0.5:
            cues[phrase] = weight
    return {phrase: weight for phrase, weight in cues.items() if weight > 0}


def _in_english(concept: Concept) -> str:
    notes = [note.text for note in concept.descriptions if note.base_language in ("en", "")]
    return ". ".join([concept.label("en"), *(notes or [label.text for label in concept.labels_for("en")[1:]])])
