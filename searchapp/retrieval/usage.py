"""What is known of words in general use, apart from any document: so it can reveal none."""

from functools import lru_cache
from pathlib import Path

from searchapp.analysis import words
from searchapp.retrieval.view import View
from searchapp.settings import load_settings

_MOST_LANGUAGES = 3
_NEEDING_A_SEGMENTER = ("zh", "ja", "ko")


def function_words(view: View, text: list[str]) -> frozenset[str]:
    """Those of the language that a text's words seem to be in. "Car" and "die" are none in English."""
    main, *others = (_function_words(view.settings.data, code) for code in _languages(view))
    return max([main, *others], key=lambda known: sum(word in known for word in text) + (known is main))


def commonness(view: View, word: str) -> float:
    """On the Zipf scale, in whichever language it is commonest: 3 is once in a million words, and 0 unheard of."""
    return max(_commonness(word, code) for code in _languages(view))


def _languages(view: View) -> list[str]:
    return list(dict.fromkeys([*view.generation.manifest.languages[:_MOST_LANGUAGES], view.settings.language]))


@lru_cache(maxsize=32)
def _function_words(data: Path, code: str) -> frozenset[str]:
    from searchapp.tagging.language import load_language

    language = load_language(code, load_settings(data))
    return frozenset(words(" ".join(language.function_words | language.articles)))


@lru_cache(maxsize=50_000)
def _commonness(word: str, code: str) -> float:
    import wordfreq

    return wordfreq.zipf_frequency(word, code) if code in _listed_languages() else 0.0


@lru_cache(maxsize=1)
def _listed_languages() -> set[str]:
    import wordfreq

    return set(wordfreq.available_languages()).difference(_NEEDING_A_SEGMENTER)
