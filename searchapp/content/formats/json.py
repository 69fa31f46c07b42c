"""JSON and JSON Lines inside a folder: one document, of the values without the syntax."""

import json
import re

from searchapp.content.draft import Draft
from searchapp.content.text import text_of

_VALUE = re.compile(r'("(?:[^"\\\n]++|\\.)*+"?)(\s*+:)?|(-?\d[\d.eE+-]*)|(\}|\n)')


def read(data: bytes, draft: Draft) -> None:
    """By tokens, so that a bad line costs nothing but itself."""
    cells: list[str] = []
    for string, is_key, number, end in (token.groups() for token in _VALUE.finditer(text_of(data))):
        if end:
            draft.row(cells)
            cells.clear()
        elif not is_key:
            cells.append(number or _unescaped(string))
    draft.row(cells)


def _unescaped(string: str) -> str:
    try:
        return str(json.loads(string, strict=False))
    except ValueError:
        return string.strip('"')
