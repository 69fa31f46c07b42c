"""The engine protocol, with the logic that all engines share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from searchapp.errors import UnavailableError
from searchapp.records import Mask, Numbers
from searchapp.storage.engines.queries import Entry, Query

# A whole match set leaves the engine as a bitmap. Each document stores one bit of a 52-bit word, the most that a float
# holds exactly, and an aggregation sums each word. For 88,000 matches that took 4 ms, and listing them 22 ms.
WORD_BITS = 52
_BITMAP = {
    "words": {
        "histogram": {"field": "number", "interval": WORD_BITS, "min_doc_count": 1},
        "aggs": {"bits": {"sum": {"field": "bit"}}},
    }
}
_BITMAP_SPAN = 60_000 * WORD_BITS  # engines refuse more than 65,000 buckets
MOST_RANKED = 10_000
MOST_NAMED = 60_000
_FEW_TO_NAME = 300  # cheaper to name than to search again, farther down
_FETCHED_PER_NAMED = 20  # naming a document in a query costs about as much as fetching this many hits


class UnusableIndexError(UnavailableError):
    """What the engine holds does not go with the build."""

    def __init__(self, cause: str, remedy: str = "Run") -> None:
        super().__init__(f"{cause}. {remedy}: searchapp reindex --full")


def check_complete(held: int, published: int) -> None:
    if held < published:
        raise UnusableIndexError("The engine lacks some of the index's documents", "If that lasts, run")


class Ranked(NamedTuple):
    """Documents, best first."""

    numbers: Numbers
    scores: NDArray[np.float64]

    @classmethod
    def of(cls, numbers: Iterable[Any], scores: Iterable[float]) -> "Ranked":
        return cls(np.fromiter(numbers, np.int32), np.fromiter(scores, np.float64))

    def take(self, places: NDArray[Any] | slice) -> "Ranked":
        return Ranked(self.numbers[places], self.scores[places])


def stored_fields(number: int, generation: int, entry: Entry) -> dict[str, Any]:
    return {"number": number, "bit": 1 << number % WORD_BITS, "generation": generation, **entry._asdict()}


class EngineReader(ABC):
    """Queries over one generation. Every call names the documents that its asker may see, and gets no others."""

    def match(self, query: Query, within: Mask) -> Mask:
        found = np.zeros(len(within) + WORD_BITS, dtype=np.bool_)
        if len(within) > _BITMAP_SPAN or (few := self._few(query)) is None:
            self._add_bitmap(query, found, len(within))
        else:
            found[few[few < len(within)]] = True
        return found[: len(within)] & within

    def rank(self, query: Query, within: Mask, limit: int) -> Ranked:
        """The best matches by BM25."""
        allowed = int(np.count_nonzero(within))
        wanted = min(limit, allowed)
        if not wanted:
            return Ranked.of((), ())
        fetch = min(2 * wanted, MOST_RANKED)
        farthest = fetch if allowed <= _FEW_TO_NAME else min(MOST_RANKED, _FETCHED_PER_NAMED * allowed)
        while fetch <= farthest:
            top = self._top(query, fetch, None)
            kept = top.take((top.numbers < len(within)) & within.take(top.numbers, mode="clip"))
            if len(kept.numbers) >= wanted or len(top.numbers) < fetch:
                return kept.take(slice(wanted))
            fetch *= 8
        named = np.flatnonzero(within).tolist()
        parts = [self._top(query, wanted, named[at : at + MOST_NAMED]) for at in range(0, allowed, MOST_NAMED)]
        merged = Ranked(*map(np.concatenate, zip(*parts, strict=True)))
        return merged.take(np.argsort(-merged.scores, kind="stable")[:wanted])

    def score(self, query: Query, numbers: Numbers) -> NDArray[np.float64]:
        """The BM25 of each of a few documents, given in ascending order; 0 where it does not match."""
        scores = np.zeros(len(numbers))
        if len(numbers):
            top = self._top(query, len(numbers), numbers.tolist())
            scores[numbers.searchsorted(top.numbers)] = top.scores
        return scores

    def _add_bitmap(self, query: Query, found: Mask, size: int) -> None:
        by_word = found[: len(found) // WORD_BITS * WORD_BITS].reshape(-1, WORD_BITS)
        for start in range(0, size, _BITMAP_SPAN):
            span = range(start, start + _BITMAP_SPAN) if size > _BITMAP_SPAN else None
            buckets = self._aggregate(query, _BITMAP, span)["words"]["buckets"]
            places = np.array([bucket["key"] for bucket in buckets], dtype=np.int64) // WORD_BITS
            words = np.array([bucket["bits"]["value"] for bucket in buckets], dtype=np.float64).astype("<u8")
            bits = np.unpackbits(words.view(np.uint8), bitorder="little").reshape(-1, 64)[:, :WORD_BITS]
            known = places < len(by_word)
            by_word[places[known]] = bits[known]

    def _few(self, query: Query) -> Numbers | None:
        """All the matches, where an engine can list them faster than it makes a bitmap."""
        return None

    @abstractmethod
    def _top(self, query: Query, limit: int, among: list[int] | None) -> Ranked: ...

    @abstractmethod
    def _aggregate(self, query: Query, request: dict[str, Any], numbers: range | None) -> dict[str, Any]: ...


class EngineWriter(Protocol):
    def add(self, number: int, generation: int, entry: Entry) -> None: ...

    def delete(self, numbers: list[int]) -> None: ...

    def delete_after(self, generation: int) -> None:
        """Delete what an interrupted run wrote and never published."""

    def commit(self) -> None: ...

    def close(self) -> None:
        """Let go of the engine, and of anything not committed."""


class Engine(Protocol):
    def reader(self, generation: int, documents: int) -> EngineReader:
        """Refuses if it holds fewer documents than that generation published."""

    def check(self, generation: int, documents: int) -> None:
        """Raise UnusableIndexError unless a run can go on from this generation, which is 0 in a new build."""

    def writer(self) -> EngineWriter: ...

    def go_live(self) -> None:
        """Tell the world outside that this build is live, and clear up after those whose folders are gone.

        Never fails: every run calls it again.
        """
