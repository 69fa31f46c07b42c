"""Terms grouped by a word they share: the conceptual relation."""

import heapq
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from searchapp.retrieval.facets.group_labels import shared_word
from searchapp.retrieval.facets.nodes import Node
from searchapp.retrieval.facets.scope import Scope
from searchapp.retrieval.facets.senses import senses
from searchapp.retrieval.facets.subjects import Shown, Subjects
from searchapp.storage import elements

_CHILDREN = 3
_CHILDREN_WITH_QUERY = 7
_CHILDREN_OPEN = 60
_NODES_A_BRANCH = 4
_CONTENDERS = 30
_BROAD = 0.12  # a group with this share of the results counts double


@dataclass(slots=True)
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
    sharing = {element: sharing[element] for element in scope.view.nameable(np.fromiter(sharing, np.int32)).tolist()}
    asked = [_Branch(element, sharing.pop(element), is_asked=True) for element in subjects.asked if element in sharing]
    branches = _choose(asked[:3], _contenders(scope, subjects, sharing, most), most)
    branches = [part for branch in branches for part in _split_false_siblings(subjects, branch)]
    return _nodes(scope, subjects, branches, most * _NODES_A_BRANCH)


def _contenders(scope: Scope, subjects: Subjects, sharing: dict[int, list[int]], most: int) -> list[_Branch]:
    sample = scope.tally.sample
    # Names that share a word, as "General Motors" and "General Mills" do, seldom share a subject.
    is_name = subjects.is_name.__getitem__
    words = [word for word, rows in sharing.items() if len(rows) > 1 and not all(map(is_name, rows[:_CHILDREN]))]
    shared = np.array(words, np.int32)
    shared = shared[scope.view.taxonomy.may_group.take(shared)]
    counts = sample.counts.take(sample.tags.searchsorted(shared))
    breadth = 1 + np.minimum(counts / (_BROAD * sample.size), 1)
    merits = (subjects.merit_of(shared, counts) * breadth).tolist()
    merit_of_row = subjects.merit.__getitem__
    groups = [
        _Branch(element, sharing[element], (merit + sum(map(merit_of_row, sharing[element][:3]))) / 2)
        for element, merit in zip(shared.tolist(), merits, strict=True)
    ]
    alone = [_Branch(None, [row], merit) for row, merit in enumerate(subjects.merit[: _CONTENDERS + most])]
    held = np.concatenate([scope.tally.incidence(shared), subjects.incidence[: len(alone)]])
    packed, width = np.packbits(held, axis=1).tobytes(), -(-sample.size // 8)
    for place, branch in enumerate(groups + alone):
        branch.documents = int.from_bytes(packed[place * width : (place + 1) * width])
    return groups + alone


def _choose(chosen: list[_Branch], contenders: list[_Branch], most: int) -> list[_Branch]:
    """Each next branch is the best for the results that those before it left out."""
    placed: set[int] = set()
    for branch in chosen:
        branch.rows = [row for row in branch.rows if row not in placed]
        placed.update(branch.rows[:_CHILDREN_WITH_QUERY])
    chosen = [branch for branch in chosen if branch.rows]

    # A branch's worth only falls as others are chosen, so only the best needs reckoning again.
    uncovered, waiting = -1, sorted((-1.1 * branch.merit, place) for place, branch in enumerate(contenders))
    while waiting and len(chosen) < most:
        place = heapq.heappop(waiting)[1]
        best = contenders[place]
        worth = best.merit * (0.1 + (best.documents & uncovered).bit_count() / best.documents.bit_count())
        if waiting and worth < -waiting[0][0]:
            heapq.heappush(waiting, (-worth, place))
            continue
        best.rows = [row for row in best.rows if row not in placed]
        if len(best.rows) >= (2 if best.element else 1):
            chosen.append(best)
            placed.update(best.rows)
            uncovered &= ~best.documents
    return chosen


def _split_false_siblings(subjects: Subjects, branch: _Branch) -> list[_Branch]:
    parts = senses(subjects, branch.rows)
    if len(parts) == 1:
        return [branch]
    element, is_asked = branch.element, branch.is_asked
    return [_Branch(element if len(rows) > 1 else None, rows, is_asked=is_asked, is_split=True) for rows in parts]


def _nodes(scope: Scope, subjects: Subjects, branches: list[_Branch], most_nodes: int) -> list[Node]:
    groups = [branch.element for branch in branches if branch.element]
    room = most_nodes - len(groups) - len(branches)  # beyond one term a branch
    shown: Shown = {}
    children: list[list[int]] = []
    for branch in branches:
        most = min(_CHILDREN_WITH_QUERY if branch.is_asked else _CHILDREN, 1 + max(0, room))
        children.append(subjects.distinct(branch.rows, most, shown))
        room -= len(children[-1]) - 1
    ids = [*(subjects.ids[row] for rows in children for row in rows), *dict.fromkeys(groups)]
    by_id = dict(zip(ids, scope.nodes(np.array(ids, np.int32)), strict=True))

    nodes = []
    for branch, rows in zip(branches, children, strict=True):
        terms = [by_id[subjects.ids[row]] for row in rows]
        if branch.element and len(terms) > 1:
            heading = replace(by_id[branch.element])  # after a merge or a move it may be one of the terms as well
            nodes.append(_group(scope, subjects, branch, heading, terms, groups.count(branch.element)))
        else:
            nodes += terms
    return nodes


def _group(scope: Scope, subjects: Subjects, branch: _Branch, node: Node, terms: list[Node], parts: int) -> Node:
    element = branch.element or 0
    [tag] = scope.view.tags([element])
    terms.sort(key=lambda term: -term.count)
    is_plain = tag.facet == elements.FACET and tag.label == tag.key.partition(":")[2]
    word = shared_word(tag.label, terms) if is_plain else tag.label
    why = f"These terms share “{word}”." if tag.facet == elements.FACET else "A curator put these here."
    label = f"Terms with “{word}”" if branch.is_asked else word
    if branch.is_split:
        if parts > 1:
            label = f"{word}, as in {terms[0].label}"
        members = [subjects.ids[row] for row in branch.rows]
        node = scope.union(label, members, terms, why + " Others that have it stand in different contexts.")
        if node.key in scope.request.opened:
            node.children = scope.nodes(np.array(members, np.int32))
        node.more = len(node.children) < len(members)
        return node
    node.label, node.children, node.why = label, terms, why
    node.more = len(branch.rows) > len(terms) or node.count > sum(term.count for term in terms)
    if node.key in scope.request.opened:
        node.children, node.more = _all_children(scope, element), False
    return node


def _all_children(scope: Scope, element: int) -> list[Node]:
    terms = scope.table.sharing(element)
    counts = scope.tally.counts(terms)
    best = np.argsort(-counts, kind="stable")[: min(_CHILDREN_OPEN, np.count_nonzero(counts))]
    return scope.nodes(scope.view.nameable(terms[best]))
