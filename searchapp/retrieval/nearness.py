"""How near documents are to a query in meaning."""

import logging
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searchapp.errors import UnavailableError
from searchapp.records import Mask, Numbers
from searchapp.retrieval.view import View
from searchapp.storage.passages import Passages, Vector
from searchapp.tagging.meaning import encoder

_PASSAGES_COMPARED = 300


class Cosines(NamedTuple):
    """By document; NaN while it waits for its vectors."""

    best: NDArray[np.float64]
    """Of its nearest passage."""
    opening: NDArray[np.float64]
    openings: NDArray[np.float32]
    """The vector of its title and opening."""


@dataclass(frozen=True)
class Meaning:
    view: View
    passages: Passages
    vector: Vector
    familiarity: float
    """How much of the query the model knows, from 0 to 1."""

    def nearest(self, within: Mask) -> Numbers:
        return self.passages.nearest(self.vector, within, _PASSAGES_COMPARED)

    def cosines(self, numbers: Numbers) -> Cosines:
        counts, vectors = self.passages.counts(numbers), self.passages.vectors(numbers)
        each, firsts = vectors @ self.vector, (np.cumsum(counts) - counts)[counts > 0]
        best, opening = np.full((2, len(numbers)), np.nan)
        openings = np.zeros((len(numbers), len(self.vector)), np.float32)
        best[counts > 0], opening[counts > 0] = np.maximum.reduceat(each, firsts), each[firsts]
        openings[counts > 0] = vectors[firsts]
        return Cosines(best, opening, openings)

    def best_passage(self, number: int) -> int:
        """Where it starts in the document's text."""
        stored = self.view.catalogue.vectors(number)
        return int(stored[0][np.argmax(stored[1] @ self.vector)]) if stored else 0


def meaning_of(view: View, text: str, terms: list[str]) -> Meaning | None:
    """None while there are no vectors to compare it with."""
    if not view.settings.meaning or not (passages := view.generation.passages):
        return None
    try:
        model = encoder(view.catalogue.state("meaning_model"), download=False)
    except UnavailableError as error:
        logging.getLogger(__name__).warning("Searching by words alone. %s", error)
        return None
    return Meaning(view, passages, model.encode([text])[0], model.familiarity(terms))
