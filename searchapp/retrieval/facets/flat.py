"""Flat lists of tags: those that match what someone typed into a facet, and those most tied to the results."""

import numpy as np

from searchapp.analysis import words
from searchapp.retrieval.facets.names import TERMS, label_of
from searchapp.retrieval.facets.nodes import Facet, Node
from searchapp.retrieval.facets.scope import Scope
from searchapp.retrieval.labels import maybe_labelled

STRONGEST = "strongest"
_MOST_FOUND = 50
_MOST_STRONGEST = 25
_CONSIDERED = 400


def found_in(scope: Scope, facet: str) -> list[Node]:
    """The values of a facet that have a word starting with each word typed."""
    view, tally, table, typed = scope.view, scope.tally_for(facet), scope.table, words(scope.request.find)
    tags, counts = tally.sample.tags, tally.sample.counts
    belongs = table.is_subject[tags] if facet == TERMS else table.facet[tags] == view.taxonomy.codes[facet]
    if facet == TERMS and typed:
        belongs &= np.isin(tags, maybe_labelled(view, max(typed, key=len)))
    tags = view.nameable(tags[belongs][np.argsort(-counts[belongs], kind="stable")])
    found: list[int] = []
    while len(tags) and len(found) < _MOST_FOUND:
        batch, tags = tags[: 2 * _MOST_FOUND], tags[2 * _MOST_FOUND :]
        for tag_id, tag in zip(batch.tolist(), view.tags(batch), strict=True):
            label = words(tag.label)
            if all(any(word.startswith(start) for word in label) for start in typed):
                found.append(tag_id)
    return scope.nodes(np.array(found[:_MOST_FOUND], np.int32), tally)


def strongest(scope: Scope) -> Facet:
    """Tags of every facet that a click would add to the filters, by their tie to the results."""
    view, table, sample = scope.view, scope.table, scope.tally.sample
    codes = [facet.code for facet in view.taxonomy.listed if not scope.selection.has_choice_in(facet.stored)]
    is_shown = (table.is_subject[sample.tags] | np.isin(table.facet[sample.tags], codes)) & (sample.counts > 1)
    tags, counts = sample.tags[is_shown], sample.counts[is_shown]
    likely = view.nameable(tags[np.argsort(-counts / np.sqrt(table.frequency[tags]), kind="stable")[:_CONSIDERED]])
    best = likely[np.argsort(-scope.strengths(likely), kind="stable")[:_MOST_STRONGEST]]
    nodes = scope.nodes(best)
    for node, tag in zip(nodes, view.tags(best), strict=True):
        node.why = label_of(view.taxonomy.shown_name(tag.facet))
    return Facet(STRONGEST, "Strongest ties", [node for node in nodes if node.strength and node.strength > 0])
