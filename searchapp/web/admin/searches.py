"""What people searched for in vain. Nothing here says who searched, or which document they opened."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from time import time

from flask import Request

from searchapp.settings import Settings
from searchapp.storage.journal import Journal

_REFINEMENTS = frozenset(("filter", "exclude", "offset", "open", "find", "sort", "organise", "order"))
_LONGEST_QUERY = 200
_MOST_SHOWN = 100


@dataclass
class Searched:
    query: str = ""
    times: int = 0
    total: int = 0
    """Of the latest search."""
    fruitless: int = 0
    clicks: int = 0
    latest: str = ""


def note_search(asked: Request, total: int | None, settings: Settings) -> None:
    """Called for every page. Narrowing, sorting or paging is no new search."""
    is_click = asked.path.startswith("/document/")
    if (total is None and not is_click) or not settings.search_log_days:
        return
    if query := " ".join(asked.args.get("q", "").split())[:_LONGEST_QUERY]:
        with suppress(OSError):  # a full disk must not fail a search
            if is_click:
                _log(settings).add(query=query, click=True)
            elif not any(map(asked.args.get, _REFINEMENTS.intersection(asked.args))):
                _log(settings).add(query=query, total=total)


def searches_in_vain(settings: Settings) -> tuple[list[Searched], list[Searched]]:
    """Those that found nothing, and those that found something but never led to a click; commonest first."""
    by_query: dict[str, Searched] = defaultdict(Searched)
    for entry in _log(settings).newest_first():
        searched = by_query[entry["query"].casefold()]
        if "click" in entry:
            searched.clicks += 1
            continue
        if not searched.times:
            searched.query, searched.total, searched.latest = entry["query"], entry["total"], entry["time"]
        searched.times += 1
        searched.fruitless += not entry["total"]
    empty = sorted(
        (one for one in by_query.values() if one.fruitless and not one.total), key=lambda one: -one.fruitless
    )
    ignored = sorted((one for one in by_query.values() if one.total and not one.clicks), key=lambda one: -one.times)
    return empty[:_MOST_SHOWN], ignored[:_MOST_SHOWN]


def _log(settings: Settings) -> Journal:
    return _pruned_log(settings.data, settings.search_log_days, time() // 3600)


@lru_cache(4)
def _pruned_log(data: Path, days: int, hour: float) -> Journal:
    """`hour` makes it prune again."""
    journal = Journal(data, "searches")
    journal.keep_only(days)
    return journal
