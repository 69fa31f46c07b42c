"""The types of entity and their groups. Light to import: queries use it."""

import re
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from searchapp.analysis import slug
from searchapp.settings import Settings
from searchapp.tagging.rules import SCHEME, list_files, read_yaml

PERSON, ORG, PLACE, NATIONALITY, OTHER = "PERSON", "ORG", "PLACE", "NATIONALITY", "OTHER"
CUE = "!"
"""Before a type, marks a reading that comes from a name's own words or its title rather than from the model."""


class EntityType(BaseModel):
    model_config = ConfigDict(extra="forbid")

    names: tuple[str, ...] = ()
    model: tuple[str, ...] = ()
    regex: re.Pattern[str] | None = None


class Scheme:
    def __init__(self, groups: dict[str, dict[str, EntityType]], lists: list[Path]) -> None:
        self._facets = {name.upper(): group.lower() for group, types in groups.items() for name in types}
        self._types = {name.upper(): entry for types in groups.values() for name, entry in types.items()}
        self._labels = {label: name for name, entry in self._types.items() for label in (CUE + name, *entry.model)}
        self._names = {
            _plain(spelling): name for name, entry in self._types.items() for spelling in (name, *entry.names)
        }
        self.patterns = {name: entry.regex for name, entry in self._types.items() if entry.regex}
        self.lists = {file: self._type_of_list(file.stem) for file in lists}
        """The type of each word list's entries."""

    @property
    def types(self) -> list[str]:
        return list(self._facets)

    def type_named(self, text: str) -> str | None:
        """ORG for "org", "Organisations" or "company"."""
        return self._names.get(_plain(text))

    def facet_of(self, type: str) -> str:
        return self._facets.get(type, type.lower())

    def type_read_as(self, label: str) -> str:
        """The type for a model's label; empty where the scheme has none."""
        return self._labels.get(label, "")

    def _type_of_list(self, name: str) -> str:
        """products.txt adds to PRODUCT; drugs.txt makes the type DRUGS."""
        type = self._names.setdefault(_plain(name), slug(name).upper().replace("-", "_"))
        self._facets.setdefault(type, slug(name.replace("_", " ")).replace("-", " "))
        return type


def load_scheme(settings: Settings) -> Scheme:
    file = settings.taxonomy(SCHEME)
    return Scheme(_facets(file, file.stat().st_mtime_ns if file.exists() else 0), list_files(settings))


@lru_cache(4)
def _facets(file: Path, changed: int) -> dict[str, dict[str, EntityType]]:
    """Parsing takes longer than a search, so it is repeated only when the file has changed."""
    return read_yaml(file, dict[str, dict[str, EntityType]])


def _plain(name: str) -> str:
    return re.sub("ie$", "y", re.sub("[-_]", "", slug(name)).removesuffix("s"))
