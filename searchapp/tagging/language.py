"""What tagging knows of a language before it has read anything."""

import math
import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Annotated

import wordfreq
from pydantic import BaseModel, BeforeValidator, ConfigDict

from searchapp.analysis import slug, stemmed
from searchapp.settings import Settings
from searchapp.tagging.rules import language_files, read_yaml

RAREST = 2.5
"""The commonness given to a word that the frequency list lacks; the list ends at 3."""

_UNSPACED = ("zh", "ja", "ko", "th")
_GUESSED_FUNCTION_WORDS = 150
_ROMANCE_CONNECTORS = dict.fromkeys(("es", "ca", "pt", "it", "ro"), "de del di da do")


def key_of(word: str) -> str:
    """A word as it stands in a key."""
    if word.isascii() and word.isalpha():
        return word.lower()
    return slug(word.replace(".", "")) or word


def _split(words: object) -> object:
    return words.lower().split() if isinstance(words, str) else words


def _keys(words: object) -> object:
    return [key_of(word) for word in words.split()] if isinstance(words, str) else words


Words = Annotated[frozenset[str], BeforeValidator(_keys)]
AccentedWords = Annotated[frozenset[str], BeforeValidator(_split)]


class Language(BaseModel):
    """A file of `taxonomies/languages`, where en.yaml explains the fields."""

    model_config = ConfigDict(extra="forbid")

    code: str = ""
    elides: bool = False
    head_first: bool = False
    capitalises_nouns: bool = False
    articles: AccentedWords = frozenset()
    function_words: AccentedWords = frozenset()
    connectors: AccentedWords = frozenset()
    adverb_ending: re.Pattern[str] | None = None
    verb_ending: re.Pattern[str] | None = None
    participle_ending: re.Pattern[str] | None = None
    numbers: Words = frozenset()
    months: tuple[Words, ...] = ()
    weekdays: Words = frozenset()
    abbreviations: Words = frozenset()
    singulars: tuple[tuple[re.Pattern[str], str], ...] = ()
    respellings: tuple[tuple[re.Pattern[str], str], ...] = ()
    prefixes: Words = frozenset()
    pointing_words: Words = frozenset()
    judging_words: Words = frozenset()
    vague_words: Words = frozenset()
    empty_nouns: Words = frozenset()
    time_words: Words = frozenset()
    partitives: Words = frozenset()
    name_links: Words = frozenset()
    titles: Words = frozenset()
    legal_forms: Words = frozenset()
    company_words: Words = frozenset()
    compass: Words = frozenset()
    nationality_ending: re.Pattern[str] | None = None
    acts: Words = frozenset()
    locatives: Words = frozenset()
    indefinite: Words = frozenset()
    heads: dict[str, Words] = {}
    leading_heads: dict[str, Words] = {}

    def base(self, key: str) -> str:
        """The form that a word shares with its inflections and spellings. No corpus affects it, so keys are stable."""
        if "-" not in key:
            return self._remembered_base(key)
        *parts, last = key.split("-")
        joined = "".join(part if part in self.prefixes else f"{part}-" for part in parts) + last
        return "-".join(map(self._remembered_base, joined.split("-")))

    def _base(self, word: str) -> str:
        if not self.singulars:
            return stemmed(word, self.code).replace(" ", "") or word
        for rules in (self.singulars, self.respellings):
            word = next((form.sub(other, word, count=1) for form, other in rules if form.search(word)), word)
        return word

    @cached_property
    def _remembered_base(self) -> Callable[[str], str]:
        return lru_cache(100_000)(self._base)

    def commonness(self, key: str) -> float:
        """How common a word is in general use, on the Zipf scale: 3 is once in a million words, 6 once in 1,000."""
        return self._commonness.get(key, RAREST)

    @cached_property
    def calendar(self) -> frozenset[str]:
        return self.weekdays.union(*self.months)

    @cached_property
    def all_heads(self) -> frozenset[str]:
        return self.compass.union(*self.heads.values())

    @cached_property
    def general_words(self) -> frozenset[str]:
        return self.vague_words | self.empty_nouns | self.partitives

    @cached_property
    def connector_keys(self) -> frozenset[str]:
        return frozenset(map(key_of, self.connectors | self.articles))

    @cached_property
    def _commonness(self) -> dict[str, float]:
        commonness: dict[str, float] = {}
        for word, frequency in _frequencies(self.code).items():
            commonness.setdefault(word if word.isascii() else key_of(word), math.log10(frequency) + 9)
        return commonness


def load_language(code: str, settings: Settings) -> Language:
    """Without a file, the commonest words stand in for the function words."""
    if file := language_files(settings).get(code):
        language = read_yaml(file, Language)
    else:
        commonest = list(_frequencies(code))[:_GUESSED_FUNCTION_WORDS]
        connectors = frozenset(_ROMANCE_CONNECTORS.get(code, "").split())
        language = Language(function_words=frozenset(commonest), connectors=connectors, head_first=bool(connectors))
    language.code = code
    language.empty_nouns |= language.time_words
    for name in ("pointing_words", "judging_words", "vague_words", "empty_nouns", "time_words", "partitives"):
        setattr(language, name, frozenset(map(language.base, getattr(language, name))))
    return language


def _frequencies(code: str) -> dict[str, float]:
    """Commonest first."""
    listed = {"no": "nb", "hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil"}.get(code, code)
    if code in _UNSPACED or listed not in wordfreq.available_languages("small"):
        return {}
    return wordfreq.get_frequency_dict(listed, "small")
