"""Phrases that might be terms: two to four content words, with at most one connector among them."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from searchapp.tagging.evidence import CONTEXT_BITS, PhraseEvidence, WordEvidence
from searchapp.tagging.language import Language
from searchapp.tagging.tokens import HEADING, OPENING, RUNNING, SHOUTED, Passage

CONTENT = "wCAT"

_MOST_WORDS = 4
_RUN = re.compile(r"[wCAT](?:o?[wCAT])+")
_RUN_WITH_ARTICLES = re.compile(r"[wCAT](?:(?:oa?)?[wCAT])+")
_BEFORE_NUMBER = re.compile(r"[wC](?=w?9)")
_NOUN_PHRASE = re.compile(r"[nspjeg]*[nsp](?:i[nspjeg]*[nsp])?")
_HEAD_FIRST_NOUN_PHRASE = re.compile(r"j?[nsp][nspje]*(?:[id]+j?[nsp][nspje]*)?")
_SPELLING_WEIGHTS = {RUNNING: 1, OPENING: 1 / 8, HEADING: 1 / 64, SHOUTED: 1 / 512}


def candidates(passage: Passage, start: int = 0, end: int | None = None) -> Iterator[tuple[str, int, int]]:
    """Key, first token and end of each, nested ones included."""
    shapes, bases = passage.shapes, passage.bases
    if not passage.language.function_words:
        return
    pattern = _RUN_WITH_ARTICLES if passage.language.head_first else _RUN
    for run in pattern.finditer(shapes, start, len(shapes) if end is None else end):
        stop = run.end()
        for first in range(run.start(), stop - 1):
            if shapes[first] in "oa":
                continue
            key, words, connected = bases[first], 1, False
            for last in range(first + 1, stop):
                key = f"{key}-{bases[last]}"
                if shapes[last] == "o":
                    if connected:
                        break
                    connected = True
                elif shapes[last] != "a":
                    yield key, first, last + 1
                    words += 1
                    if words == _MOST_WORDS:
                        break


def count_words(passages: Iterable[Passage]) -> dict[str, WordEvidence]:
    seen: Counter[tuple[str, str, str, str]] = Counter()
    figured: Counter[str] = Counter()
    for passage in passages:
        seen.update(zip(passage.bases, passage.shapes, passage.cases, "|" + passage.shapes, strict=False))
        figured.update(passage.bases[match.start()] for match in _BEFORE_NUMBER.finditer(passage.shapes))
    words: defaultdict[str, WordEvidence] = defaultdict(WordEvidence)
    for (base, shape, case, before), count in seen.items():
        if shape in CONTENT:
            word = words[base]
            word.count += count
            word.after_number += count * (before == "9")
            word.after_article += count * (before == "a")
            if case == RUNNING:
                word.lower += count * (shape == "w")
                word.capital += count * (shape != "w")
    for base, count in figured.items():
        words[base].before_number = count
    return dict(words)


def observe(phrase: PhraseEvidence, passage: Passage, start: int, end: int) -> None:
    shapes = passage.shapes
    phrase.count += 1
    phrase.opens += start == 0 or not (shapes[start - 1] in CONTENT or _links_a_name(passage, start - 1))
    phrase.closes += end == len(shapes) or not (shapes[end] in CONTENT or _links_a_name(passage, end))
    if passage.cases[end - 1] == RUNNING:
        if shapes[end - 1] == "w" or (shapes[end - 1] == "A" and not shapes[start : end - 1].strip("woa")):
            phrase.lower += 1
        else:
            phrase.capital += 1
    phrase.before_number += shapes.startswith(("9", "w9"), end)
    before, after = shapes[max(0, start - 2) : start].rpartition("|")[2], shapes[end : end + 2].partition("|")[0]
    neighbours = range(start - len(before), end + len(after))
    context = " ".join([passage.bases[index] for index in neighbours if shapes[index] != "9"])
    phrase.contexts |= 1 << zlib.crc32(context.encode(errors="replace")) % CONTEXT_BITS
    spelling = passage.spelling(start, end)
    weight = _SPELLING_WEIGHTS[passage.cases[start]] / (4 if shapes[end - 1] in "CT" else 1)
    phrase.spellings[spelling] = phrase.spellings.get(spelling, 0) + weight


def _links_a_name(passage: Passage, index: int) -> bool:
    """As "and" does in "Food and Drug Administration"."""
    between_capitals = passage.shapes[index - 1 : index + 2 : 2] == "CC" and passage.cases[index + 1] == RUNNING
    return between_capitals and passage.keys[index] in passage.language.name_links


def is_noun_phrase(before: str, parts: str, language: Language) -> bool:
    """By its parts of speech, and that of the word before: "the hiring manager" is one, "by hiring managers" not."""
    if (parts[0] == "g" and before not in ("d", "j")) or (parts[0] == "e" and before in tuple("nspvr")):
        return False
    return bool((_HEAD_FIRST_NOUN_PHRASE if language.head_first else _NOUN_PHRASE).fullmatch(parts))


def inner_phrases(key: str, language: Language) -> Iterator[str]:
    """The phrase without its first word, and without its last."""
    words = key.split("-")
    for inner in (words[1:], words[:-1]):
        while inner and inner[0] in language.connector_keys:
            del inner[0]
        while inner and inner[-1] in language.connector_keys:
            del inner[-1]
        if len(inner) > 1:
            yield "-".join(inner)
