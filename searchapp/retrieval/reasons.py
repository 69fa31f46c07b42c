"""Why a link of a hierarchy is there: how common it is here and elsewhere, and a sentence that has it."""

from dataclasses import dataclass, replace

import numpy as np

from searchapp.errors import NotFoundError
from searchapp.retrieval.facets.nodes import Evidence
from searchapp.retrieval.facets.tally import Tally
from searchapp.retrieval.hits import ordered
from searchapp.retrieval.quotes import sentence_around
from searchapp.retrieval.ranking import find
from searchapp.retrieval.relations import same_tags
from searchapp.retrieval.request import Request
from searchapp.retrieval.selection import Selection
from searchapp.retrieval.snippets import Highlighter
from searchapp.retrieval.view import View

_DOCUMENTS_READ = 8
_MENTIONS_READ = 5


@dataclass(slots=True)
class Reason:
    hits: int
    """The results that have it."""
    total: int
    documents: int
    """All the documents that have it, of those that the reader may read."""
    corpus: int
    evidence: Evidence | None
    spelling: str
    """As the evidence has it."""


def reason(view: View, asked: Request, key: str) -> Reason:
    alone = Selection(view, Request(filters=(key,)))
    if not key or not all(alone.filters[0].tags):
        raise NotFoundError("There is no tag with that key. Take one from the facets of a search.")
    found = find(view, asked)
    results = Selection(view, asked).among(found.documents).documents
    best = ordered(view, replace(asked, sort="relevance"), found, results & alone.documents, _DOCUMENTS_READ)
    here, anywhere = Tally(view, results), Tally(view, view.readable)
    quoted = _evidence(view, alone.filters[0].tags[-1], [one.number for one in best], Highlighter(found.sought))
    return Reason(here.count(alone.documents), here.total, anywhere.count(alone.documents), anywhere.total, *quoted)


def _evidence(view: View, tags: list[int], numbers: list[int], query: Highlighter) -> tuple[Evidence | None, str]:
    """For choice a whole sentence, with a word of the query in it too."""
    table = view.taxonomy.table
    below = [one for tag in tags for one in (*same_tags(view, tag), *table.sharing(tag), *table.children.row(tag))]
    mentions = view.catalogue.mentions(numbers)
    sentences = [
        (text, sentence_around(text.content, start, end), " ".join(text.content[start:end].split()))
        for text in view.catalogue.texts(number for number in numbers if number in mentions)
        for rows in [mentions[text.number]]
        for _, start, end, _ in rows[np.isin(rows[:, 0], below)][:_MENTIONS_READ].tolist()
    ]
    if not sentences:
        return None, ""
    text, sentence, spelling = max(
        sentences, key=lambda one: (one[1].endswith("."), any(query.marks(one[1], one[0].language)))
    )
    return Evidence(sentence, text.id, view.catalogue.documents([text.number])[0].title), spelling
