"""Removes from a page's source what its readers never see: comments, scripts and template tags."""

import re

_HIDDEN = [
    (re.compile(start), re.compile(end))
    for start, end in (
        (r"(?<!`)\{%-?\s*comment\s*-?%\}", r"\{%-?\s*endcomment\s*-?%\}"),
        (r"(?<!`)\{::comment\}", r"\{:/(comment)?\}"),
        (r"(?<!`)\{#\s", r"#\}"),
        (r"(?<!`)<!--", r"-->"),
        (r"(?im)^ *<script\b", r"(?i)</script>"),
        (r"(?im)^ *<style\b", r"(?i)</style>"),
    )
]
_ONE_TAG = r"\{%(?:[^{%]|%(?!\})|\{(?!%))*+%\}|\{\{[^{}]*+\}\}"
_TAG = re.compile(rf"""(?P<link>\]\(\s{{0,20}}|\]:\s{{1,20}}|href=["'])(?:{_ONE_TAG})+|{_ONE_TAG}""")
_LOGIC = "if|elsif|elif|unless|case|when|for|assign|set|capture|include|render|import|extends|cycle"
_QUOTED = re.compile(
    rf"""\{{[%{{][-<%]?\s*(?!(?:{_LOGIC})\b)(?:[\w-]+\s+)?(?P<quote>["'])(?P<text>.*?)(?P=quote)""", re.S
)
_BARE_PATH = re.compile(r"\{%-?\s*(?:link|post_url)\s+(?P<text>[^\s%]+)")
_PATH = re.compile(r"\S*/\S*|\S+\.\w{2,4}")


def strip_templates(source: str) -> str:
    for start, end in _HIDDEN:
        source = _without(start, end, source)
    # Twice, since a tag may quote another.
    return _TAG.sub(_rendered, _TAG.sub(_rendered, source))


def _without(start: re.Pattern[str], end: re.Pattern[str], source: str) -> str:
    kept, position = [], 0
    while (opening := start.search(source, position)) and (closing := end.search(source, opening.end())):
        kept.append(source[position : opening.start()])
        position = closing.end()
    return "".join(kept) + source[position:]


def _rendered(tag: re.Match[str]) -> str:
    """A tag's first argument is what it shows: a path in a link, and elsewhere words, as in {% alert "Closed" %}."""
    found = _QUOTED.search(tag[0]) or _BARE_PATH.search(tag[0])
    argument = found["text"] if found else ""
    if tag["link"]:
        return tag["link"] + argument.strip().replace(" ", "%20")
    return "" if _PATH.fullmatch(argument) or "{" in argument else argument
