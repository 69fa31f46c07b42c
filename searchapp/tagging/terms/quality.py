"""Which phrases are terms, and how good. Each reason to drop one is a named rule."""

import math
import re
from collections.abc import Callable
from functools import cached_property

from searchapp.tagging.acronyms import is_acronym
from searchapp.tagging.entities.people import given_names
from searchapp.tagging.evidence import PhraseEvidence, Verdict, WordEvidence, commonest
from searchapp.tagging.language import Language, key_of

_CONTENT_WORDS_IN_A_BILLION = 5e8
_LEAST_QUALITY = 0.06
_LEAST_QUALITY_ONCE = 0.12
_SET_EXPRESSION = 0.1
_VOWELLESS = re.compile("[b-df-hj-np-tv-z]+")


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
    def keyness(self) -> float:
        """How many times commoner its words are here than in general use, as a mean power of ten.

        A word counts in full only when the corpus uses it often: any rare word looks special when met once.
        """
        total, often = 0.0, max(100, self.size / 2000)
        for word in self.words:
            count = max(self.word(word).count, 1)
            excess = math.log10(count / max(self.size, 5000) * _CONTENT_WORDS_IN_A_BILLION) - self.language.commonness(
                word
            )
            total += min(max(excess, 0), 2.5) * min(1, math.log(count, often))
        return total / len(self.words)

    @cached_property
    def quality(self) -> float:
        """From 0 to 1: how far it is a unit, and specific to this corpus."""
        unity = 0.4 + 0.6 * _ramp(math.log10(self.cohesion), -3, -0.7)
        return unity * (0.5 + self.keyness) / 3 * math.prod(factor for doubt, factor in _DOUBTS if doubt(self))

    @property
    def score(self) -> float:
        phrase = self.phrase
        return round(
            math.sqrt(self.quality * reach(phrase.uses + 2 * bool(phrase.defined), phrase.documents, self.size)), 4
        )


def reach(uses: float, documents: int, size: int) -> float:
    """From 0 to 1: how widely a corpus of this size uses something. Repeats within a document count for less."""
    spread = math.sqrt(uses * min(uses, 10 * documents))
    return min(1, math.log(1 + spread) / math.log(100 + size / 1000))


def is_long(candidate: Candidate) -> bool:
    return len(candidate.parts) > 2


def is_very_long(candidate: Candidate) -> bool:
    return len(candidate.parts) > 3


def leans_on_a_name(candidate: Candidate) -> bool:
    """Any noun can follow a name: "Acme employees", "Japanese goods"."""
    named = any(word.capital > word.lower for word in map(candidate.word, candidate.words))
    return named and not candidate.language.capitalises_nouns


def has_general_word(candidate: Candidate) -> bool:
    language = candidate.language
    return any(word in language.vague_words or word in language.judging_words for word in candidate.words)


def is_never_refined(candidate: Candidate) -> bool:
    """Real terms get narrower ones built on them: "offshore wind turbine"."""
    return candidate.phrase.opens > 0.8 * candidate.phrase.count


def seldom_ends_a_phrase(candidate: Candidate) -> bool:
    return candidate.phrase.closes < 0.3 * candidate.phrase.count


def seldom_opens_a_phrase(candidate: Candidate) -> bool:
    """Likely the tail of something longer: "(vertical) axis wind turbine"."""
    return candidate.phrase.opens < 0.25 * candidate.phrase.count


def has_participle(candidate: Candidate) -> bool:
    """Tends to say what happened to a thing: "reported irregularities"."""
    ending = candidate.language.participle_ending
    return bool(ending and ending.search(candidate.words[0])) and not _is_set_expression(candidate)


def has_loose_connector(candidate: Candidate) -> bool:
    """Where a language can join nouns directly, "X of Y" is more often a description than a name."""
    return bool(candidate.before_connector) and not candidate.language.head_first and not _is_set_expression(candidate)


_DOUBTS = (
    (is_long, 0.75),
    (is_very_long, 0.75),
    (leans_on_a_name, 0.5),
    (has_general_word, 0.7),
    (is_never_refined, 0.8),
    (seldom_ends_a_phrase, 0.7),
    (seldom_opens_a_phrase, 0.6),
    (has_participle, 0.6),
    (has_loose_connector, 0.7),
)


def is_rare_or_boilerplate(candidate: Candidate) -> bool:
    """Too few different contexts: a footer, a form's label, a quoted reply."""
    phrase = candidate.phrase
    least = max(
        least_uses(candidate.size), min(phrase.count - 1, 2) if phrase.count < 8 else math.sqrt(phrase.count) / 1.5
    )
    return not phrase.defined and phrase.uses < least


def is_fragment(candidate: Candidate) -> bool:
    """Hardly ever stands alone: "payments deficit", "offshore wind"."""
    phrase = candidate.phrase
    covered = phrase.cover >= max(2, 0.9 * phrase.count)
    attached = phrase.closes < 0.1 * phrase.count or phrase.opens < 0.05 * (phrase.count - 5)
    return not phrase.defined and (covered or attached)


def is_name(candidate: Candidate) -> bool:
    """Met only in headings, or usually capitalised; but "Member State" is a term that its writers capitalise."""
    phrase = candidate.phrase
    if candidate.language.capitalises_nouns:
        return candidate.word(candidate.words[0]).lower == 0  # a term there is an adjective and a noun
    if phrase.lower and phrase.capital <= 2 * phrase.lower:
        return False
    ordinary = all(word.lower > 0.3 * word.capital for word in map(candidate.word, candidate.words))
    alone = min(phrase.opens, phrase.closes) >= phrase.count / 2
    titled = candidate.spelling[0].isupper()
    return not (titled and ordinary and alone and phrase.capital + phrase.defined >= 2)


def holds_a_name(candidate: Candidate) -> bool:
    """A person's name typed in lower case, or the end of a company's: "ana ruiz", "Inc unit"."""
    language, first = candidate.language, candidate.words[0]
    usage = candidate.word(first)
    if any(form.capital > 3 * form.lower for form in map(candidate.word, language.legal_forms & {*candidate.words})):
        return True
    given = first in given_names() and (usage.capital >= usage.lower or language.commonness(first) < 3.5)
    last = candidate.word(candidate.words[-1])
    return given and (last.lower <= max(last.capital, candidate.phrase.count) or not candidate.phrase.lower)


def introduces_an_acronym(candidate: Candidate) -> bool:
    """Says what a named thing is: "trade body GATT", "unit of IBM"."""
    return (
        is_acronym(candidate.spelling.split()[-1]) and candidate.phrase.lower > 0 and not _is_set_expression(candidate)
    )


def opens_with_a_time(candidate: Candidate) -> bool:
    """Left over from a date or a count: "(first) quarter earnings", "(30) days supply"."""
    return candidate.words[0] in candidate.language.time_words and not candidate.phrase.defined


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
    language, words = candidate.language, candidate.words
    if language.general_words.issuperset(words):
        return not candidate.phrase.defined
    return not language.vague_words.isdisjoint(words) and not _is_set_expression(candidate)


def has_unit(candidate: Candidate) -> bool:
    """Holds a word that mostly follows a number: "mln dlrs", "pct interest"."""
    words = [candidate.word(word) for word in candidate.words]
    return any(word.count >= 5 and word.after_number > 0.5 * word.count for word in words)


def has_shorthand(candidate: Candidate) -> bool:
    """Holds a word without vowels that often stands by a number, as tables' abbreviations do: "shr data"."""
    clipped = [candidate.word(word) for word in candidate.words if _VOWELLESS.fullmatch(word)]
    return any(word.lower >= 5 and word.after_number + word.before_number > 0.4 * word.count for word in clipped)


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
    return (
        candidate.quality < (_LEAST_QUALITY if candidate.phrase.count > 1 else _LEAST_QUALITY_ONCE)
        and not candidate.phrase.defined
    )


BEFORE_READING = (
    is_rare_or_boilerplate,
    is_fragment,
    is_name,
    opens_with_a_time,
    points,
    repeats_a_word,
    has_unit,
    has_shorthand,
    labels_a_figure,
    has_empty_head,
    is_vague,
    is_weak,
    holds_a_name,
    introduces_an_acronym,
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
    if candidate.language.capitalises_nouns or not candidate.phrase.lower:
        return candidate.spelling
    words = candidate.spelling.split()
    evidence = [candidate.word(candidate.language.base(key_of(word))) for word in words]
    if candidate.phrase.capital > candidate.phrase.lower and any(seen.capital > 2 * seen.lower for seen in evidence):
        return candidate.spelling
    if words[-1].islower() and any(word.istitle() for word in words[1:]):  # "Federal Reserve chairman"
        return candidate.spelling
    written = {word for spelling in candidate.phrase.spellings for word in spelling.split()}
    *modifiers, last = (_recased(word, seen, written) for word, seen in zip(words, evidence, strict=True))
    return " ".join([*modifiers, words[-1] if words[-1].islower() else last])


def _recased(word: str, seen: WordEvidence, written: set[str]) -> str:
    """Among the forms `written` in this phrase, the one that the corpus as a whole prefers."""
    if word.islower():
        return word.capitalize() if seen.capital > 5 * seen.lower and word.capitalize() in written else word
    usually_lower = seen.lower * (2 if word.lower() in written else 1) >= seen.capital
    return word.lower() if usually_lower and word in (word.capitalize(), word.title()) else word


def _ramp(value: float, low: float, high: float) -> float:
    return min(1, max(0, (value - low) / (high - low)))
