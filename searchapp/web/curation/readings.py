"""Names that were also read as another type than the one that won their vote."""

from dataclasses import dataclass

import numpy as np

from searchapp.retrieval.profiles import Vote, votes
from searchapp.retrieval.view import View
from searchapp.storage.lists import distinct

_DOCUMENTS_READ = 20_000


@dataclass(slots=True)
class Dispute:
    key: str
    label: str
    type: str
    votes: list[Vote]


def disputes(view: View, limit: int) -> list[Dispute]:
    """Those that no curator has settled; the most often outvoted first."""
    numbers = np.flatnonzero(view.readable)
    mentions = view.catalogue.mentions(numbers[:: len(numbers) // _DOCUMENTS_READ + 1])
    rows = np.concatenate([np.zeros((0, 4), np.int32), *(rows[rows[:, 3] > 0] for rows in mentions.values())])
    pairs, counts = distinct(rows[:, 0].astype(np.int64) << 32 | rows[:, 3])
    tags, size = (pairs >> 32).astype(np.int32), len(view.taxonomy.table.facet)
    most = np.zeros(size)
    np.maximum.at(most, tags, counts)
    every = np.bincount(tags, counts, size)
    doubt = (every - most) ** 2 / np.maximum(every, 1)  # many votes against, and a large share of all
    doubt[list(view.taxonomy.retyped)] = 0
    doubted = np.argsort(-doubt, kind="stable")[: np.count_nonzero(doubt)].astype(np.int32)
    doubted = doubted[view.visible(doubted)][:limit]
    found = (
        Dispute(tag.key, tag.label, tag.type, votes(view, tag_id))
        for tag_id, tag in zip(doubted.tolist(), view.tags(doubted), strict=True)
    )
    return [one for one in found if one.type and len(one.votes) > 1]
