"""When a tag's documents are dated."""

import numpy as np

from searchapp.retrieval.facets.nodes import Node
from searchapp.retrieval.facets.tally import Tally
from searchapp.retrieval.view import View

_FEWEST_YEARS = 4


def timeline(view: View, tag_id: int) -> list[Node]:
    """The documents of each year, or of each month where the years are few. Each key is a date filter."""
    if (code := view.taxonomy.codes.get("date")) is None:
        return []
    table, tally = view.taxonomy.table, Tally(view, view.having([tag_id]))
    periods = table.roots.row(code)
    periods = periods[tally.counts(periods) > 0]
    if len(periods) < _FEWEST_YEARS:
        periods = table.children.gather(periods)[0]
    counts = tally.counts(periods)
    held = np.flatnonzero(counts)
    tags = zip(view.tags(periods[held]), counts[held].tolist(), strict=True)
    return sorted((Node(tag.key, tag.label, count) for tag, count in tags), key=lambda node: node.key)
