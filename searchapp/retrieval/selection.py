"""Filters, and the documents that they leave.

A filter is a tag's key. `a|b` has either tag, and `a|&|b` both.
"""

from collections import defaultdict
from copy import copy
from functools import reduce
from typing import NamedTuple

import numpy as np

from searchapp.records import Mask
from searchapp.retrieval.request import Request
from searchapp.retrieval.view import View

EITHER = "|"
BOTH = "|&|"
_MOST_LABELS = 3


class Filter(NamedTuple):
    key: str
    label: str
    facet: str
    """As stored; empty for an unknown key or a combination."""
    excluded: bool
    tags: list[list[int]]
    """A document needs one tag of each list."""


class Selection:
    """Of all readable documents, until `among` narrows it to some results."""

    def __init__(self, view: View, request: Request) -> None:
        self._view = view
        self.filters = [_filter(view, key, False) for key in dict.fromkeys(request.filters) if key]
        self.filters += [_filter(view, key, True) for key in dict.fromkeys(request.excludes) if key]

        alternatives: dict[str, list[int]] = defaultdict(list)
        self.base = view.readable
        """What the filters leave, but for those of single-valued facets."""
        for one in self.filters:
            if not one.excluded and one.facet in view.generation.manifest.single_valued:
                alternatives[one.facet] += one.tags[0]
            else:
                holders = reduce(np.logical_and, map(view.having, one.tags))
                self.base = self.base & (~holders if one.excluded else holders)
        self._by_facet = {facet: view.having(self._narrowest(tags)) for facet, tags in alternatives.items()}
        self.documents = self.without("")

    def among(self, results: Mask) -> "Selection":
        narrowed = copy(self)
        narrowed.base = self.base & results
        narrowed.documents = narrowed.without("")
        return narrowed

    def has_choice_in(self, facet: str) -> bool:
        return facet in self._by_facet

    def without(self, facet: str) -> Mask:
        """The documents left if nothing were chosen in one single-valued facet."""
        return reduce(np.logical_and, (mask for name, mask in self._by_facet.items() if name != facet), self.base)

    def _narrowest(self, tags: list[int]) -> list[int]:
        """Choosing a month of a chosen year narrows it."""
        broader = set[int]().union(*map(self._view.taxonomy.table.ancestors, tags))
        return [tag for tag in tags if tag not in broader]


def _filter(view: View, key: str, excluded: bool) -> Filter:
    parts = [part.split(EITHER) for part in key.split(BOTH) if part] or [[key]]
    tags = [[tag for tag in map(view.tag_id, part) if tag] for part in parts]
    labels = [[tag.label for tag in view.tags(part)] for part in tags]
    label = " and ".join(" or ".join(part[:_MOST_LABELS]) + " …" * (len(part) > _MOST_LABELS) for part in labels)
    facets = {tag.facet for tag in view.tags(tags[0])}
    facet = facets.pop() if len(facets) == 1 and BOTH not in key else ""
    return Filter(key, label if all(tags) else key, facet, excluded, tags)
