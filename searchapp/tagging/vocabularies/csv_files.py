"""Taxonomies in CSV: one concept a row, placed by a `broader` column or by columns of levels."""

import csv
import io
import re
from collections.abc import Iterator

from searchapp.tagging.vocabularies.draft import Draft, property_named
from searchapp.tagging.vocabularies.scheme import Concept, Label, Scheme

_LEVEL = re.compile(r"level[\s_]*\d+", re.IGNORECASE)
_SEVERAL = re.compile(r"[;|\n]")
_HEADER_WITHIN = 20

Column = tuple[str | None, str]
"""A property, and its language."""


def read_csv(text: str, name: str, file: str) -> Scheme:
    draft = Draft(file)
    delimiter, header_line, columns = _header(text, draft)
    above: list[Concept] = []
    for line, row in _rows(text, delimiter, draft):
        if line <= header_line or list(map(_column, row)) == columns:
            continue
        if any(row[len(columns) :]):
            raise draft.error(line, f'there are more cells than headings; quote any cell that holds "{delimiter}"')
        cells: dict[str | None, list[Label]] = {}
        for (kind, language), cell in zip(columns, row, strict=False):
            values = _SEVERAL.split(cell) if kind in ("alternatives", "broader") else [cell]
            kept = (value for value in values if value.strip() or kind == "level")
            cells.setdefault(kind, []).extend(draft.label(value, language, line) for value in kept)
        if not any(label.text for kind, labels in cells.items() if kind for label in labels):
            continue
        _place_levels(cells.get("level", []), above, draft, line)
        if cells.get("label") or not above:
            concept = draft.concept(cells.get("label", []), line, "".join(id.text for id in cells.get("id", [])[:1]))
            concept.parents += [parent.id for parent in above[-1:] if parent is not concept]
        else:
            concept = above[-1]
        concept.alternative += cells.get("alternatives", [])
        concept.descriptions += cells.get("description", [])
        concept.rule = next((rule.text for rule in cells.get("rule", [])), concept.rule)
        draft.put_under(concept, (parent.text for parent in cells.get("broader", [])), line)
    return draft.finish(name)


def _place_levels(levels: list[Label], above: list[Concept], draft: Draft, line: int) -> None:
    """Empty cells on the left repeat the row before, as in an indented sheet."""
    for depth, label in enumerate(levels):
        if label.text:
            del above[depth:]
            concept = draft.concept([label], line)
            concept.parents += [parent.id for parent in above[-1:] if parent is not concept]
            above.append(concept)


def _header(text: str, draft: Draft) -> tuple[str, int, list[Column]]:
    """The row and delimiter that give the most known headings; a title may stand above it."""
    candidates = [
        (delimiter, line, list(map(_column, next(csv.reader([row[:10_000]], delimiter=delimiter), []))))
        for line, row in enumerate(text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN], 1)
        for delimiter in ",;\t|"
    ]
    usable = [found for found in candidates if any(kind in ("label", "level") for kind, _ in found[2])]
    if not usable:
        raise draft.error(1, 'no column is headed "label", or "level 1"')
    return max(usable, key=lambda found: sum(kind is not None for kind, _ in found[2]))


def _column(heading: str) -> Column:
    name, _, language = heading.strip().partition("@")
    return "level" if _LEVEL.fullmatch(name) else property_named(name), language


def _rows(text: str, delimiter: str, draft: Draft) -> Iterator[tuple[int, list[str]]]:
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in rows:
            yield line, [cell.strip() for cell in row]
            line = rows.line_num + 1
    except csv.Error as error:
        raise draft.error(line, f"not valid CSV ({error}); is a quote left open?") from None
