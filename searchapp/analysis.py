"""The one text analysis behind the index, queries and highlighting.

Words are runs of letters or of digits, so `XR-K4410B` is `xr k 4410 b`, and `K4410`, searched as a phrase, finds it.
Scripts written without spaces give one word a character, and are searched as phrases too.
"""

import string
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache

import pycld2
import regex
import Stemmer
from anyascii import anyascii

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_LETTER = rf"[\p{{L}}\p{{M}}--{_UNSPACED}]"
_WORD = regex.compile(
    rf"""(?V1x)
    (?<=\p{{L}})['’][sS]\b (*SKIP)(*FAIL)    # a possessive is no word
    | (?:[A-Za-z]\.){{2,}} (?:[A-Za-z]\b)?   # U.S. and U.S.A
    | [A-Za-z]\.[A-Za-z]\b                   # U.S
    | [A-Za-z] (?:\+\+|\#) (?!\w)            # C++ and C#
    | {_LETTER}+ (?:\xad{_LETTER}+)*         # across soft hyphens
    | \d+
    | (?=[{_UNSPACED}]) \X                    # with its marks
    """
)
_LATIN = regex.compile(r"\p{Latin}+")
_OPTIONAL_MARKS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Arabic}\p{Hebrew}е])\p{Mn}+")
_NOT_TEXT = regex.compile(r"(?V1)[\p{C}--\n]")
_SEPARATORS = string.punctuation.translate(dict.fromkeys(b".'+#_"))  # those that _WORD gives no part
_PLAINER = bytes.maketrans(
    (string.ascii_uppercase + _SEPARATORS).encode(), (string.ascii_lowercase + " " * len(_SEPARATORS)).encode()
)
_FRENCH_FEMININE = regex.compile(r"(?<=..e|..ier)es?$")  # the stemmer knows these endings only with their accents
_LONGEST_WORD = 100
_REMEMBERED_CHUNKS = 500_000
_LANGUAGE_SAMPLE = 1500
_LEAST_PERCENT = 60
_LEAST_FIT = 560  # prose scores about 1,000; lists of names and codes pass for some language at about 500

_STEMMERS = frozenset(
    "ar ca da de el en es eu fi fr ga hi hu hy id it lt ne nl no pt ro ru sr sv ta tr yi".split()  # noqa: SIM905
)
_LANGUAGE_NAMES = {code: name.title() for name, code in pycld2.LANGUAGES} | {"he": "Hebrew"}


def words(text: str) -> list[str]:
    """The words of a text, in lower case and without accents."""
    return _words.of(_chunks(text)).split()


def stems(text: str, language: str) -> list[str]:
    return stemmed(text, language).split()


def stems_in_each(text: str, languages: Iterable[str]) -> list[tuple[str, ...]]:
    chunks = _chunks(text)
    return [tuple(_stems(language).of(chunks).split()) for language in languages]


def stemmed(text: str, language: str) -> str:
    """The stems of a text, joined by spaces: what an engine indexes."""
    return _stems(language).of(_chunks(text))


def vocabulary(text: str) -> str:
    """The different words of a text, joined by spaces, with few repeats."""
    return _words.of(set(_chunks(text)))


def stems_and_vocabulary(text: str, language: str) -> tuple[str, str]:
    """Both, for little more than the cost of one."""
    chunks = _chunks(text)
    return _stems(language).of(chunks), _words.of(set(chunks))


def spans(text: str, language: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int, str, str]]:
    """Start, end, word and stem of each word in a stretch of the text."""
    known_stems = _stems(language)
    for match in _WORD.finditer(text, start, len(text) if end is None else end):
        yield *match.span(), _words[match[0]], known_stems[match[0]]


def slug(text: str) -> str:
    """A name as it stands in a tag key."""
    return "-".join(regex.findall(r"[\w+#]+", _fold(text)))


@lru_cache(maxsize=4096)
def field_name(column: str) -> str:
    """A column's name as it is typed in a query: `Unit Price` is `unit_price`."""
    return slug(column).replace("-", "_") or "field"


def detect_language(text: str, default: str) -> str:
    """An ISO 639-1 code; the default where the text is too short or too mixed to tell."""
    middle = max(0, len(text) - _LANGUAGE_SAMPLE) // 2
    sample = text[middle : middle + _LANGUAGE_SAMPLE]
    try:
        reliable, _, guesses = pycld2.detect(sample, isPlainText=True)
    except (pycld2.error, ValueError):  # it refuses control characters; most texts have none
        reliable, _, guesses = pycld2.detect(_NOT_TEXT.sub(" ", sample), isPlainText=True)
    _, tag, percent, fit = guesses[0]
    code: str = tag.partition("-")[0].replace("iw", "he")
    is_sure = reliable and percent >= _LEAST_PERCENT and fit >= _LEAST_FIT
    return code if is_sure and len(code) == 2 and code not in ("un", "xx") else default


def language_name(code: str) -> str:
    return _LANGUAGE_NAMES.get(code, code)


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text.replace("\xad", "")).casefold())
    return _LATIN.sub(lambda latin: anyascii(latin[0]).lower(), unicodedata.normalize("NFC", bare))


def _chunks(text: str) -> list[str]:
    """Plain capitals and punctuation go first, at almost no cost, so that far fewer chunks differ."""
    return text.encode(errors="surrogatepass").translate(_PLAINER).decode(errors="surrogatepass").split()


def _split(chunk: str) -> list[str]:
    if chunk.isascii() and ((bare := chunk.rstrip(".")).isalpha() or bare.isdigit()):
        return [bare[:_LONGEST_WORD].lower()]
    return [_fold(word[:_LONGEST_WORD]).replace(".", "") for word in _WORD.findall(chunk)]


class _Chunks(dict[str, str]):
    """Remembers the analysis of each run of non-space characters. Nearly all recur, so a text costs one dictionary
    look-up a word."""

    def __init__(self, analyse: Callable[[str], list[str]]) -> None:
        self._analyse = analyse

    def __missing__(self, chunk: str) -> str:
        analysed = " ".join(self._analyse(chunk))
        if len(self) >= _REMEMBERED_CHUNKS:
            self.clear()
        if len(chunk) <= _LONGEST_WORD:
            self[chunk] = analysed
        return analysed

    def of(self, chunks: Iterable[str]) -> str:
        return " ".join(map(self.__getitem__, chunks))


_words = _Chunks(_split)


@cache
def _stems(language: str) -> _Chunks:
    if language not in _STEMMERS:
        return _words
    stemmer = Stemmer.Stemmer(language, 0)
    stem = stemmer.stemWord if language != "fr" else lambda word: stemmer.stemWord(_FRENCH_FEMININE.sub("", word))
    return _Chunks(lambda chunk: [stem(word) or word for word in _words[chunk].split()])
