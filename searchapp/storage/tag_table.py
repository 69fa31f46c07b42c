"""Which documents have which tags, in both directions, with every broader tag filled in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searchapp.records import Mask, Numbers
from searchapp.storage.lists import Lists, as_bits, count_within, owners


class Given(NamedTuple):
    """The tags as indexing gave them, before broader tags and curators' edits. Id 0 is no tag."""

    named: Lists
    """By document."""
    aliased: Lists
    """By document: the tags of which it has only an alias."""
    parents: Lists
    elements: Lists
    facet: NDArray[np.int32]
    """By tag: a place in the generation's list of facets."""
    score: NDArray[np.float32]


class Corrections(NamedTuple):
    merged: Mapping[int, int] = {}
    moved: Mapping[int, int | None] = {}
    hidden: Sequence[int] = ()
    added: Mapping[int, Sequence[int] | Numbers] = {}
    """Documents, by tag."""
    removed: Mapping[int, Sequence[int]] = {}
    refiled: Mapping[int, int] = {}
    """Facets, by tag."""


@dataclass(frozen=True)
class TagTable:
    by_document: Lists
    by_tag: Lists
    unnamed: Lists
    """By tag: the documents that have it without giving away its name."""
    parents: Lists
    children: Lists
    elements: Lists
    facet: NDArray[np.int32]
    score: NDArray[np.float32]

    @classmethod
    def build(cls, given: Given, corrections: Corrections) -> "TagTable":
        size, documents = len(given.facet), len(given.named.starts) - 1
        target = np.arange(size, dtype=np.int32)
        target[list(corrections.merged)] = list(corrections.merged.values())
        shown = target == np.arange(size)
        shown[list(corrections.hidden)] = False

        child, parent = owners(np.diff(given.parents.starts)), given.parents.items
        stays = ~np.isin(child, list(corrections.moved))
        moves = np.array([move for move in corrections.moved.items() if move[1]], np.int64).reshape(-1, 2)
        child, parent = np.append(child[stays], moves[:, 0]), target[np.append(parent[stays], moves[:, 1])]
        linked = shown[child] & shown[parent] & (child != parent)
        child, parent = child[linked], parent[linked]

        # A term that a curator has placed stands there, and no longer with its words.
        term, element = owners(np.diff(given.elements.starts)), given.elements.items
        unmoved, placed = ~np.isin(term, moves[:, 0]), moves[np.isin(moves[:, 0], term)]
        term, element = np.append(term[unmoved], placed[:, 0]), target[np.append(element[unmoved], placed[:, 1])]
        elements = Lists.of_pairs(term, element, size)

        merging = _pairs(np.flatnonzero(shown[target]), target[shown[target]], (size, size))
        itself = _pairs(np.flatnonzero(shown), np.flatnonzero(shown), (size, size))
        broader = _reachable(itself + _pairs(child, parent, (size, size)) + itself @ elements.matrix(size) @ itself)
        added, removed = (_by_document(edit, (documents, size)) for edit in (corrections.added, corrections.removed))

        named = given.named.matrix(size) + added
        held = (((named + given.aliased.matrix(size)) @ merging > removed) @ broader) > removed
        # A curator's edit gives away no name: the new parent of a tag may be known from restricted documents alone.
        is_edited = corrections.merged or corrections.moved
        unnamed = held > named @ (_as_given(given) if is_edited else broader)
        facet = given.facet.copy()
        facet[list(corrections.refiled)] = list(corrections.refiled.values())
        return cls(
            by_document=Lists.of_matrix(held),
            by_tag=Lists.of_matrix(held.tocsc()),
            unnamed=Lists.of_matrix(unnamed.tocsc()),
            parents=Lists.of_pairs(child, parent, size),
            children=Lists.of_pairs(parent, child, size),
            elements=elements,
            facet=facet,
            score=given.score,
        )

    @cached_property
    def frequency(self) -> NDArray[np.int32]:
        """By tag, over all documents whoever may read them: to choose labels with, never to show."""
        return np.diff(self.by_tag.starts).astype(np.int32)

    @cached_property
    def is_root(self) -> Mask:
        return np.diff(self.parents.starts) < 1

    @cached_property
    def is_subject(self) -> Mask:
        """The compound terms, and the names that stand among them."""
        return np.diff(self.elements.starts) > 0

    @cached_property
    def roots(self) -> Lists:
        """By facet."""
        found = np.flatnonzero(self.is_root & (self.frequency > 0))
        return Lists.of_pairs(self.facet[found], found, int(self.facet.max()) + 1)

    @cached_property
    def noun_share(self) -> NDArray[np.float32]:
        """By element: the share of its terms that end in it. Near zero for "new" and "federal", which head no group."""
        size, ends = len(self.facet), self.elements.starts[1:][self.is_subject]
        anywhere = np.bincount(self.elements.items, minlength=size)
        return (np.bincount(self.elements.items[ends - 1], minlength=size) / np.maximum(anywhere, 1)).astype(np.float32)

    @cached_property
    def has_children(self) -> frozenset[int]:
        return frozenset(np.diff(self.children.starts).nonzero()[0].tolist())

    def count(self, tags: Numbers, documents: Mask) -> NDArray[np.int64]:
        """How many of these documents have each tag."""
        places, bitmaps = self._common
        rows, counts = places.take(tags), np.empty(len(tags), np.int64)
        is_common = rows >= 0
        both = bitmaps.take(rows[is_common], axis=0)
        both &= as_bits(documents)
        counts[is_common] = np.bitwise_count(both).sum(axis=1, dtype=np.uint32)
        counts[~is_common] = count_within(self.by_tag, tags[~is_common], documents)
        return counts

    @cached_property
    def _common(self) -> tuple[Numbers, NDArray[np.uint64]]:
        """By tag, a row of bitmaps or -1. A tag of more than one document in 64 is quicker to count that way."""
        words = len(as_bits(self.having([])))
        common = (self.frequency > words).nonzero()[0]
        places, bitmaps = np.full(len(self.facet), -1, np.int32), np.empty((len(common), words), np.uint64)
        for row, tag in enumerate(common.tolist()):
            places[tag], bitmaps[row] = row, as_bits(self.having([tag]))
        return places, bitmaps

    def having(self, tags: Sequence[int] | Numbers) -> Mask:
        """The documents with any of these tags."""
        found = np.zeros(len(self.by_document.starts) - 1, np.bool_)
        found[self.by_tag.gather(np.asarray(tags, np.int32))[0]] = True
        return found

    def sharing(self, element: int) -> Numbers:
        """The terms that have an element."""
        places = np.flatnonzero(self.elements.items == element)
        return (self.elements.starts.searchsorted(places, "right") - 1).astype(np.int32)

    def ancestors(self, tag: int) -> set[int]:
        found: set[int] = set()
        ahead = [tag]
        while ahead:
            new = set(self.parents.row(ahead.pop()).tolist()) - found
            found |= new
            ahead += new
        return found - {tag}


def _as_given(given: Given) -> Any:
    """From each tag to itself and to all that is above it."""
    size = len(given.facet)
    itself = _pairs(np.arange(size), np.arange(size), (size, size))
    return _reachable(itself + given.parents.matrix(size) + given.elements.matrix(size))


def _pairs(rows: NDArray[Any], columns: NDArray[Any], shape: tuple[int, int]) -> Any:
    return Lists.of_pairs(rows, columns, shape[0]).matrix(shape[1])


def _by_document(documents_by_tag: Mapping[int, Sequence[int] | Numbers], shape: tuple[int, int]) -> Any:
    tags = np.repeat(list(documents_by_tag), [len(documents) for documents in documents_by_tag.values()])
    return _pairs(np.concatenate([[], *documents_by_tag.values()]).astype(np.int64), tags, shape)


def _reachable(steps: Any) -> Any:
    while (longer := steps @ steps).nnz > steps.nnz:
        steps = longer
    return steps
