"""Terms grouped by a word they share: the conceptual relation."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from searchapp.analysis import words
from searchapp.retrieval.facets.nodes import Node
from searchapp.retrieval.facets.scope import Scope
from searchapp.retrieval.facets.subjects import Subjects
from searchapp.storage import elements
from searchapp.storage.elements import singular

_CHILDREN = 4
_CHILDREN_WITH_QUERY = 8
_CHILDREN_OPEN = 60
_NODES_A_BRANCH = 5
_CONTENDERS = 45
_LEAST_NOUN_SHARE = 0.15
_SIBLINGS = 0.25  # contexts this alike make two terms true siblings
_STRANGERS = 0.08  # and this unlike, false ones


@dataclass
class _Branch:
    element: int | None
    """None for a term that stands alone."""
    rows: list[int]
    merit: float = 0
    documents: int = 0
    """Of the sample, as bits."""
    is_asked: bool = False
    is_split: bool = False


def by_element(scope: Scope, subjects: Subjects, most: int) -> list[Node]:
    sharing: dict[int, list[int]] = defaultdict(list)
    for row, held in enumerate(subjects.elements):
        for element in held:
            sharing[element].append(row)
    asked = [_Branch(element, sharing.pop(element), is_asked=True) for element in subjects.asked if element in sharing]
    branches = _choose(subjects, asked[:3], _contenders(scope, subjects, sharing, most), most)
    branches = [part for branch in branches for part in _split_false_siblings(subjects, branch)]
    return _nodes(scope, subjects, branches, most * _NODES_A_BRANCH)


def _contenders(scope: Scope, subjects: Subjects, sharing: dict[int, list[int]], most: int) -> list[_Branch]:
    sample, table = scope.tally.sample, scope.table
    shared = np.array([element for element, rows in sharing.items() if len(rows) > 1], np.int32)
    shared = shared[(table.noun_share[shared] >= _LEAST_NOUN_SHARE) & (table.frequency[shared] > 0)]
    counts = sample.counts[sample.tags.searchsorted(shared)]
    merits = subjects.merit_of(shared, counts).tolist()
    groups = [
        _Branch(element, sharing[element], merit * 0.5 + 0.5 * sum(subjects.merit[row] for row in sharing[element][:3]))
        for element, merit in zip(shared.tolist(), merits, strict=True)
    ]
    groups = sorted(groups, key=lambda branch: -branch.merit)[: _CONTENDERS + most]
    alone = [_Branch(None, [row], merit) for row, merit in enumerate(subjects.merit[: _CONTENDERS + most])]
    held = np.concatenate(
        [scope.tally.incidence(np.array([one.element for one in groups], np.int32)), subjects.incidence[: len(alone)]]
    )
    for branch, bits in zip(groups + alone, np.packbits(held, axis=1), strict=True):
        branch.documents = int.from_bytes(bits.tobytes())
    return groups + alone


def _choose(subjects: Subjects, chosen: list[_Branch], contenders: list[_Branch], most: int) -> list[_Branch]:
    """Each next branch is the best for the results that those before it left out."""
    placed: set[int] = set()
    for branch in chosen:
        branch.rows = [row for row in branch.rows if row not in placed]
        placed.update(branch.rows[:_CHILDREN_WITH_QUERY])
    chosen = [branch for branch in chosen if branch.rows]
    uncovered = -1

    def worth(branch: _Branch) -> float:
        return branch.merit * (0.1 + (branch.documents & uncovered).bit_count() / branch.documents.bit_count())

    while contenders and len(chosen) < most:
        worths = list(map(worth, contenders))
        best = contenders.pop(worths.index(max(worths)))
        best.rows = [row for row in best.rows if row not in placed]
        if len(best.rows) >= (2 if best.element else 1):
            chosen.append(best)
            placed.update(best.rows)
            uncovered &= ~best.documents
    return chosen


def _split_false_siblings(subjects: Subjects, branch: _Branch) -> list[_Branch]:
    """Where some terms keep the same company and others share none of it, the word has two senses."""
    rows = branch.rows[:12]
    if len(rows) < 3:
        return [branch]
    contexts = subjects.contexts(rows)
    alike = contexts @ contexts.T
    if alike.min() >= _STRANGERS:
        return [branch]
    linked = alike >= _STRANGERS
    for _ in range(4):
        linked = linked @ linked
    senses = [np.flatnonzero(linked[first]) for first in sorted(set(linked.argmax(axis=1).tolist()))]
    coherent = [sense for sense in senses if len(sense) > 1 and alike[np.ix_(sense, sense)].min() >= _SIBLINGS]
    if len(senses) == 1 or len(senses) > 3 or 2 * sum(map(len, coherent)) <= len(rows):
        return [branch]
    return [
        _Branch(
            branch.element if len(sense) > 1 else None,
            [rows[at] for at in sense],
            is_asked=branch.is_asked,
            is_split=True,
        )
        for sense in senses
    ]


def _nodes(scope: Scope, subjects: Subjects, branches: list[_Branch], most_nodes: int) -> list[Node]:
    shown: list[int] = []
    children: list[list[int]] = []
    for place, branch in enumerate(branches):
        room = most_nodes - len(shown) - sum(one.element is not None for one in branches) - (len(branches) - place - 1)
        most = min(_CHILDREN_WITH_QUERY if branch.is_asked else _CHILDREN, max(1, room))
        children.append(subjects.distinct(branch.rows, most, shown))
        shown += children[-1]
    groups = list(dict.fromkeys(branch.element for branch in branches if branch.element))
    ids = [*(subjects.ids[row] for row in shown), *groups]
    by_id = dict(zip(ids, scope.nodes(np.array(ids, np.int32)), strict=True))

    nodes = []
    for branch, rows in zip(branches, children, strict=True):
        terms = [by_id[subjects.ids[row]] for row in rows]
        if branch.element and len(terms) > 1:
            nodes.append(_group(scope, subjects, branch, by_id[branch.element], terms, branches))
        else:
            nodes += terms
    return nodes


def _group(
    scope: Scope, subjects: Subjects, branch: _Branch, node: Node, terms: list[Node], branches: list[_Branch]
) -> Node:
    element = branch.element or 0
    [tag] = scope.view.tags([element])
    is_plain = tag.facet == elements.FACET and tag.label == tag.key.partition(":")[2]
    word = _spelling(tag.label, terms) if is_plain else tag.label
    why = f"These terms share the word “{word}”." if tag.facet == elements.FACET else "A curator put these here."
    label = f"Terms with “{word}”" if branch.is_asked else word
    terms.sort(key=lambda term: -term.count)
    if branch.is_split:
        if sum(one.element == element for one in branches) > 1:
            label = f"{word}, as in {terms[0].label}"
        members = [subjects.ids[row] for row in branch.rows]
        node = scope.union(label, members, terms, why + " Others that have it stand in different contexts.")
        if node.key in scope.request.opened:
            node.children = scope.nodes(np.array(members, np.int32))
        node.more = len(node.children) < len(members)
        return node
    node.label, node.children, node.why, node.more = label, terms, why, len(branch.rows) > len(terms)
    if node.key in scope.request.opened:
        node.children, node.more = _all_children(scope, element), False
    return node


def _all_children(scope: Scope, element: int) -> list[Node]:
    terms = scope.table.sharing(element)
    counts = scope.tally.counts(terms)
    best = np.argsort(-counts, kind="stable")[: min(_CHILDREN_OPEN, np.count_nonzero(counts))]
    return scope.nodes(scope.view.nameable(terms[best]))


def _spelling(element: str, terms: list[Node]) -> str:
    """As the terms most often write it, and with a capital only if they all do."""
    spellings: Counter[str] = Counter()
    for term in terms:
        for word in term.label.replace("-", " ").split():
            if word[:1].lower() == element[:1] and [singular(part) for part in words(word)] == [element]:
                spellings[word.strip(",.()").removesuffix("'s")] += term.count + 1_000_000 * word.islower()
    return max(spellings, key=spellings.__getitem__, default=element)
