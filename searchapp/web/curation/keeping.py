"""Generated branches kept as taxonomies. A curator edits one first, as an outline: a label a line, indented."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from searchapp.errors import NotFoundError, QueryError
from searchapp.retrieval.facets.nodes import Node
from searchapp.retrieval.view import View
from searchapp.tagging.vocabularies.library import CATEGORIES, Library
from searchapp.tagging.vocabularies.trees import Branch, save_tree
from searchapp.web.curation.edits import checked_text
from searchapp.web.curation.jobs import run_job

_MOST_LINES = 2000
_DEEPEST = 20


@dataclass(slots=True)
class Kept:
    name: str
    concepts: int
    """Those that some document names."""


def outline_of(nodes: Sequence[Node], depth: int = 0) -> str:
    shown = (node for node in nodes if not node.excluded)
    return "".join(f"{'    ' * depth}{node.label}\n{outline_of(node.children, depth + 1)}" for node in shown)


def keep(view: View, name: str, outline: str) -> str:
    """Returns what is still to be said; see `run_job`."""
    save_tree(view.settings, checked_text(name, "name"), _branches(outline))
    return run_job(view.settings, "relabel")


def remove(view: View, name: str) -> str:
    if name not in [one.name for one in kept(view)]:
        raise NotFoundError("There is no such taxonomy; it may be removed already.")
    Library(view.settings).remove(name)
    return run_job(view.settings, "relabel")


def kept(view: View) -> list[Kept]:
    """The taxonomies that hold no concept in use that this curator may not know of."""
    found = []
    for name in Library(view.settings).files().keys() - {CATEGORIES}:
        tags = np.fromiter(view.catalogue.tags_starting(f"concept:{name}/"), np.int32)
        used = tags[view.taxonomy.table.frequency[tags] > 0]
        if view.reader.unrestricted or (len(used) and view.visible(used).all()):
            found.append(Kept(name, len(used)))
    return sorted(found, key=lambda one: one.name)


def _branches(outline: str) -> list[Branch]:
    lines = [line.expandtabs(4) for line in outline.splitlines() if line.strip()]
    if not 0 < len(lines) <= _MOST_LINES:
        raise QueryError(f"A taxonomy kept here has from 1 to {_MOST_LINES:,} lines. Add or remove some.")
    levels: list[tuple[int, list[Branch]]] = [(-1, [])]
    for line in lines:
        indent = len(line) - len(line.lstrip())
        while levels[-1][0] >= indent:
            levels.pop()
        if len(levels) > _DEEPEST:
            raise QueryError(f"The outline is more than {_DEEPEST} levels deep. Flatten it.")
        children: list[Branch] = []
        levels[-1][1].append(Branch(checked_text(line, "label"), (), children))
        levels.append((indent, children))
    return levels[0][1]
