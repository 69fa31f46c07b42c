"""The forms of words in which labels and texts are compared."""

import re
from functools import lru_cache

from searchapp.analysis import stems, words

_PARAGRAPH = re.compile(r"\n\s*\n")
_PAUSE = re.compile(r"(?:\w{3}[.!?]|[;:,。])\W*$")
_BREAK = "¶"
_PLURAL = re.compile(r"(?<=\w\w)ies$|(?:(?<=ss)|(?<=[cs]h)|(?<=x))es$|(?<=\w\w[^siu])s$")
_FRENCH_PLURAL = re.compile(r"(?<=\w{3}[iu])[sx]$")  # shorter words would merge: `fois`, `foi`
_NOT_PLURAL = frozenset(("news", "means", "goods", "arms", "aids", "mars", "lens", "does", "customs", "windows"))


def forms(text: str, language: str) -> str:
    """Separated by spaces, with a mark at each pause, so that no phrase is found across one."""
    return " ".join([_form(chunk, language) for chunk in _PARAGRAPH.sub(" ; ", text).split()])


def phrase_form(label: str, language: str) -> str:
    return " ".join(forms(label, language).split()).strip(f" {_BREAK}")


@lru_cache(maxsize=300_000)
def _form(chunk: str, language: str) -> str:
    """English stems merge too much for names (`universe`, `university`), so there only plurals are folded."""
    found = list(map(_singular, words(chunk))) if language == "en" else stems(chunk, language)
    if language == "fr":  # its stemmer leaves some plurals, such as `trous` and `bijoux`
        found = [_FRENCH_PLURAL.sub("", stem) for stem in found]
    return " ".join([*found, _BREAK] if _PAUSE.search(chunk[-12:]) else found)


def _singular(word: str) -> str:
    """A form that singular and plural share, though it may be neither."""
    if word in _NOT_PLURAL:
        return word
    bare = _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", word)
    return re.sub(r"(?<=\w\w)ie$", "y", re.sub(r"(?<=ch)e$|(?:(?<=\w\wus)|(?<=^[bg][ua]s))es$", "", bare))
