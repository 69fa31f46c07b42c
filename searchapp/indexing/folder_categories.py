"""A category made from a folder bears its name, which may be a secret of those who can read something in it."""

from collections import defaultdict
from pathlib import Path

from searchapp.settings import Settings
from searchapp.storage.catalogue import Catalogue
from searchapp.tagging.categories.examples import ExampleSets, with_labels
from searchapp.tagging.categories.scheme import key_of


class FolderCategories:
    def __init__(self, settings: Settings, catalogue: Catalogue) -> None:
        self._examples: dict[str, set[int]] = defaultdict(set)
        for source, examples in ExampleSets(settings).read().items():
            # A folder that is gone still counts.
            if all(example.indexed for example in examples) and not Path(source).is_file():
                for example in examples:
                    document = catalogue.document(example.text.id)
                    for name in with_labels({}, example.labels):
                        self._examples[key_of(name)].update([document.number] if document else [])

    def keeps_name(self, key: str, number: int) -> bool:
        """Whether the category is a folder's, and the document only resembles those in it."""
        return key in self._examples and number not in self._examples[key]
