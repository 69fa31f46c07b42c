"""What pages show of categories: why a document has them, and which documents are in doubt."""

from collections.abc import Iterable

import numpy as np

from searchapp.records import Mask
from searchapp.settings import Settings
from searchapp.storage.catalogue import Catalogue
from searchapp.tagging.categories.classifier import Explanation, classifier
from searchapp.tagging.categories.vectors import stored_vector

SCORES_LAYER = "category scores"
"""It gives no tags, so that a near miss is no label. Its scores are rows of `_SCORE`."""

_SCORE = np.dtype([("tag", "<i4"), ("score", "<f4"), ("doubt", "<f4")])


def pack_scores(rows: Iterable[tuple[int, float, float]]) -> bytes:
    return np.array(list(rows), _SCORE).tobytes()


def explain(settings: Settings, catalogue: Catalogue, number: int) -> list[Explanation]:
    """The categories that a document has or comes near, with scores and words. Rules and clicks are not counted."""
    [text] = catalogue.texts([number])
    return classifier(settings).explain(text, stored_vector(settings, catalogue, number))


def most_uncertain(catalogue: Catalogue, key: str, within: Mask, limit: int) -> list[tuple[int, float]]:
    """Number and score of the documents nearest to a category's threshold, on either side of it."""
    stored = catalogue.sql.execute("SELECT number, scores FROM layers WHERE layer = ?", (SCORES_LAYER,)).fetchall()
    rows = np.frombuffer(b"".join(scores for _, scores in stored), _SCORE)
    numbers = np.repeat([number for number, _ in stored], [len(scores) // _SCORE.itemsize for _, scores in stored])
    wanted = np.flatnonzero((rows["tag"] == catalogue.tag_id(key)) & within[numbers.astype(np.intp)])
    best = wanted[np.argsort(-rows["doubt"][wanted], kind="stable")[:limit]]
    return list(zip(numbers[best].tolist(), rows["score"][best].tolist(), strict=True))
