"""The result set of a query, and its order."""

from collections.abc import Callable
from dataclasses import dataclass, field

from searchapp.records import Mask
from searchapp.retrieval.matching import Matcher
from searchapp.retrieval.request import Request
from searchapp.retrieval.tree import Fuzzy, Phrase, Prefix, sought
from searchapp.retrieval.view import View
from searchapp.storage.engines.protocol import Ranked


@dataclass
class ResultSet:
    """Chosen after permissions and before filters, which only narrow it."""

    documents: Mask
    rank: Callable[[Mask, int], Ranked] | None
    """The best so many of some of the documents; None where the query has no words to rank by."""
    sought: list[Phrase | Prefix | Fuzzy]
    """What to highlight."""
    leading: list[int] = field(default_factory=list)
    """Documents that come first whatever their score: pinned answers, exact titles."""
    pinned: set[int] = field(default_factory=set)
    is_related: Callable[[int], bool] = lambda number: False
    """Whether a document is here without matching the query's words."""
    linked_by: Callable[[int], list[str]] = lambda number: []
    """The terms that tie a related document to the query."""
    passage: Callable[[int], int] = lambda number: 0
    """Where in a document's text to start the snippet if it has none of the words."""
    is_weak: bool = False
    """Nothing matches well."""
    correction: str = ""
    """Did you mean."""


def find(view: View, request: Request) -> ResultSet:
    matcher = Matcher(view)
    parsed = matcher.parse(request.query)
    scoring = matcher.scoring(parsed)
    rank = None if scoring is None else lambda within, limit: view.rank(scoring, within, limit)
    return ResultSet(matcher.mask(parsed), rank, list(sought(parsed)))
