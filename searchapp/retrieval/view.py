"""One reader's view of one generation: the only way from a request to the index."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from searchapp.errors import NotFoundError
from searchapp.records import Mask, Numbers, Reader, Tag
from searchapp.retrieval.taxonomy import Taxonomy
from searchapp.settings import Settings
from searchapp.storage.catalogue import Catalogue
from searchapp.storage.documents import Document
from searchapp.storage.engines.protocol import Found, Ranked
from searchapp.storage.engines.queries import Query
from searchapp.storage.generation import Generation
from searchapp.storage.lists import count_within


@dataclass(frozen=True)
class View:
    """The catalogue and the arrays hold every document. Whatever is taken from them has to pass `readable`, and a tag
    has to pass `visible`, before it is shown."""

    settings: Settings
    reader: Reader
    readable: Mask
    catalogue: Catalogue
    generation: Generation
    taxonomy: Taxonomy

    def search(self, query: Query, within: Mask) -> Found:
        return self.generation.engine.search(query, within & self.readable)

    def match(self, query: Query) -> Mask:
        return self.generation.engine.match(query, self.readable)

    def rank(self, query: Query, within: Mask, limit: int) -> Ranked:
        return self.generation.engine.rank(query, within & self.readable, limit)

    def score(self, query: Query, numbers: Numbers) -> NDArray[np.float64]:
        return self.generation.engine.score(query, numbers) * self.readable[numbers]

    def having(self, tags: list[int] | Numbers) -> Mask:
        return self.taxonomy.table.having(tags) & self.readable

    def document(self, document_id: str) -> Document:
        document = self.catalogue.document(document_id.encode(errors="replace").decode())
        if not document or not self.readable[document.number]:
            raise NotFoundError("There is no document with that id. Search for it; it may have been removed.")
        return document

    def visible(self, ids: Numbers) -> Mask:
        """Which of these tags are named in full by a document that the reader may read."""
        table = self.taxonomy.table
        if self.reader.unrestricted:
            return table.frequency[ids] > 0
        return count_within(table.by_tag, ids, self.readable) > count_within(table.unnamed, ids, self.readable)

    def nameable(self, ids: Numbers) -> Numbers:
        """The visible ones among tags that are known to be in readable documents; far quicker than `visible`."""
        if self.reader.unrestricted or not (doubtful := self.taxonomy.table.unnamed.lengths(ids) > 0).any():
            return ids
        doubtful[doubtful] = ~self.visible(ids[doubtful])
        return ids[~doubtful]

    def tags(self, ids: Iterable[int]) -> list[Tag]:
        """Check first that they are visible."""
        return self.taxonomy.tags(self.catalogue, ids)

    def tag_id(self, key: str) -> int | None:
        """None alike for a tag that does not exist and for one that the reader may not know of."""
        if not (found := self.catalogue.tag_id(key.encode(errors="replace").decode())):
            return None
        found = self.taxonomy.merged.get(found, found)
        return found if self.visible(np.array([found], np.int32))[0] else None
