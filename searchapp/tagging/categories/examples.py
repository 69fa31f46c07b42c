"""Labelled examples. People made them, so they are kept, text and all, apart from the index and the model."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from searchapp.analysis import slug
from searchapp.errors import SearchappError
from searchapp.records import Text
from searchapp.settings import Settings
from searchapp.storage.kept import KeptFile
from searchapp.tagging.categories.texts import as_text
from searchapp.tagging.vocabularies.scheme import Concept, Label

LEVELS = " > "
MOST_CATEGORIES = 20_000


class Example(NamedTuple):
    text: Text
    labels: tuple[str, ...]
    """As written. Without any, it belongs to no category."""
    indexed: bool = False
    """Its id is that of an indexed document."""


Sets = Mapping[str, Sequence[Example]]
"""By the file or folder that each came from."""


class ExampleSets:
    def __init__(self, settings: Settings) -> None:
        self.folder = settings.data / "categories"
        self._file = KeptFile(self.folder / "examples.json", version=1)

    def exist(self) -> bool:
        return self._file.path.exists()

    def read(self) -> dict[str, list[Example]]:
        return {
            source: [Example(as_text(*text), tuple(labels), indexed) for *text, labels, indexed in rows]
            for source, rows in self._file.read().get("sets", {}).items()
        }

    def write(self, sets: Sets) -> None:
        if not sets:
            self._file.path.unlink(missing_ok=True)
            return
        with self._file.editing() as stored:
            stored["sets"] = {
                source: [(text.id, text.content, text.language, labels, indexed) for text, labels, indexed in examples]
                for source, examples in sets.items()
            }


def pooled(sets: Sets) -> list[Example]:
    """One example a document, with the labels of all the rows that name it.

    Equal texts under different ids of one set stay apart, lest a cross-posted message make single-label data
    multi-label.
    """
    pool: dict[tuple[str, int], Example] = {}
    for examples in sets.values():
        ids: dict[str, dict[str, int]] = {}
        for example in examples:
            alike = ids.setdefault(example.text.digest, {})
            place = example.text.digest, alike.setdefault(example.text.id, len(alike))
            known = pool.get(place, example)
            labels = tuple(dict.fromkeys(known.labels + example.labels))
            pool[place] = (example if example.indexed else known)._replace(labels=labels)
    return list(pool.values())


def spellings(examples: Iterable[Example]) -> dict[str, str]:
    """Each category's name, with the commonest way that its label was written."""
    found: dict[str, str] = {}
    for label, _ in Counter(label for example in examples for label in example.labels).most_common():
        if not all(map(slug, label.split(LEVELS))):
            raise SearchappError(f'The label "{label}" needs a letter or a digit. Rename it.')
        if _loosely(found.setdefault(slug(label), label)) != _loosely(label):
            raise SearchappError(f'The labels "{found[slug(label)]}" and "{label}" are too alike. Rename one.')
    if len(found) > MOST_CATEGORIES:
        raise SearchappError(f"There are {len(found):,} different labels. Use at most {MOST_CATEGORIES:,}.")
    return found


def with_labels(concepts: Mapping[str, Concept], labels: Iterable[str]) -> dict[str, Concept]:
    """A scheme's concepts, and one more for each label that it lacks. `Finance > Rates` gives two."""
    merged = dict(concepts)
    for label in labels:
        levels, above = label.split(LEVELS), list[str]()
        for depth, level in enumerate(levels, 1):
            name = slug(LEVELS.join(levels[:depth]))
            merged.setdefault(name, Concept(name, [Label(level.strip())], parents=above))
            above = [name]
    return merged


def with_ancestors(names: Iterable[str], concepts: Mapping[str, Concept]) -> set[str]:
    found, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += concepts[name].parents
    return found


def _loosely(label: str) -> str:
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", " ", unicodedata.normalize("NFKC", label).casefold().rstrip("."))
