"""The engine protocol, with the logic that all engines share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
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
_FEW_TO_NAME = 80  # cheaper to name than to look for among the best
FETCHED_PER_NAMED = 6  # naming a document in a query costs about as much as fetching this many hits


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

    def best(self, within: Mask, limit: int) -> "Ranked":
        """The first of those within a set. An engine may hold numbers past its end, which are not published yet."""
        is_within = (self.numbers < len(within)) & within.take(self.numbers, mode="clip")
        return self.take(is_within.nonzero()[0][:limit])


class Found(NamedTuple):
    documents: Mask
    rank: Callable[[Mask, int], Ranked]
    """The best so many of some of the documents."""


def stored_fields(number: int, generation: int, entry: Entry) -> dict[str, Any]:
    return {"number": number, "bit": 1 << number % WORD_BITS, "generation": generation, **entry._asdict()}


class EngineReader(ABC):
    """Queries over one generation. Every call names the documents that its asker may see, and gets no others."""

    def search(self, query: Query, within: Mask) -> Found:
        """`match` and `rank` together, which an engine may do in one pass."""
        return Found(self.match(query, within), lambda some, limit: self.rank(query, some & within, limit))

    def match(self, query: Query, within: Mask) -> Mask:
        found = np.zeros(len(within) + WORD_BITS, dtype=np.bool_)
        by_word = found[: len(found) // WORD_BITS * WORD_BITS].reshape(-1, WORD_BITS)
        for start in range(0, len(within), _BITMAP_SPAN):
            span = range(start, start + _BITMAP_SPAN) if len(within) > _BITMAP_SPAN else None
            buckets = self._aggregate(query, _BITMAP, span)["words"]["buckets"]
            places = np.array([bucket["key"] for bucket in buckets], dtype=np.int64) // WORD_BITS
            words = np.array([bucket["bits"]["value"] for bucket in buckets], dtype=np.float64).astype("<u8")
            bits = np.unpackbits(words.view(np.uint8), bitorder="little").reshape(-1, 64)[:, :WORD_BITS]
            known = places < len(by_word)
            by_word[places[known]] = bits[known]
        return found[: len(within)] & within

    def rank(self, query: Query, within: Mask, limit: int) -> Ranked:
        """The best matches by BM25."""
        allowed = int(np.count_nonzero(within))
        wanted = min(limit, allowed)
        if not wanted:
            return Ranked.of((), ())
        fetch = min(2 * wanted, MOST_RANKED)
        while allowed > _FEW_TO_NAME and fetch <= min(MOST_RANKED, FETCHED_PER_NAMED * allowed):
            top = self._top(query, fetch, None)
            kept = top.best(within, wanted)
            if len(kept.numbers) == wanted or len(top.numbers) < fetch:
                return kept
            fetch = 2 * fetch * wanted // max(1, len(kept.numbers))
        named = within.nonzero()[0].tolist()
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
