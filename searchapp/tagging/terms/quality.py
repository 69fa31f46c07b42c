"""Which phrases are terms, and how good. Each reason to drop one is a named rule."""

import math
from collections.abc import Callable
from functools import cached_property

from searchapp.tagging.evidence import PhraseEvidence, Verdict, WordEvidence, commonest
from searchapp.tagging.language import Language, key_of

_LEAST_QUALITY = 0.3
_LEAST_QUALITY_ONCE = 0.45
_SET_EXPRESSION = 0.1


def least_uses(corpus_words: int) -> int:
    """Chance alone repeats more phrases in a larger corpus."""
    return 1 if corpus_words < 40_000 else 2 if corpus_words < 1_000_000 else 3 if corpus_words < 10_000_000 else 4


class Candidate:
    """A phrase, seen against the corpus. `size` counts the content words of its language there."""

    def __init__(
        self, key: str, phrase: PhraseEvidence, language: Language, size: int, word: Callable[[str], WordEvidence]
    ) -> None:
        self.key, self.phrase, self.language, self.size, self.word = key, phrase, language, size, word

    @cached_property
    def spelling(self) -> str:
        return commonest(self.phrase.spellings)

    @cached_property
    def parts(self) -> list[str]:
        """Hyphenated words stay whole."""
        return [self.language.base(key_of(word)) for word in self.spelling.replace("’", "'").replace("'", " ").split()]

    @cached_property
    def words(self) -> list[str]:
        return [part for part in self.parts if part not in self.language.connector_keys] or self.parts

    @cached_property
    def before_connector(self) -> str:
        pairs = zip(self.parts, self.parts[1:], strict=False)
        return next((word for word, following in pairs if following in self.language.connector_keys), "")

    @property
    def head(self) -> str:
        return self.words[0] if self.language.head_first else self.before_connector or self.words[-1]

    @cached_property
    def cohesion(self) -> float:
        """The share of its words' occurrences that the phrase takes, as a geometric mean."""
        counts = [max(self.word(word).count, self.phrase.count) for word in self.words]
        return self.phrase.count / math.prod(counts) ** (1 / len(counts))  # type: ignore[no-any-return]

    @cached_property
    def specificity(self) -> float:
        """How many times commoner its words are here than in general use, as a mean power of ten."""
        here = [math.log10(max(self.word(word).count, 1) / max(self.size, 5000) * 5e8) for word in self.words]
        return (sum(here) - sum(map(self.language.commonness, self.words))) / len(here)

    @cached_property
    def quality(self) -> float:
        """From 0 to 1: how far it is a unit, specific to this corpus and able to stand alone."""
        phrase = self.phrase
        unity = _ramp(math.log10(self.cohesion), -3, -0.7)
        specific = _ramp(self.specificity, -0.3, 1.7)
        standing = _ramp(min(phrase.closes, 2 * phrase.opens) / phrase.count, 0, 0.5)
        plain = 0.8 if self.before_connector and not self.language.head_first else 1
        return (0.4 + 0.6 * unity) * (0.3 + 0.7 * specific) * (0.5 + 0.5 * standing) * plain

    @property
    def score(self) -> float:
        """Quality, weighed by how widely it is used."""
        uses = self.phrase.uses + 2 * bool(self.phrase.defined)
        spread = math.sqrt(uses * min(uses, 5 * self.phrase.documents))
        return round(self.quality * min(1, math.log(2 + spread) / math.log(100 + self.size / 1000)), 4)


def is_rare_or_boilerplate(candidate: Candidate) -> bool:
    """Too few different contexts: a footer, a form's label, a quoted reply."""
    phrase = candidate.phrase
    least = max(least_uses(candidate.size), min(phrase.count, 3) if phrase.count < 8 else math.sqrt(phrase.count) / 1.5)
    return not phrase.defined and phrase.uses < least


def is_fragment(candidate: Candidate) -> bool:
    """Hardly ever stands alone: "payments deficit", "offshore wind"."""
    phrase = candidate.phrase
    covered = phrase.cover >= max(2, 0.8 * phrase.count)
    return not phrase.defined and (covered or phrase.closes < 0.1 * phrase.count)


def is_name(candidate: Candidate) -> bool:
    """Usually capitalised, or met only in headings."""
    phrase = candidate.phrase
    if candidate.language.capitalises_nouns:
        return phrase.capital > phrase.count / 2
    return phrase.lower == 0 or phrase.capital > 2 * phrase.lower


def points(candidate: Candidate) -> bool:
    """Describes rather than names: "previous year", "various options"."""
    return not candidate.phrase.defined and not candidate.language.pointing_words.isdisjoint(candidate.words)


def has_empty_head(candidate: Candidate) -> bool:
    """Its head names no subject: "kind of person", "number of shares", "whole thing"."""
    language = candidate.language
    empty = candidate.before_connector in language.partitives or candidate.head in language.empty_nouns
    return empty and not _is_set_expression(candidate)


def is_vague(candidate: Candidate) -> bool:
    """A general word in a loose pairing: "current level", but not "current account"."""
    vague = sum(word in candidate.language.vague_words for word in candidate.words)
    return vague == len(candidate.words) or (vague > 0 and not _is_set_expression(candidate))


def has_unit(candidate: Candidate) -> bool:
    """Holds a word that mostly follows a number: "mln dlrs", "pct interest"."""
    words = [candidate.word(word) for word in candidate.words]
    return any(word.count >= 5 and word.after_number > 0.5 * word.count for word in words)


def labels_a_figure(candidate: Candidate) -> bool:
    """Nearly always stands before a number, as the rows of a table do: "shr loss 5 cts"."""
    return candidate.phrase.before_number > 0.7 * candidate.phrase.count


def repeats_a_word(candidate: Candidate) -> bool:
    return len(set(candidate.words)) < len(candidate.words)


def is_not_a_noun_phrase(candidate: Candidate) -> bool:
    """By the model's readings of the phrase, with what is known of its words as one more."""
    phrase = candidate.phrase
    return (phrase.nominal + _nominal_by_words(candidate)) / (phrase.reads + 1) < 0.6


def is_weak(candidate: Candidate) -> bool:
    return candidate.quality < (_LEAST_QUALITY if candidate.phrase.count > 1 else _LEAST_QUALITY_ONCE) and not candidate.phrase.defined


BEFORE_READING = (
    is_rare_or_boilerplate,
    is_fragment,
    is_name,
    points,
    repeats_a_word,
    has_unit,
    labels_a_figure,
    has_empty_head,
    is_vague,
    is_weak,
)


def deserves_reading(candidate: Candidate) -> bool:
    return not any(rule(candidate) for rule in BEFORE_READING)


def judge_phrase(candidate: Candidate) -> Verdict | None:
    if not deserves_reading(candidate) or is_not_a_noun_phrase(candidate):
        return None
    return Verdict(f"term:{candidate.key}", _label(candidate), score=candidate.score)


def _is_set_expression(candidate: Candidate) -> bool:
    return bool(candidate.phrase.defined) or (candidate.phrase.uses >= 4 and candidate.cohesion >= _SET_EXPRESSION)


def _nominal_by_words(candidate: Candidate) -> float:
    chance, ending = 1.0, candidate.language.verb_ending
    for key in candidate.words:
        word = candidate.word(key)
        if word.reads:
            fitting = word.nouns if key == candidate.head else word.nouns + word.modifiers
            chance *= (fitting + 0.5) / (word.reads + 0.5)
        elif candidate.language.articles:  # without a model, a noun is what follows an article
            verb = ending and ending.search(key) and word.after_article < 0.1 * word.count
            chance *= not verb and (key != candidate.head or word.after_article >= 0.1 * word.count)
    return chance


def _label(candidate: Candidate) -> str:
    """Without the capitals that only a sentence's start or a heading gave it."""
    if candidate.language.capitalises_nouns:
        return candidate.spelling
    words = candidate.spelling.split()
    evidence = [candidate.word(candidate.language.base(key_of(word))) for word in words]
    return " ".join(
        word.lower() if word.capitalize() == word and seen.lower >= seen.capital else word
        for word, seen in zip(words, evidence, strict=True)
    )


def _ramp(value: float, low: float, high: float) -> float:
    return min(1, max(0, (value - low) / (high - low)))
