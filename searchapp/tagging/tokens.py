"""Text as tokens, each with a one-letter shape, so that phrases can be found by regular expressions over the shapes.

w  a word in lower case        f  a function word         9  a number
C  a capitalised word          a  an article              .  the end of a sentence
A  an acronym                  o  a connector ("of")      |  the end of a paragraph, heading or cell
I  an initial                  d  a month or weekday      ,  other punctuation
T  a title ("Dr")              x  an address, path, code or stray letter
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple, TypeVar

from searchapp.tagging.language import Language, key_of

Item = TypeVar("Item")
Span = tuple[int, int]
"""The first token, and the one after the last."""

# What a token's capital letters are worth as evidence of a name.
RUNNING, OPENING, HEADING, SHOUTED = "r", "o", "h", "s"

_PASSAGE_CHARACTERS = 50_000
_REMEMBERED_WORDS = 200_000
_LONGEST_WORD = 40
_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0980-\u0dff\xad]"  # \w lacks combining marks
_TOKEN = r"""(?x)(
      [a-z]{{2,}}+ (?=[ ,\n])                             # most words, quickly
    | {elision}
    | (?:[A-Z]\.){{2,}}+ (?:[A-Z]\b)? | [A-Z]\.(?=\s)     # U.S. and J.
    | [A-Z] (?i:{abbreviations}) \.
    | [A-Z]\w++ (?=-[a-z]+ed\b)                           # the name in Houston-based
    | (?:https?://|www\.) [^\s<>()\[\]"]+
    | \d++ (?:[.,:/]\d++)++
    | [CF] (?:\+\+|\#)
    | /?{letter}++ (?: (?:[-&@.\\=‐‑] | ['’](?![sS]\b)) {letter}++ )*+
    | ['’][sS]\b
    | \n\s*\n | \t | [ ]{{3,}}+(?<=\S[ ]{{3}})[ ]* | (?<=\S)[ ]{{4,}}+
    | (?: (?<![^\n]{{45}}) | (?<=[^\n]{{130}}) | (?=\n[ ]{{3}}) ) \n (?![ ]*+[a-z])  # not a wrapped line
    | \n (?=[\w-]{{2,30}}:\s)                             # before a field of a form or mail
    | \S
)"""
_NOT_A_WORD = re.compile(r"[_@/\\=]|\w\.\w\w|\w\w\.\w|\d\D+\d+\D+\d")
_CONTRACTION = re.compile(r"(?i)\w+['’](t|re|ve|ll|d|m)$")
_SHOUTING = re.compile(r"[AI9,x]*AA[AI9,x]*")
_SENTENCE = re.compile(r"[^.|]+")
_OPENING = re.compile(r"(?:^|[.|])[,9x]*+([CAT])")


class Word(NamedTuple):
    key: str
    base: str
    shape: str


class Tokenizer(dict[str, Word]):
    """Analyses each different token once."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.pattern = re.compile(
            _TOKEN.format(
                letter=_LETTER,
                elision=r"(?i:[cdjlmnst]|\w{0,5}qu)['’](?=\w)" if language.elides else "(?!)",
                abbreviations="|".join(re.escape(word[1:]) for word in sorted(language.abbreviations)) or "(?!)",
            )
        )

    def __missing__(self, token: str) -> Word:
        if len(token) > _LONGEST_WORD and not token.isspace():
            return Word("", "", "x")
        if len(self) >= _REMEMBERED_WORDS:
            self.clear()
        key = key_of(token)
        shape = self._shape(token, key)
        if shape == "A" and token[-1] == "s":  # NGOs
            key = key[:-1]
        inflects = shape in "wCT" or (shape == "A" and len(key) > 4)
        word = self[token] = Word(key, self.language.base(key) if inflects else key, shape)
        return word

    def _shape(self, token: str, key: str) -> str:
        language, lower = self.language, token.lower().rstrip("'’")
        if token.isspace():
            return "|"
        if not token[0].isalnum():
            return "." if token in ".!?。" else "," if len(token) <= 2 else "x"
        if key in language.numbers or (token[0].isdigit() and not re.fullmatch(r"\d{1,2}[A-Z]\w*", token)):
            return "9"
        if token[-1].isdigit() and key.rstrip("0123456789") in language.calendar:
            return "d"
        if _NOT_A_WORD.search(token):
            return "f" if key in language.function_words else "x"
        if len(key) > 1 and token.removesuffix("s").isupper() and len(token.removesuffix("s")) > 1:
            stressed = len(key) > 6 and language.adverb_ending and language.adverb_ending.search(key)  # EXACTLY
            return "f" if stressed else "A"
        if len(token) == 2 and token[0].isupper() and token[1] == ".":
            return "I"
        if lower in language.connectors:
            return "o"
        if lower in language.articles:
            return "a"
        if key in language.calendar and (token[0].isupper() or language.commonness(key) < 5.5) and len(key) > 2:
            return "d" if token[0].isupper() or len(key) > 3 else "w"
        if lower in language.function_words or _CONTRACTION.match(token):
            return "f"
        if len(token) == 1:
            return "I" if token.isupper() else "x"
        if token[0].isupper() or (token[1].isupper() and "-" not in token):
            return "T" if key in language.titles else "C"
        return "f" if language.adverb_ending and language.adverb_ending.search(key) else "w"


class Passage:
    """A stretch of a document, small enough to hold as tokens. `offset` is where it starts in the document."""

    def __init__(self, text: str, tokenizer: Tokenizer, offset: int = 0) -> None:
        self.text, self.offset, self.language = text, offset, tokenizer.language
        pieces = tokenizer.pattern.split(text)
        bounds = list(accumulate(map(len, pieces)))
        self.tokens: list[str] = pieces[1::2]
        self.starts, self.ends = bounds[:-1:2], bounds[1::2]
        words = list(map(tokenizer.__getitem__, self.tokens))
        self.keys = [word.key for word in words]
        self.bases = [word.base for word in words]
        shapes = [word.shape for word in words]
        cases = [RUNNING] * len(words)
        written = "".join(shapes)
        for opening in _OPENING.finditer(written):
            cases[opening.start(1)] = OPENING
        for sentence in _SENTENCE.finditer(written):
            if "w" not in sentence[0] and written[sentence.end() : sentence.end() + 1] != ".":
                cases[sentence.start() : sentence.end()] = HEADING * len(sentence[0])
        for shout in _SHOUTING.finditer(written):
            if shout[0].count("A") >= 4 or cases[shout.start()] == HEADING:
                for index in range(*shout.span()):
                    _, self.bases[index], shapes[index] = tokenizer[self.tokens[index].lower()]
                    shapes[index] = "w" if shapes[index] == "x" and written[index] == "A" else shapes[index]
                    cases[index] = SHOUTED
        self.shapes, self.cases = "".join(shapes), "".join(cases)

    def spelling(self, start: int, end: int) -> str:
        return " ".join(self.text[self.starts[start] : self.ends[end - 1]].split())

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """In the document."""
        return self.offset + self.starts[start], self.offset + self.ends[end - 1]

    def sentence(self, index: int, reach: int) -> Span:
        """The sentence round a token, with its full stop, but at most `reach` tokens to each side."""
        first, last = max(0, index - reach), min(len(self.shapes), index + reach + 1)
        start = max(first - 1, self.shapes.rfind(".", first, index), self.shapes.rfind("|", first, index)) + 1
        rest = _SENTENCE.match(self.shapes, index, last)
        end = rest.end() if rest else index
        return start, end + (self.shapes[end : end + 1] == ".")


def cut(text: str) -> Iterator[tuple[int, str]]:
    """The offset and text of each passage. Cuts fall between paragraphs where there are any."""
    start = 0
    while start < len(text):
        end = start + _PASSAGE_CHARACTERS
        if end < len(text):
            gaps = (text.rfind(gap, start + _PASSAGE_CHARACTERS // 2, end) for gap in ("\n\n", ". ", "\n", " "))
            end = next((gap + 1 for gap in gaps if gap > 0), end)
        yield start, text[start:end]
        start = end


def groups(items: Iterable[Item], size: Callable[[Item], int], enough: int) -> Iterator[list[Item]]:
    """Items in order, a group ending as soon as their sizes add up to enough."""
    group, total = [], 0
    for item in items:
        group.append(item)
        total += size(item)
        if total >= enough:
            yield group
            group, total = [], 0
    if group:
        yield group
