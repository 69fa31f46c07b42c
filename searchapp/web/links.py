"""Addresses. Every state of a page is one, and a page has hundreds, so they are joined from ready pieces."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from urllib.parse import quote, quote_plus

from flask import request
from werkzeug.routing import BaseConverter

from searchapp.retrieval.facets.nodes import Facet, Node
from searchapp.retrieval.search import AppliedFilter

Pair = tuple[str, str]

PREFERENCES = ("mode", "sort", "organise", "order", "limit")
"""How someone likes results shown: these outlast a new query."""
_RESULT_SET = ("q", "filter", "exclude", *PREFERENCES)
_STATE = (*_RESULT_SET, "offset", "open", "find_in", "find")
_ODD_SEGMENT = re.compile(r"(^|/)\.{0,2}(/|$)")


class IdConverter(BaseConverter):
    """A record's id may be any text at all."""

    regex = "(?s:.+)"
    part_isolating = False


@lru_cache(maxsize=4096)
def encoded(value: str) -> str:
    return quote_plus(value, safe=":/", errors="replace")


def address(path: str, pairs: Iterable[Pair] = (), /, **named: object) -> str:
    """Empty values are left out."""
    query = "&".join([f"{encoded(name)}={encoded(str(value))}" for name, value in (*pairs, *named.items()) if value])
    return request.script_root + path + (query and "?" + query)


def document_address(document_id: str, under: str = "/document/", **named: object) -> str:
    """A browser would tidy away an empty or dotted part of a path, so such an id has its slashes encoded."""
    return address(under + quote(document_id, safe="" if _ODD_SEGMENT.search(document_id) else "/"), **named)


def anchor(facet_name: str) -> str:
    return "facet-" + encoded(facet_name)


def here() -> str:
    """This page's address, to come back to after an edit."""
    return address(quote(request.path), request.args.items(multi=True))


class Links:
    """From the present state of a search to its neighbours."""

    def __init__(self, path: str, filters: list[AppliedFilter]) -> None:
        self.path = path
        self._filters = filters
        self._state = [(name, value) for name in _STATE for value in dict.fromkeys(request.args.getlist(name)) if value]
        self._result_set = [pair for pair in self._state if pair[0] in _RESULT_SET]
        self._why_in, self._why = request.args.get("why_in"), request.args.get("why", "")
        self.explained_repeat = request.args.get("why_repeat", 0, type=int)
        self.opened = {value for name, value in self._state if name == "open"}
        self.filtering = self._stem(self._result_set, "filter")
        """A stem: it wants an encoded key at the end."""
        self.excluding = self._stem(self._result_set, "exclude")
        self._asking = self._stem(self.pairs(), "why_in")
        self._opening = self._stem(self.pairs(), "open")

    def pairs(self, *without: str) -> list[Pair]:
        return [pair for pair in self._state if pair[0] not in without]

    def preferences(self) -> list[Pair]:
        return [pair for pair in self._state if pair[0] in PREFERENCES]

    def changed(self, path: str = "", **values: object) -> str:
        """The same state but for these values."""
        return address(path or self.path, self.pairs(*values), **values)

    def choosing(self, facet: Facet) -> str:
        """Like `filtering`. In a single-valued facet a click replaces the choice, so that its count holds."""
        if not (rivals := facet.single_valued and {one.key for one in self._filters if one.facet == facet.name}):
            return self.filtering
        kept = [(name, value) for name, value in self._result_set if name != "filter" or value not in rivals]
        return self._stem(kept, "filter")

    def adding(self, facet: Facet, stay_open: bool) -> str:
        """Like `filtering`, for a tick box: its list stays open for the next tick."""
        opened = sorted(self.opened | {facet.name} if stay_open else self.opened)
        return self._stem([*self._result_set, *(("open", name) for name in opened)], "filter")

    def asking(self, facet: Facet) -> str:
        return f"{self._asking}{encoded(facet.name)}&why="

    def explained(self, facet: Facet) -> str:
        """The key of the node there whose explanation is open."""
        return self._why if facet.name == self._why_in else ""

    def removing(self, key: str) -> str:
        return address(
            self.path, (pair for pair in self._result_set if pair not in (("filter", key), ("exclude", key)))
        )

    def unfiltered(self) -> str:
        return address(self.path, (pair for pair in self._result_set if pair[0] not in ("filter", "exclude")))

    def toggling(self, name: str) -> str:
        """Open a facet or a branch, or close it if it is open."""
        if name in self.opened:
            return address(self.path, (pair for pair in self.pairs() if pair != ("open", name)))
        return self._opening + encoded(name)

    def regrouping(self) -> str:
        return self._stem(self.pairs("organise", "open", "find", "find_in"), "organise")

    def clicker(self, facet: Facet) -> Callable[[Node], str]:
        """Where each node leads. A click on what is chosen or excluded undoes that."""
        stem = self.choosing(facet)
        return lambda node: self.removing(node.key) if node.selected or node.excluded else stem + encoded(node.key)

    def _stem(self, pairs: list[Pair], name: str) -> str:
        start = address(self.path, pairs)
        return f"{start}{'&' if pairs else '?'}{name}="
