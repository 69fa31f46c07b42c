"""What templates may call."""

import datetime
import re
from collections.abc import Iterable, MutableMapping
from functools import cache, lru_cache
from html import escape
from typing import Any

import xxhash
from flask import Flask
from flask.templating import Environment
from markupsafe import Markup

from searchapp.resources import bundled
from searchapp.retrieval.facets.names import label_of
from searchapp.retrieval.quotes import opening_words
from searchapp.web.links import address, anchor, document_address, encoded, here

_YEAR_SECONDS = 365 * 86400


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A copy, since ours never change: Jinja's live chain of them is slow to walk at every import."""
        return {**self.globals, **(d or {})}


def install_templating(app: Flask) -> None:
    app.jinja_environment = _Environment
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = _YEAR_SECONDS  # a static file's address changes with its content
    jinja = app.jinja_env
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.globals.update(address=address, document_address=document_address, here=here, static=static)
    filters = anchor, counted, day, marked, opening_words, share, stressed, trail, type_name
    jinja.filters.update({one.__name__: one for one in filters})
    jinja.filters.update(encoded=encoded, facet_label=label_of, number="{:,}".format)


def static(name: str) -> str:
    return address(f"/static/{name}", v=_fingerprint(name))


@cache
def _fingerprint(name: str) -> str:
    return xxhash.xxh32_hexdigest((bundled("static") / name).read_bytes())


def marked(text: str, highlights: Iterable[tuple[int, int]]) -> Markup:
    pieces, done = [], 0
    for start, end in highlights:
        pieces.append(f"{escape(text[done:start])}<mark>{escape(text[start:end])}</mark>")
        done = end
    return Markup("".join([*pieces, escape(text[done:])]))


def stressed(text: str, phrases: Iterable[str]) -> Markup:
    pattern = "|".join(map(re.escape, sorted(filter(None, phrases), key=len, reverse=True)))
    found = re.finditer(rf"(?<!\w)(?:{pattern})s?(?!\w)", text, re.IGNORECASE) if pattern else ()
    return marked(text, (one.span() for one in found))


def type_name(entity_type: str) -> str:
    return "organisation" if entity_type == "ORG" else entity_type.lower().replace("_", " ")


def share(part: int, whole: int) -> str:
    fraction = part / max(whole, 1)
    return "under 0.1%" if 0 < fraction < 0.001 else f"{fraction:.1%}" if 0 < fraction < 0.02 else f"{fraction:.0%}"


@lru_cache(maxsize=4096)
def day(date: datetime.date) -> str:
    return f"{date.day} {date:%b} {date.year}"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def trail(folders: str) -> str:
    return folders.replace("!/", "/").replace("/", " › ")
