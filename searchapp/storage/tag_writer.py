"""Writing tags, and which documents have them, into the catalogue."""

from array import array
from collections.abc import Container, Iterable, Mapping

import numpy as np

from searchapp.records import Tag, Tagging
from searchapp.storage.catalogue import Catalogue
from searchapp.storage.elements import element_tags
from searchapp.storage.tag_table import TagTable

TEXT_LAYER = "text"
_CURATED = ("category:", "concept:")


class TagWriter:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._sql = catalogue.sql
        self._ids: dict[str, int] = {}
        self._names: dict[str, int] = {"": 0}
        self._met: set[str] = set()

    def name_id(self, name: str) -> int:
        if name not in self._names:
            self._sql.execute("INSERT OR IGNORE INTO names (name) VALUES (?)", (name,))
            self._names[name] = self._catalogue.value("SELECT id FROM names WHERE name = ?", name)
        return self._names[name]

    def id(self, key: str) -> int:
        """A new tag belongs to no facet until it is described."""
        if key not in self._ids:
            insert = "INSERT INTO tags VALUES (NULL, ?, '', '', '', '', 0) RETURNING id"
            self._ids[key] = self._catalogue.tag_id(key) or self._catalogue.value(insert, key)
        return self._ids[key]

    def describe(self, tags: Iterable[Tag]) -> None:
        """Set or change what is known of these tags. Their parents need describing too."""
        for tag in tags:
            tag_id = self.id(tag.key)
            values = tag.facet, tag.label, "|".join(tag.parents), tag.type, tag.score
            update = """UPDATE tags SET (facet, label, parents, type, score) = (?1, ?2, ?3, ?4, ?5)
                        WHERE id = ?6 AND (facet, label, parents, type, score) != (?1, ?2, ?3, ?4, ?5)"""
            if self._sql.execute(update, (*values, tag_id)).rowcount:
                shared = element_tags(tag)
                self.meet(shared)
                parents = map(self.id, (*tag.parents, *(element.key for element in shared)))
                self._sql.execute("DELETE FROM parents WHERE tag = ?", (tag_id,))
                self._sql.executemany(
                    "INSERT INTO parents VALUES (?, ?, ?)", [(tag_id, *link) for link in enumerate(parents)]
                )

    def meet(self, tags: Iterable[Tag]) -> None:
        """Describe those that this run has not met yet."""
        for tag in tags:
            if tag.key not in self._met:
                self._met.add(tag.key)
                self.describe([tag])

    def set_layer(
        self, number: int, layer: str, keys: Iterable[str] | Mapping[str, float], unnamed: Container[str] = ()
    ) -> None:
        """Replace the tags that one layer gives a document; a mapping gives each a score.

        Being allowed to read the document tells nobody of the `unnamed` ones.
        """
        scores = array("f", keys.values()).tobytes() if isinstance(keys, Mapping) else None
        self._write_layer(number, layer, (-self.id(key) if key in unnamed else self.id(key) for key in keys), scores)

    def clear_layer(self, layer: str) -> None:
        self._sql.execute("DELETE FROM layers WHERE layer = ?", (layer,))

    def set_tagging(self, number: int, tagging: Tagging) -> None:
        rows = array("i")
        signed: dict[int, int] = {}
        for key, start, end, reading, alias in tagging.mentions:
            tag = self.id(key)
            rows.extend((tag, start, end, self.name_id(reading)))
            signed[tag] = signed.get(tag, -tag) if alias else tag
        self._write_layer(number, TEXT_LAYER, signed.values(), None)
        self._sql.execute("INSERT OR REPLACE INTO mentions VALUES (?, ?)", (number, rows.tobytes()))
        self._sql.execute("DELETE FROM statements WHERE number = ?", (number,))
        self._sql.executemany(
            "INSERT INTO statements VALUES (?, ?, ?, ?, ?, ?)",
            [(self.id(one.subject), one.relation, self.id(one.object), number, *one[3:]) for one in tagging.statements],
        )

    def prune(self, table: TagTable) -> None:
        """Forget the tags that no document has any more, so that deleted words do not linger."""
        unused = self._catalogue.tags(np.flatnonzero(table.frequency == 0))
        gone = {tag_id: tag.key for tag_id, tag in unused.items() if not tag.key.startswith(_CURATED)}
        self._sql.executemany("DELETE FROM tags WHERE id = ?", zip(gone))
        self._sql.executemany("DELETE FROM parents WHERE tag = ?", zip(gone))
        for key in gone.values():
            self._ids.pop(key, None)
            self._met.discard(key)

    def _write_layer(self, number: int, layer: str, ids: Iterable[int], scores: bytes | None) -> None:
        row = number, layer, array("i", ids).tobytes(), scores
        self._sql.execute("INSERT OR REPLACE INTO layers VALUES (?, ?, ?, ?)", row)
