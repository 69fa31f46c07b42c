"""Counts by year, month or day, as bars on an even scale of time."""

import datetime
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from searchapp.retrieval.facets.nodes import Facet, Node

_PERIOD = re.compile(r"(\d{4})(?:-(\d\d))?(?:-(\d\d))?$")
_LONGEST_GAP = 6  # periods; one file dated 1970 should not squeeze the rest into a corner
_FEWEST_PLACES = 5


class Bar(NamedTuple):
    node: Node
    left: float
    width: float
    """Both in per cent of the chart."""
    height: float
    """As a share of the tallest."""
    tick: str
    """The label under it, if there is room."""


def facet_histograms(facet: Facet) -> list[list[Bar]]:
    """The years, then the months of the one year that is open, and so on."""
    charts, nodes = [], facet.nodes
    while bars := histogram(nodes):
        charts.append(bars)
        opened = [node for node in nodes if node.children]
        nodes = opened[0].children if len(opened) == 1 else []
    return charts


def histogram(nodes: Sequence[Node], ticks: int = 5) -> list[Bar]:
    dated = sorted(((period, node) for node in nodes if (period := _period(node.key))), key=lambda pair: pair[0])
    if not dated:
        return []
    places = [0]
    for (before, _), (after, _) in pairwise(dated):
        places.append(places[-1] + min(after.step - before.step, _LONGEST_GAP))
    span = max(places[-1] + 1, _FEWEST_PLACES)
    margin, width = (span - places[-1] - 1) / 2, 100 / span
    tallest = max(1, *(node.count for _, node in dated))
    bars, free = [], 0.0
    for place, (period, node) in zip(places, dated, strict=True):
        has_room = place >= free - 1e-9
        free = place + span / ticks if has_room else free
        left = round((place + margin) * width, 2)
        bars.append(Bar(node, left, round(width, 2), node.count / tallest, period.name if has_room else ""))
    return bars


class _Period(NamedTuple):
    step: int
    name: str


@lru_cache(maxsize=4096)
def _period(key: str) -> _Period | None:
    if not (parts := _PERIOD.search(key)):
        return None
    try:
        date = datetime.date(*(int(part or 1) for part in parts.groups()))
    except ValueError:  # a record's 30 February
        return None
    if parts[3]:
        return _Period(date.toordinal(), f"{date.day} {date:%b}")
    return _Period(date.year * 12 + date.month, f"{date:%b} ’{date:%y}") if parts[2] else _Period(date.year, parts[1])
