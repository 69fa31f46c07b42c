"""What to call a group of terms that share a word."""

from functools import lru_cache

from searchapp.analysis import words
from searchapp.retrieval.facets.nodes import Node
from searchapp.storage.elements import singular


def shared_word(element: str, terms: list[Node]) -> str:
    """As the terms most often write it, and with a capital only if they all do."""
    weights: dict[str, int] = {}
    for term in terms:
        if spelling := _spellings(term.label).get(element):
            weights[spelling] = weights.get(spelling, 0) + term.count + 1_000_000 * spelling.islower()
    return max(weights, key=weights.__getitem__, default=element)


@lru_cache(maxsize=50_000)
def _spellings(label: str) -> dict[str, str]:
    """By element."""
    written = (word.strip(",.()").removesuffix("'s") for word in label.replace("-", " ").split())
    return {" ".join(map(singular, words(word))): word for word in written}
