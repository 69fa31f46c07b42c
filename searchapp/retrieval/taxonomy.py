"""The tags of one generation, with curators' edits applied."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from searchapp.records import Mask, Numbers, Tag
from searchapp.retrieval.facets.names import listed_facets, shown_name
from searchapp.settings import Settings
from searchapp.storage.catalogue import Catalogue
from searchapp.storage.curation import Action, Edit
from searchapp.storage.elements import elements
from searchapp.storage.snapshots import Snapshot
from searchapp.storage.tag_table import Corrections, TagTable

_REMEMBERED_TAGS = 200_000
_LEAST_NOUN_SHARE = 0.15


class Taxonomy:
    """Shared by all readers, until the generation or the edits change."""

    def __init__(self, snapshot: Snapshot, edits: list[Edit], ruled: Mapping[int, Numbers], settings: Settings) -> None:
        """`ruled` gives the documents that each category's rule finds."""
        self.edits = edits
        self.facets = list(snapshot.generation.manifest.facets)
        self.merged: dict[int, int] = {}
        self.retyped: dict[int, str] = {}
        self._labels: dict[int, str] = {}
        self._tags: dict[int, Tag] = {}
        corrections = self._corrections(snapshot.catalogue, ruled, settings)
        self.hidden = frozenset(corrections.hidden)
        self.table = snapshot.generation.table
        if any(corrections):
            self.table = TagTable.build(snapshot.generation.given, corrections)
        self.codes = {facet: code for code, facet in enumerate(self.facets)}
        self.listed = listed_facets(self.codes, snapshot.generation.manifest)
        self._general = _general_elements(snapshot.catalogue, settings)
        self.written_in = {
            tag.key.partition(":")[2]: snapshot.generation.table.by_tag.row(tag_id)
            for tag_id, tag in snapshot.catalogue.tags_starting("language:").items()
        }
        """By language, the documents that were stemmed in it, whatever curators did to its tag."""

    @cached_property
    def may_group(self) -> Mask:
        """The elements that can name a group of terms: nouns, and not too general."""
        found: Mask = (self.table.noun_share >= _LEAST_NOUN_SHARE) & (self.table.frequency > 0)
        found[self._general] = False
        return found

    @cached_property
    def root_of(self) -> Numbers:
        """By tag: the code of the listed facet at whose top it stands, or 0."""
        is_listed = np.isin(self.table.facet, [facet.code for facet in self.listed])
        return np.where(is_listed & self.table.is_root, self.table.facet, 0)

    def shown_name(self, facet: str) -> str:
        return shown_name(facet, self.codes)

    def tags(self, catalogue: Catalogue, ids: Iterable[int]) -> list[Tag]:
        wanted = ids.tolist() if isinstance(ids, np.ndarray) else list(ids)
        known = self._tags
        try:
            return list(map(known.__getitem__, wanted))
        except KeyError:
            missing = catalogue.tags(tag_id for tag_id in wanted if tag_id not in known)
            known.update((tag_id, self._edited(tag_id, tag)) for tag_id, tag in missing.items())
            if len(known) > _REMEMBERED_TAGS:
                self._tags = {}
            return [known[tag_id] for tag_id in wanted]

    def _edited(self, tag_id: int, tag: Tag) -> Tag:
        if tag_id in self.retyped:
            tag = tag._replace(type=self.retyped[tag_id], facet=self.facets[self.table.facet[tag_id]])
        return tag._replace(label=self._labels[tag_id]) if tag_id in self._labels else tag

    def _corrections(self, catalogue: Catalogue, ruled: Mapping[int, Numbers], settings: Settings) -> Corrections:
        moved: dict[int, int | None] = {}
        hidden: list[int] = []
        verdicts: dict[tuple[int, int], bool] = {}
        for edit in self.edits:
            if not (tag := catalogue.tag_id(edit.subject)):
                continue  # the edit waits until its tag is back
            match edit.action:
                case Action.RENAME:
                    self._labels[tag] = edit.value
                case Action.RETYPE:
                    self.retyped[tag] = edit.value
                case Action.HIDE:
                    hidden.append(tag)
                case Action.MOVE if (parent := catalogue.tag_id(edit.value)) or not edit.value:
                    moved[tag] = parent
                case Action.MERGE if target := catalogue.tag_id(edit.value):
                    self._merge(tag, target)
                case Action.ACCEPT | Action.REJECT if document := catalogue.document(edit.value):
                    verdicts[tag, document.number] = edit.action is Action.ACCEPT

        added = defaultdict(list, {tag: numbers.tolist() for tag, numbers in ruled.items()})
        removed: dict[int, list[int]] = defaultdict(list)
        for (tag, number), is_accepted in verdicts.items():
            (added if is_accepted else removed)[self.merged.get(tag, tag)].append(number)
        return Corrections(self.merged, moved, hidden, added, removed, self._refile(settings))

    def _merge(self, tag: int, target: int) -> None:
        if self.merged.get(target) == tag:  # a curator turned the merge round
            del self.merged[target]
        target = self.merged.get(target, target)
        if target != tag:
            self.merged = {old: target if new == tag else new for old, new in self.merged.items()} | {tag: target}

    def _refile(self, settings: Settings) -> dict[int, int]:
        if not self.retyped:
            return {}
        from searchapp.tagging.entities.scheme import load_scheme

        scheme = load_scheme(settings)
        facets = {tag: scheme.facet_of(entity_type) for tag, entity_type in self.retyped.items()}
        self.facets += sorted(set(facets.values()) - set(self.facets))
        return {tag: self.facets.index(facet) for tag, facet in facets.items()}


def _general_elements(catalogue: Catalogue, settings: Settings) -> list[int]:
    lines = settings.taxonomy("general-words.txt").read_text(encoding="utf-8-sig", errors="replace").splitlines()
    keys = (f"element:{word}" for line in lines for word in elements(line.partition("#")[0]))
    return list(filter(None, map(catalogue.tag_id, keys)))
