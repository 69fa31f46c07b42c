"""Finding a scheme's labels in documents."""

import re
from collections.abc import Iterator

from searchapp.records import Text
from searchapp.tagging.vocabularies.forms import forms, phrase_form
from searchapp.tagging.vocabularies.phrases import Phrases
from searchapp.tagging.vocabularies.scheme import Scheme

_QUALIFIER = re.compile(r"\s+\([^()]*\)$")
_ACRONYM = re.compile(r"[A-Z]{2,5}")
_CAPITALS = re.compile(r"\b([A-Z]{2,5})s?\b")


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
        found = [by_phrase[phrase] for phrase in set(phrases.find(forms(text.content, text.language)))]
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
                    by_phrase.setdefault(phrase_form(label.text, language), set()).add(self._scheme.key(name))
        self._add_unqualified(by_phrase, language)
        return Phrases(by_phrase), by_phrase, by_acronym

    def _add_unqualified(self, by_phrase: dict[str, set[str]], language: str) -> None:
        """`Tidal locking (orbits)` is found as `tidal locking`. One word with a qualifier is ambiguous without it."""
        claims: dict[str, set[str]] = {}
        for name, concept in self._scheme.concepts.items():
            for label in () if concept.deprecated else concept.labels_for(language):
                if (bare := _QUALIFIER.sub("", label.text)) != label.text and len(bare.split()) > 1:
                    claims.setdefault(phrase_form(bare, language), set()).add(self._scheme.key(name))
        by_phrase |= {phrase: keys for phrase, keys in claims.items() if len(keys) == 1 and phrase not in by_phrase}


def _acronyms(text: str) -> Iterator[str]:
    for line in text.split("\n"):
        if not (line.isupper() and len(line.split()) > 2):  # a headline in capitals
            yield from _CAPITALS.findall(line)
