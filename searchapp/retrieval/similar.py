"""The documents most like a given one: by meaning, or by its telling words while it has no vectors."""

import math
from collections import Counter

import numpy as np

from searchapp.analysis import stems, words
from searchapp.records import Mask, Numbers
from searchapp.retrieval.hits import Reference
from searchapp.retrieval.usage import commonness
from searchapp.retrieval.view import View
from searchapp.storage.documents import Document
from searchapp.storage.engines.queries import Boolean, Words
from searchapp.storage.generation import NO_GROUP

_CANDIDATES = 200
_LEAST_COSINE = 0.35
_CHARACTERS_READ = 20_000
_WORDS_WEIGHED = 200
_WORDS_SOUGHT = 16
_TOO_COMMON = 5.5  # on the Zipf scale
_RARE = 3.0


def similar(view: View, document_id: str, limit: int = 5) -> list[Reference]:
    """Without the document's own copies and versions, and with one of each other family."""
    document = view.document(document_id)
    others = view.readable.copy()
    others[document.number] = False
    ranked = _by_meaning(view, document, others)
    if not len(ranked):
        ranked = _by_words(view, document, others)

    columns = view.generation.columns
    seen: set[tuple[int, int]] = set()
    kept = []
    for number in [document.number, *ranked.tolist()]:
        groups = enumerate((int(columns.copies[number]), int(columns.versions[number])))
        families = {family for family in groups if family[1] != NO_GROUP}
        if not families & seen and number != document.number and columns.prominence[number] >= 0:
            kept.append(number)
        seen |= families
    return list(map(Reference.to, view.catalogue.documents(kept[:limit])))


def _by_meaning(view: View, document: Document, others: Mask) -> Numbers:
    passages, own = view.generation.passages, np.array([document.number], np.int32)
    if not view.settings.meaning or not passages or not passages.counts(own)[0]:
        return own[:0]
    [meaning] = passages.gists(own)
    near = passages.nearest(meaning, others, _CANDIDATES)
    cosines = passages.gists(near) @ meaning
    order = np.argsort(-cosines, kind="stable")
    ranked: Numbers = near[order[cosines[order] >= _LEAST_COSINE]]
    return ranked


def _by_words(view: View, document: Document, others: Mask) -> Numbers:
    text = f"{document.title} {view.catalogue.content(document).text[:_CHARACTERS_READ]}"
    counts = Counter(word for word in words(text) if word.isalpha()).most_common(_WORDS_WEIGHED)
    weights = {word: math.log1p(count) * (_TOO_COMMON - max(_RARE, commonness(view, word))) for word, count in counts}
    telling = [word for word in sorted(weights, key=lambda word: -weights[word])[:_WORDS_SOUGHT] if weights[word] > 0]
    clauses = tuple(Words("text", (stem,)) for stem in dict.fromkeys(stems(" ".join(telling), document.language)))
    return view.rank(Boolean(should=clauses), others, _CANDIDATES).numbers if clauses else np.zeros(0, np.int32)
