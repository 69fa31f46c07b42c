"""Which names are entities, and of what type.

The model's readings are votes. Away from news it calls any capitalised words a person or a company, so a type must
also be borne out by the name's words or by how the corpus uses it. A name that is real but unproven gets OTHER.
"""

import math
import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property

from searchapp.tagging.acronyms import is_acronym
from searchapp.tagging.entities.names import (
    ACTING,
    COUNTABLE,
    DEFINITE,
    EVERYDAY,
    INCORPORATED,
    LOCATED,
    MODIFYING,
    NUMBERED,
    TRAILING,
)
from searchapp.tagging.entities.people import given_names, surnames
from searchapp.tagging.entities.places import Place, Size
from searchapp.tagging.entities.scheme import CUE, NATIONALITY, ORG, OTHER, PERSON, PLACE, Scheme
from searchapp.tagging.evidence import NameEvidence, PhraseEvidence, Verdict, WordEvidence, commonest
from searchapp.tagging.language import RAREST, Language, key_of
from searchapp.tagging.terms.quality import reach

_DOMINANT = 0.7
_QUALITY = 0.4  # that of a fair term, so that names and terms can be ranked together
_CODE_LIKE = re.compile(r"\d|[+#]|[A-Z]{2}|(?<!Mc)(?<!Mac)(?<!De)(?<!Di)(?<!La)(?<!Le)(?<!Van)(?<=[a-z])[A-Z]")
_WITH_INITIALS = re.compile(r"(?:[A-Z][a-z]+ [A-Z]\.? |(?!U\.[SKN])(?:[A-Z]\. ){1,2})[A-Z][a-z]+")


class Ballot:
    """A name, seen against the corpus."""

    def __init__(
        self,
        key: str,
        name: NameEvidence,
        language: Language,
        size: int,
        scheme: Scheme,
        place: Place | None,
        word: Callable[[str], WordEvidence],
        phrase: Callable[[str], PhraseEvidence],
    ) -> None:
        self.key, self.name, self.language, self.place, self._word = key, name, language, place, word
        self.size = size
        self.spelling = commonest(name.spellings)
        if place and place.size != Size.REGION and self.spelling.isupper() and len(key) <= 4:
            self.place = None  # GAO is not the town of Gao
        self.words = [key_of(word) for word in self.spelling.split()] or [key]
        self.votes: Counter[str] = Counter()
        self.cues: Counter[str] = Counter()
        for label, count in name.votes.items():
            (self.cues if label.startswith(CUE) else self.votes)[scheme.type_read_as(label)] += int(count)
        self.usage = word(language.base(key)) if "-" not in key else phrase(language.base(key))

    def is_ordinary(self, word: str) -> bool:
        """The corpus also writes it in lower case, or the language uses it all the time."""
        usage = self._word(self.language.base(word))
        language = self.language
        return usage.lower > 0.1 * usage.capital or language.commonness(word) >= 5.5 or word in language.function_words

    def is_rare(self, word: str) -> bool:
        return not self.is_ordinary(word) and self.language.commonness(word) < EVERYDAY

    def sign(self, kind: str) -> float:
        """The share of its documents that use it so."""
        return self.name.signs.get(kind, 0) / max(1, self.name.documents)

    @cached_property
    def is_everyday(self) -> bool:
        return all(map(self.is_ordinary, self.words))

    @cached_property
    def is_code_like(self) -> bool:
        """As GitHub, PDF and A340 are, and the names of people and places are not."""
        return bool(_CODE_LIKE.search(self.spelling))

    @cached_property
    def is_personal(self) -> bool:
        """Built like a person's full name."""
        first, last = self.words[0], self.words[-1]
        if not 2 <= len(self.words) <= 4 or self.is_code_like or self.words[1] in ("of", "and", "for", "&"):
            return False
        if last in self.language.company_words or last in self.language.all_heads:
            return self.votes[PERSON] > 0 and first in given_names() and last in surnames()
        if first.partition("-")[0] in given_names():
            if last in surnames():
                return not (self.is_ordinary(first) and self.is_ordinary(last)) or self.votes[PERSON] > 0
            doubtful = self.is_ordinary(first) or self.language.commonness(first) > 4.5 or last.endswith("s")
            return self.is_rare(last) and (not doubtful or self.votes[PERSON] > self.votes[ORG])
        return len(self.words) == 2 and self.is_rare(first) and last in surnames() and not self.is_ordinary(last)

    @cached_property
    def type(self) -> str:
        """Empty if this is no entity."""
        votes, place = self.votes + self.cues, self.place
        if place and place.size == Size.REGION:
            return PERSON if votes[PERSON] > 2 * votes[PLACE] + 1 and self.sign(LOCATED) < 0.2 else PLACE
        if self.sign(INCORPORATED) >= 0.1:
            return ORG
        if self.cues.total() >= 0.15 * votes.total() > 0:
            return _elected(self.cues)
        if _WITH_INITIALS.fullmatch(self.spelling) and not self.is_ordinary(self.words[-1]) and not votes[PLACE]:
            return PERSON
        large = place and place.size == Size.CITY and self.key not in given_names()
        if place and not self.is_everyday and (votes[PLACE] or self.sign(LOCATED) >= 0.2 or large):
            votes[PLACE] += 1 + votes.pop("", 0) + votes[ORG] * (place.size == Size.CITY)
            if _elected(votes) == PLACE:
                return PLACE
        if large and len(self.words) > 1 and not (self.is_personal or self.is_everyday):
            return PLACE
        # The form of a name outweighs a reading or two, but not a clear majority.
        if self.is_personal and votes[ORG] <= max(2, 2 * votes[PERSON]) and (votes[PERSON] or not votes[PLACE]):
            return PERSON
        against = votes.pop("", 0)
        if votes and votes.total() >= against * (1 if self.is_everyday else 0.5):
            elected = _elected(votes)
            if _PROOFS.get(elected, _is_distinctive)(self):
                return elected
            if self.sign(LOCATED) >= 0.7 and all(map(self.is_rare, self.words)) and not self.is_code_like:
                return PLACE
        if self.is_everyday or not self.name.reads:
            return ""
        common = not self.is_code_like and not any(map(self.is_rare, self.words))
        return OTHER if self.name.running >= (5 if common else 2) <= self.name.documents else ""


def _is_person(ballot: Ballot) -> bool:
    words = ballot.words
    if ballot.is_code_like or len(words[-1]) == 1:
        return False
    if len(words) == 1:
        return not ballot.is_everyday and (words[0] in surnames() or ballot.sign(ACTING) >= 0.3)
    named = [word for word in words if len(word) > 1 and word not in ballot.language.name_links] or words
    if len(named) < len(words) and not ballot.is_ordinary(words[-1]):  # J. Smith
        return True
    known = [word in given_names() or word in surnames() for word in named]
    return all(map(ballot.is_rare, named)) or (any(known) and not any(map(ballot.is_ordinary, named)))


def _is_organisation(ballot: Ballot) -> bool:
    """It acts or owns; else its name must not end like a common noun phrase, nor recur without ever acting."""
    if ballot.sign(ACTING) >= 0.1:
        return True
    if len(ballot.words) == 1:
        return is_acronym(ballot.spelling) and ballot.spelling.isalpha() and ballot.sign(DEFINITE) >= 0.5
    return not ballot.is_ordinary(ballot.words[-1]) or ballot.words[-1] in ballot.language.company_words


def _is_place(ballot: Ballot) -> bool:
    consistent = ballot.votes[PLACE] >= _DOMINANT * ballot.votes.total()
    ends_well = not ballot.is_ordinary(ballot.words[-1]) or ballot.words[-1] in ballot.language.compass
    unheard = ballot.name.documents == 1 and ballot.language.commonness(ballot.words[-1]) == RAREST
    return consistent and ends_well and not ballot.is_code_like and (unheard or ballot.sign(LOCATED) >= 0.2)


def _is_nationality(ballot: Ballot) -> bool:
    ending = ballot.language.nationality_ending
    fits = bool(ending and ending.search(ballot.key)) and not ballot.is_code_like
    return fits and not ballot.is_ordinary(ballot.words[-1])


def _is_distinctive(ballot: Ballot) -> bool:
    """For products, events and works, which the small models seldom get right at one reading."""
    return not ballot.is_everyday and max(ballot.votes.values(), default=0) >= max(2, 0.6 * ballot.votes.total())


_PROOFS = {PERSON: _is_person, ORG: _is_organisation, PLACE: _is_place, NATIONALITY: _is_nationality}


def is_common_noun(ballot: Ballot) -> bool:
    """The corpus often writes it in lower case: "Board", "Annual Leave"."""
    usage = ballot.usage
    if (ballot.place and ballot.place.size == Size.REGION) or ballot.words[-1] in ballot.language.legal_forms:
        return False
    single = len(ballot.words) == 1 and not is_acronym(ballot.spelling)
    return usage.lower > (0.3 if single else 1) * usage.capital


def is_heading(ballot: Ballot) -> bool:
    """Its first word is an ordinary one, capitalised only where any word would be: "Click Save"."""
    first = ballot.words[0]
    if ballot.name.running or ballot.place or ballot.is_personal or ballot.words[-1] in ballot.language.legal_forms:
        return False
    return ballot.is_ordinary(first) or (len(ballot.words) == 1 and ballot.language.commonness(first) >= 3)


def is_bare_head(ballot: Ballot) -> bool:
    """Stands for a different thing in each document: "the Commission", "Holdings Inc"."""
    language = ballot.language
    words = [word for word in ballot.words if word not in language.legal_forms]
    return len(words) <= 1 and all(word in language.all_heads or word in language.company_words for word in words)


def is_countable(ballot: Ballot) -> bool:
    """Takes "a" or a plural, as "a PDF" and "APIs" do."""
    return ballot.type in (ORG, OTHER) and not ballot.cues and ballot.sign(COUNTABLE) > max(0.15, ballot.sign(ACTING))


def is_reference(ballot: Ballot) -> bool:
    """Mostly comes with a number or letter: "Article 5", "Annex II"."""
    return not (ballot.cues or ballot.place or ballot.is_personal) and ballot.sign(NUMBERED) > max(
        0.5, ballot.sign(ACTING)
    )


def is_too_short(ballot: Ballot) -> bool:
    return len(ballot.key.replace("-", "")) < 3 and not ballot.place and ballot.sign(ACTING) < 0.2


def is_part_of_a_name(ballot: Ballot) -> bool:
    """A first name alone, or a surname that several people here bear."""
    if len(ballot.words) > 1 or ballot.type not in (PERSON, OTHER):
        return False
    given = ballot.key in given_names() and (ballot.type == OTHER or ballot.language.commonness(ballot.key) > 4.5)
    return given or (ballot.type == PERSON and len(ballot.name.expansions) >= 3)


def is_sign_off(ballot: Ballot) -> bool:
    """In many documents, but hardly ever inside a sentence: a news agency's name under its stories, "Personally,"."""
    if ballot.type == PERSON or ballot.place or ballot.sign(ACTING) + ballot.sign(INCORPORATED) >= 0.3:
        return False
    return ballot.name.running < 0.05 * (ballot.name.documents - 5)


def is_part_of_a_title(ballot: Ballot) -> bool:
    """Mostly stands before a title, and is nothing known: "British Prime (Minister)"."""
    return ballot.type == OTHER and ballot.sign(MODIFYING) > 0.5


def is_tail_of_a_name(ballot: Ballot) -> bool:
    """Everyday words that nearly always follow a name and a link: "(Savings and) Loan Association"."""
    everyday = all(ballot.is_ordinary(word) or word in ballot.language.legal_forms for word in ballot.words)
    return everyday and not ballot.place and ballot.name.documents >= 3 and ballot.sign(TRAILING) > 0.8


RULES = (
    is_tail_of_a_name,
    is_sign_off,
    is_part_of_a_title,
    is_common_noun,
    is_heading,
    is_bare_head,
    is_countable,
    is_reference,
    is_too_short,
    is_part_of_a_name,
)


def judge_name(ballot: Ballot) -> Verdict | None:
    if not ballot.type or any(rule(ballot) for rule in RULES):
        return None
    ordinary = "-" not in ballot.key and (ballot.is_ordinary(ballot.key) or len(ballot.key) <= 2)
    name = ballot.name
    score = round(math.sqrt(_QUALITY * reach(max(1, name.count), max(1, name.documents), ballot.size)), 4)
    key, label = (
        (ballot.place.key, ballot.place.name)
        if ballot.place and ballot.type == PLACE
        else (ballot.key, ballot.spelling)
    )
    if ballot.type == NATIONALITY:  # Armenians are Armenian
        key = ballot.language.base(key)
    return Verdict(f"entity:{key}", label, ballot.type, score, ordinary)


def judge_short_name(ballot: Ballot, full: Callable[[str], Verdict | None]) -> Verdict | None:
    """The tag of the one full name that an acronym or a surname stands for throughout the corpus, if there is one."""
    expansions, documents = ballot.name.expansions, ballot.name.documents
    key = commonest(expansions)
    if not key or expansions[key] < _DOMINANT * sum(expansions.values()) or is_common_noun(ballot):
        return None
    if (ballot.place and ballot.type == PLACE) or not (verdict := full(key)):
        return None
    words = key.split("-")
    if is_acronym(ballot.spelling) and ballot.key not in words:
        # Two letters stand for too many things to trust one definition far.
        fits = expansions[key] >= max(1, (0.005 if len(ballot.key) > 2 else 0.1) * documents)
    elif verdict.type == PERSON:
        fits = words[-1] == ballot.key and expansions[key] >= 0.02 * documents and not ballot.is_everyday
    else:
        fits = verdict.type == ballot.type == ORG and words[0] == ballot.key and expansions[key] >= 0.4 * documents
    return verdict._replace(ordinary=ballot.is_everyday or len(ballot.key) <= 3) if fits else None


def _elected(votes: Counter[str]) -> str:
    return min(votes, key=lambda type: (-votes[type], type))
