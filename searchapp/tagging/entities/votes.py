"""Collecting readings of names, and deciding by them which names are entities, and of what type."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from searchapp.tagging.acronyms import is_acronym
from searchapp.tagging.entities import names
from searchapp.tagging.entities.places import Place
from searchapp.tagging.entities.scheme import ORG, PERSON, PLACE, Scheme
from searchapp.tagging.evidence import NameEvidence, PhraseEvidence, Verdict, WordEvidence, commonest
from searchapp.tagging.language import Language, key_of
from searchapp.tagging.tokens import Passage, Span

_DOMINANT = 0.7


class Reading(NamedTuple):
    start: int
    end: int
    label: str
    """Empty for capitalised words that are no entity."""


def readings(passage: Passage, runs: Sequence[Span], marked: Sequence[tuple[int, int, str]]) -> Iterator[Reading]:
    """What the runs turned out to be, from what the model marked among them and from their own words."""
    entities = {span: label for start, end, label in marked if (span := names.trimmed(passage, start, end))}
    for start, end in runs:
        if any(first <= start and end <= last and last - first > end - start for first, last in entities):
            continue
        whole = (
            (start, end) in entities or not passage.shapes[start:end].strip("CAI") or not _overlap(entities, start, end)
        )
        if whole and end - start <= names.MOST_TOKENS and names.cue(passage, start, end):
            entities = {span: label for span, label in entities.items() if span[1] <= start or end <= span[0]}
            entities[start, end] = ""
        entities.setdefault((start, end), "")
    for (start, end), label in entities.items():
        if label or end - start <= names.MOST_TOKENS:
            inner = not label and any(
                start <= first and last <= end and marks for (first, last), marks in entities.items()
            )
            yield Reading(start, end, "" if inner else names.cue(passage, start, end) or label)


def _overlap(entities: dict[Span, str], start: int, end: int) -> bool:
    return any(first < end and start < last for first, last in entities)


class Ballot:
    """A name, seen against the corpus."""

    def __init__(
        self,
        key: str,
        name: NameEvidence,
        language: Language,
        scheme: Scheme,
        place: Place | None,
        word: Callable[[str], WordEvidence],
        phrase: Callable[[str], PhraseEvidence],
    ) -> None:
        self.key, self.name, self.language, self.place = key, name, language, place
        self.spelling = commonest(name.spellings)
        self.words = [key_of(word) for word in self.spelling.split()] or [key]
        self.votes: Counter[str] = Counter()
        for label, count in name.votes.items():
            self.votes[scheme.type_read_as(label)] += int(count)
        base = language.base(key)
        self.usage = word(base) if len(self.words) == 1 else phrase(base)
        self.word_usages = [word(language.base(part)) for part in self.words]

    @property
    def is_everyday(self) -> bool:
        """Made of words that are common in the language, or that this corpus also writes in lower case."""
        pairs = zip(self.words, self.word_usages, strict=True)
        return all(usage.lower > 0.1 * usage.capital or self.language.commonness(word) >= 5.5 for word, usage in pairs)

    def elect(self) -> str:
        """The type; empty if this is no entity."""
        votes = self.votes.copy()
        if self.place and not self.place.is_city:
            return PERSON if votes[PERSON] > 2 * votes[PLACE] + 1 else PLACE
        if self.place and not self.is_everyday:
            votes[PLACE] += 1 + votes[ORG] + votes.pop("", 0)
        against = votes.pop("", 0)
        if not votes or votes.total() < against * (1 if self.is_everyday else 0.5):
            return ""
        return min(votes, key=lambda type: (-votes[type], type))


def is_common_noun(ballot: Ballot) -> bool:
    """The corpus often writes it in lower case: "Board", "Annual Leave"."""
    if ballot.place and not ballot.place.is_city:
        return False
    if is_acronym(ballot.spelling) and len(ballot.key) <= 4:
        return ballot.usage.lower > ballot.usage.capital
    return ballot.usage.lower > (0.3 if len(ballot.words) == 1 else 1) * ballot.usage.capital


def is_heading(ballot: Ballot) -> bool:
    """Everyday words, capitalised only where any word would be."""
    common = len(ballot.words) == 1 and ballot.language.commonness(ballot.key) >= 3.5
    return not ballot.name.running and not ballot.place and (ballot.is_everyday or common)


def is_bare_head(ballot: Ballot) -> bool:
    """Stands for a different body in each document: "the Commission", "Inc"."""
    language = ballot.language
    return any(ballot.key in words for words in (*language.heads.values(), language.legal_forms))


def is_too_short(ballot: Ballot) -> bool:
    return len(ballot.key.replace("-", "")) < 3 and not ballot.place


def is_shared_name(ballot: Ballot) -> bool:
    """A first name or surname that several people here bear."""
    return len(ballot.name.expansions) >= 3 and ballot.elect() == PERSON


RULES = is_common_noun, is_heading, is_bare_head, is_too_short, is_shared_name


def judge_name(ballot: Ballot) -> Verdict | None:
    type = ballot.elect()
    if not type or not ballot.spelling or any(rule(ballot) for rule in RULES):
        return None
    ordinary = len(ballot.words) == 1 and (ballot.is_everyday or len(ballot.key) <= 2)
    score = round(1 - 1 / (1 + math.log(2 + ballot.name.documents) / 2), 4)
    if ballot.place and type == PLACE:
        return Verdict(f"entity:{ballot.place.key}", ballot.place.name, type, 1, ordinary)
    return Verdict(f"entity:{ballot.key}", ballot.spelling, type, score, ordinary)


def judge_short_name(ballot: Ballot, full: Callable[[str], Verdict | None]) -> Verdict | None:
    """The tag of the one full name that an acronym or a surname stands for throughout the corpus, if there is one."""
    expansions = ballot.name.expansions
    key = commonest(expansions)
    if not key or ballot.place or is_common_noun(ballot) or expansions[key] < _DOMINANT * sum(expansions.values()):
        return None
    verdict = full(key)
    if not verdict or not verdict.key:
        return None
    if is_acronym(ballot.spelling) and ballot.key not in key.split("-"):
        # Two letters stand for too many things to trust one definition far.
        fits = len(ballot.key) > 2 or expansions[key] >= 0.1 * ballot.name.documents
    else:
        place = 0 if verdict.type == ORG else -1
        fits = (
            verdict.type in (PERSON, ORG)
            and verdict.type == ballot.elect()
            and key.split("-")[place] == ballot.key
            and expansions[key] >= (0.4 if verdict.type == ORG else 0.1) * ballot.name.documents
            and not is_bare_head(ballot)
        )
    return verdict._replace(ordinary=ballot.is_everyday or len(ballot.key) <= 3) if fits else None
