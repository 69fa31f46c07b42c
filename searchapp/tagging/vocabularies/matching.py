"""Finding a scheme's labels in documents."""

import re
from collections.abc import Iterator
from functools import lru_cache

from searchapp.analysis import stems, words
from searchapp.records import Text
from searchapp.tagging.vocabularies.phrases import Phrases
from searchapp.tagging.vocabularies.scheme import Scheme

_QUALIFIER = re.compile(r"\s+\([^()]*\)$")
_ACRONYM = re.compile(r"[A-Z]{2,5}")
_CAPITALS = re.compile(r"\b([A-Z]{2,5})s?\b")
_PARAGRAPH = re.compile(r"\n\s*\n")
_PAUSE = re.compile(r"(?:\w{3}[.!?]|[;:,。])\W*$")
_BREAK = "¶"
_PLURAL = re.compile(r"(?<=\w\w)ies$|(?:(?<=ss)|(?<=[cs]h)|(?<=x))es$|(?<=\w\w[^siu])s$")
_NOT_PLURAL = frozenset(("news", "means", "goods", "arms", "aids", "mars", "lens", "does", "customs", "windows"))


class Matcher:
    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme
        labels = [label.text for concept in scheme.concepts.values() for label in concept.preferred]
        # Some thesauri write everything in capitals; in the others, capitals set `WHO` apart from `who`.
        self._has_case = not any(label.isupper() and len(label) > 8 for label in labels) or any(
            not label.isupper() for label in labels
        )
        self._languages: dict[str, tuple[Phrases, dict[str, set[str]], dict[str, set[str]]]] = {}

    def keys(self, text: Text) -> set[str]:
        if text.language not in self._languages:
            self._languages[text.language] = self._prepare(text.language)
        phrases, by_phrase, by_acronym = self._languages[text.language]
        found = [by_phrase[phrase] for phrase in set(phrases.find(_forms(text.content, text.language)))]
        if by_acronym:
            found += [by_acronym[acronym] for acronym in by_acronym.keys() & set(_acronyms(text.content))]
        return set().union(*found)

    def _prepare(self, language: str) -> tuple[Phrases, dict[str, set[str]], dict[str, set[str]]]:
        by_phrase: dict[str, set[str]] = {}
        by_acronym: dict[str, set[str]] = {}
        for name, concept in self._scheme.concepts.items():
            for label in () if concept.deprecated else concept.labels_for(language):
                if self._has_case and _ACRONYM.fullmatch(label.text):
                    by_acronym.setdefault(label.text, set()).add(self._scheme.key(name))
                elif len(label.text) > 1 or not label.text.isascii():
                    phrase = " ".join(_forms(label.text, language).split()).strip(f" {_BREAK}")
                    by_phrase.setdefault(phrase, set()).add(self._scheme.key(name))
        self._add_unqualified(by_phrase, language)
        return Phrases(by_phrase), by_phrase, by_acronym

    def _add_unqualified(self, by_phrase: dict[str, set[str]], language: str) -> None:
        """ "Tidal locking (orbits)" is found as "tidal locking". One word with a qualifier is ambiguous without it."""
        claims: dict[str, set[str]] = {}
        for name, concept in self._scheme.concepts.items():
            for label in () if concept.deprecated else concept.labels_for(language):
                if (bare := _QUALIFIER.sub("", label.text)) != label.text and len(bare.split()) > 1:
                    claims.setdefault(" ".join(_forms(bare, language).split()), set()).add(self._scheme.key(name))
        by_phrase |= {phrase: keys for phrase, keys in claims.items() if len(keys) == 1 and phrase not in by_phrase}


def _forms(text: str, language: str) -> str:
    return " ".join([_form(chunk, language) for chunk in _PARAGRAPH.sub(" ; ", text).split()])


@lru_cache(maxsize=300_000)
def _form(chunk: str, language: str) -> str:
    """English stems merge too much for names (`universe`, `university`), so there only plurals are folded."""
    forms = list(map(_singular, words(chunk))) if language == "en" else stems(chunk, language)
    return " ".join([*forms, _BREAK] if _PAUSE.search(chunk[-12:]) else forms)


def _singular(word: str) -> str:
    """A form that singular and plural share, though it may be neither."""
    if word in _NOT_PLURAL:
        return word
    bare = _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", word)
    return re.sub(r"(?<=\w\w)ie$", "y", re.sub(r"(?<=ch)e$|(?:(?<=\w\wus)|(?<=^[bg][ua]s))es$", "", bare))


def _acronyms(text: str) -> Iterator[str]:
    for line in text.split("\n"):
        if not (line.isupper() and len(line.split()) > 2):  # a headline in capitals
            yield from _CAPITALS.findall(line)
