"""Everything in `taxonomies/` that tagging uses, loaded once in each process."""

import fnmatch
import re
from functools import cached_property
from typing import NamedTuple

from searchapp.settings import Settings
from searchapp.tagging.entities.lists import WordLists
from searchapp.tagging.entities.places import Place, load_places
from searchapp.tagging.entities.scheme import load_scheme
from searchapp.tagging.language import Language, key_of, load_language
from searchapp.tagging.mail import without_furniture
from searchapp.tagging.relations.indicators import load_indicators
from searchapp.tagging.rules import STOP_TERMS, read_lines
from searchapp.tagging.tokens import Passage, Tokenizer


class Knowledge:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._tokenizers: dict[str, Tokenizer] = {}
        self._stop_patterns: dict[str, re.Pattern[str]] = {}
        self._stop_terms = read_lines(settings.taxonomy(STOP_TERMS))
        self.scheme = load_scheme(settings)
        self.lists = WordLists(self.scheme)
        self.indicators = load_indicators(settings, self.scheme)

    @cached_property
    def places(self) -> dict[str, Place]:
        return load_places(self._settings)

    def language(self, code: str) -> Language:
        return self._tokenizer(code).language

    def passage(self, text: str, language: str, offset: int = 0) -> Passage:
        return Passage(without_furniture(text), self._tokenizer(language), offset)

    def is_stopped(self, key: str, language: Language) -> bool:
        if language.code not in self._stop_patterns:
            keys = ("-".join(language.base(key_of(word)) for word in term.split()) for term in self._stop_terms)
            self._stop_patterns[language.code] = re.compile("|".join(map(fnmatch.translate, keys)) or "(?!)")
        return bool(self._stop_patterns[language.code].match(language.base(key)))

    def _tokenizer(self, code: str) -> Tokenizer:
        if code not in self._tokenizers:
            self._tokenizers[code] = Tokenizer(load_language(code, self._settings))
        return self._tokenizers[code]


class Setup(NamedTuple):
    """What a worker needs to be told with each task."""

    settings: Settings
    rules: str
    """Their digest."""
    models: dict[str, str]
    """By language."""

    @property
    def knowledge(self) -> Knowledge:
        if self.rules not in _loaded:
            _loaded.clear()
            _loaded[self.rules] = Knowledge(self.settings)
        return _loaded[self.rules]


_loaded: dict[str, Knowledge] = {}
