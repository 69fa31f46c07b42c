"""What a search asks for."""

from dataclasses import dataclass

from searchapp.errors import QueryError
from searchapp.storage.engines.protocol import MOST_RANKED

MOST_HITS = 1000
MOST_FILTERS = 100
MODES = ("default", "keyword")
SORTS = ("relevance", "date", "title")
ORDERS = ("", "count", "name", "strength")


@dataclass(frozen=True)
class Request:
    query: str = ""
    filters: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    mode: str = "default"
    sort: str = "relevance"
    limit: int = 10
    offset: int = 0
    organise: str = "element"
    """How the terms are grouped: "element", "kind", "topic", "entity-type", or the name of another facet."""
    order: str = ""
    """Of the values in each facet; empty for each facet's own."""
    opened: tuple[str, ...] = ()
    """Facets, by name, to show more of; and nodes, by key, whose children to show."""
    find_in: str = ""
    """The facet in which to look for `find`."""
    find: str = ""

    def __post_init__(self) -> None:
        for name, choices in ("mode", MODES), ("sort", SORTS), ("order", ORDERS):
            if getattr(self, name) not in choices:
                raise QueryError(f"{name} must be one of: {', '.join(filter(None, choices))}.")
        if not 0 <= self.limit <= MOST_HITS:
            raise QueryError(f"limit must be from 0 to {MOST_HITS:,}.")
        if self.offset < 0 or self.offset + self.limit > MOST_RANKED:
            raise QueryError(f"Paging reaches from hit 0 to hit {MOST_RANKED:,}. Narrow the search instead.")
        keys = (*self.filters, *self.excludes, *self.opened)
        if len(keys) > MOST_FILTERS or sum(key.count("|") for key in keys) > 10 * MOST_FILTERS:
            raise QueryError(f"A search takes at most {MOST_FILTERS} filters and opened branches. Remove some.")
