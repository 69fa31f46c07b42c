"""Keeping a generated branch of terms as a taxonomy."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from searchapp.analysis import slug
from searchapp.errors import SearchappError
from searchapp.settings import Settings
from searchapp.tagging.vocabularies.library import CATEGORIES, Library
from searchapp.tagging.vocabularies.yaml_files import read_yaml


class Branch(NamedTuple):
    label: str
    alternatives: Sequence[str] = ()
    children: Sequence["Branch"] = ()


def save_tree(settings: Settings, name: str, roots: Sequence[Branch], *, replace: bool = False) -> Path:
    """As YAML in the user's folder, for editing by hand. The next run, or `relabel`, tags documents with it."""
    if slug(name) in ("", CATEGORIES):
        raise SearchappError(f'A kept branch cannot be called "{name}". Choose another name.')
    text = _as_yaml(roots)
    read_yaml(text, name, name)
    return Library(settings).store(name, ".yaml", text.encode(), replace=replace)


def tree_as_skos(name: str, roots: Sequence[Branch]) -> str:
    """In Turtle."""
    from searchapp.tagging.vocabularies.skos import to_graph

    return to_graph(read_yaml(_as_yaml(roots), slug(name), name)).serialize(format="turtle")


def _as_yaml(roots: Sequence[Branch]) -> str:
    return yaml.safe_dump(_entries(roots, {}), allow_unicode=True, sort_keys=False)


def _entries(branches: Sequence[Branch], seen: dict[str, int]) -> list[dict[str, Any]]:
    """A label that recurs gets an id of its own: merged, two terms that stand under each other would be a cycle."""
    entries = []
    for label, alternatives, children in branches:
        plain = slug(label)
        seen[plain] = seen.get(plain, 0) + 1
        entry = {
            "label": label,
            "id": f"{plain} #{seen[plain]}" if seen[plain] > 1 else "",
            "alternatives": [other for other in alternatives if other != label],
            "narrower": _entries(children, seen),
        }
        entries.append({key: value for key, value in entry.items() if value})
    return entries
