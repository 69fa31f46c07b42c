"""The result set of a query, and its order."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from searchapp.records import Mask
from searchapp.retrieval.answers import named, pinned
from searchapp.retrieval.expansion import acronym_forms, with_synonyms
from searchapp.retrieval.fusion import Fusion
from searchapp.retrieval.matching import Matcher
from searchapp.retrieval.request import Request
from searchapp.retrieval.spelling import Spelling
from searchapp.retrieval.tree import Fuzzy, Phrase, Prefix, Tree, conjuncts, is_bare, sought
from searchapp.retrieval.view import View
from searchapp.retrieval.wording import Wording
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


def find(view: View, request: Request, wanted: Mask | None = None) -> ResultSet:
    """Given the documents that are `wanted`, it may save time by leaving out others."""
    matcher = Matcher(view)
    parsed = matcher.parse(request.query)
    if request.mode == "keyword" or not any(sought(parsed)):
        return _by_keywords(matcher, parsed, view.readable if wanted is None else wanted)
    return _by_default(view, matcher, request.query, parsed)


def _by_keywords(matcher: Matcher, parsed: Tree, wanted: Mask) -> ResultSet:
    if leaves := list(sought(parsed)):
        return ResultSet(*matcher.search(parsed, wanted), leaves)
    return ResultSet(matcher.mask(parsed), None, [])


def _by_default(view: View, matcher: Matcher, query: str, parsed: Tree) -> ResultSet:
    wording = Wording.of(view, query, parsed)
    results = _by_keywords(matcher, with_synonyms(view, wording.essential), view.readable)
    matches = results.documents
    spelling = Spelling(view, matcher, wording.loose, matches)
    results.correction = spelling.corrected(query, spelling.corrections)
    synonyms = {leaf.text for leaf in results.sought} - {leaf.text for leaf in sought(parsed)}

    # What no document has is searched as corrected, unless the query is strict. Those hits count as related.
    if wording.conditions and (respelled := spelling.corrected(query, spelling.absent)):
        wording = Wording.of(view, respelled, matcher.parse(respelled))
        results = _by_keywords(matcher, with_synonyms(view, wording.essential), view.readable)
        results.correction = spelling.corrected(query, spelling.corrections)
    may_relate = wording.conditions and not spelling.is_nonsense(len(wording.terms))
    allowed = matcher.mask(wording.conditions) if wording.conditions and may_relate else None
    acronyms = acronym_forms(wording, matcher) if may_relate else []

    fusion = Fusion(wording, matcher, [*sorted(synonyms), *acronyms], results.documents, allowed)
    is_plain = all(map(is_bare, conjuncts(parsed)))
    pins, titles = pinned(view, query), named(view, matcher.among(matches) if is_plain else matcher, query, matches)
    places = {number: place for place, number in enumerate(fusion.ranked.numbers.tolist())}
    results.leading = list(dict.fromkeys(pins + sorted(titles, key=lambda number: places.get(number, len(places)))))
    results.pinned = set(pins)
    results.is_weak = not (results.documents.any() or results.leading or fusion.is_convincing)

    results.documents = results.documents.copy()
    results.documents[[*places, *results.leading]] = True
    results.rank = partial(_candidates_first, fusion.ranked, results.rank)
    results.sought += map(Phrase, acronyms)
    leading = results.leading  # a closure over `results` would be a cycle, and keep the generation open

    def is_related(number: int) -> bool:
        return not matches[number] and number not in leading

    results.is_related = is_related
    results.linked_by = lambda number: fusion.linked_by(number) if is_related(number) else []
    if meaning := fusion.meaning:
        results.passage = lambda number: 0 if matches[number] else meaning.best_passage(number)
    return results


def _candidates_first(
    candidates: Ranked, by_keywords: Callable[[Mask, int], Ranked] | None, within: Mask, limit: int
) -> Ranked:
    """The other matches follow in the order of BM25, with scores below those of all candidates."""
    first = candidates.best(within, limit)
    if len(first.numbers) == limit or not by_keywords:
        return first
    others = within.copy()
    others[candidates.numbers] = False
    rest = by_keywords(others, limit - len(first.numbers))
    scores = candidates.scores.min(initial=1) * rest.scores / (rest.scores + 1)
    return Ranked(np.append(first.numbers, rest.numbers), np.append(first.scores, scores))
