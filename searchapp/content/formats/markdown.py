"""Markdown, with the front matter and template tags of static site generators."""

import re
import tomllib
from contextlib import suppress
from typing import Any

import yaml
from markdown_it import MarkdownIt

from searchapp.content.dates import parse_date
from searchapp.content.draft import Draft
from searchapp.content.formats import html
from searchapp.content.templates import strip_templates
from searchapp.content.text import clean, one_line, text_of

_FRONT_MATTER = re.compile(r"(?s)\s*(---|\+\+\+) *\n((?:#[^\n]*\n|\n)*+ *[\w\"'-]+ *[:=].*?\n)(?:\1|\.\.\.) *(?:\n|\Z)")
_SIMPLE_ENTRY = re.compile(r"""(?m)^([\w-]+) *[:=] *["']?(.*[^\s"'])""")
_DATES = ("last_modified", "last_modified_at", "last_updated", "lastmod", "updated", "modified", "date")
_LISTS = ("tags", "keywords", "categories", "topics")
_FIELDS = (
    *_LISTS,
    *("description", "summary", "abstract", "excerpt", "subtitle", "subject", "category", "topic", "status"),
    *("owner", "department", "team", "audience", "project", "product", "version"),
)
_EXTENSIONS = re.compile(
    r"""(?mx) \[\^[^\]\s]{1,50}\]:?                      # footnote marks
    | \{:[^{}\n]*\} | \{[\#.]\S[^{}\n]*\}                 # attributes
    | ^\ *:::+ (?:\ *\w+)? | ^!!!\ \w+ | \[![A-Z]+\]     # call-outs
    | (?<=[-*+]\ )\[[\ xX]\](?=\ ) | ^\[TOC\]$           # task boxes, table of contents
    """
)
_TIGHT_HEADING = re.compile(r"(?m)^(#{2,6})(?=[^\s#])")
_SPACED_TARGET = re.compile(r"""\]\(([^\s()<>"']+(?: +[^\s()<>"']+)+)\)""")
_HEADLESS_TABLE = re.compile(r"(?<=\n\n)((?:\| *:?-+:? *)+\|) *\n(\|.*)")
_LEFTOVERS = re.compile(
    r"""(?x) (<code\b[^>]*>[^<]*)                       # kept
    | \]\([^\s()]*\) | \]\[[\w -]*\] | (?<!\w)\*\*+ | \*\*+(?!\w)
    | \|(?:\ *:?-{3,}:?\ *\|)+
    """
)
"""Of links, emphasis and tables that their author left broken."""
_HTML_TAG = re.compile(r"<[a-z]+\s[^<>=]*=[^<>]*>")
_WIKI_LINK = re.compile(r"\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]+))?\]\](?!\()")
# Without these two rules, Markdown inside HTML blocks is rendered too, however it is indented.
_RENDERER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
_RENDERER.disable(["html_block", "code"])


def read(data: bytes, draft: Draft) -> None:
    text = clean(text_of(data))
    if front := _FRONT_MATTER.match(text):
        _describe(_entries(front[2], is_toml=front[1] == "+++"), draft)
        text = text[front.end() :]
    page = html.parse(_to_html(text))
    if heading := page.css_first("h1, h2, h3, h4, h5, h6"):
        draft.describe(heading.text())
    html.write(page, draft)


def _to_html(text: str) -> str:
    """The dialects of site generators and wikis are brought to CommonMark first."""
    text = _EXTENSIONS.sub("", strip_templates(text))
    text = _HTML_TAG.sub(lambda tag: tag[0].replace("\n", " "), text)
    text = _TIGHT_HEADING.sub(r"\1 ", text)
    text = _HEADLESS_TABLE.sub(r"\2\n\1", text)
    text = _SPACED_TARGET.sub(r"](<\1>)", text)
    text = _WIKI_LINK.sub(lambda link: f"[{link[2] or link[1]}](<{link[1]}>)", text)
    return _LEFTOVERS.sub(lambda found: found[1] or "]" * found[0].startswith("]"), _RENDERER.render(text))


def _entries(front: str, is_toml: bool) -> dict[str, Any]:
    with suppress(yaml.YAMLError, tomllib.TOMLDecodeError):
        # The base loader builds nothing but strings, lists and dictionaries.
        entries = tomllib.loads(front) if is_toml else yaml.load(front, yaml.BaseLoader)
        if isinstance(entries, dict):
            return entries
    # People write `title: Leave: a guide`, which is no YAML.
    return dict(_SIMPLE_ENTRY.findall(front))


def _describe(entries: dict[str, Any], draft: Draft) -> None:
    by_name = {name.lower(): value for name, value in entries.items()}

    def values(*names: str) -> list[str]:
        found = (by_name[name] for name in names if name in by_name)
        items = (item for value in found for item in (value if isinstance(value, list) else [value]))
        return [str(item) for item in items if not isinstance(item, list | dict)]

    date = next(filter(None, map(parse_date, values(*_DATES))), None)
    draft.content.title = one_line(_plain(" ".join(values("title"))))  # its author chose it, so it is never junk
    draft.describe("", _plain("; ".join(values("author", "authors"))), date)
    draft.field("redirect", values("redirect_to", "redirect"))
    for name in _FIELDS:
        plain = map(_plain, values(name))
        draft.field(name, ",".join(plain).split(",") if name in _LISTS else plain)


def _plain(markdown: str) -> str:
    return html.parse(_RENDERER.renderInline(strip_templates(markdown))).text() if markdown else ""
