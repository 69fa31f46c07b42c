"""Terms grouped by what sentences say they are, or are part of: the syntagmatic relation."""

from collections import defaultdict

import numpy as np

from searchapp.retrieval.facets.nodes import Node
from searchapp.retrieval.facets.scope import Scope
from searchapp.retrieval.facets.subjects import Subjects
from searchapp.retrieval.relations import Stated, evidence, stated

_CONSIDERED = 3000
_MOST_MEMBERS = 20
_CHILDREN = 4
_WORDING = {"is-a": ("Kinds of {}", "is a kind of"), "part-of": ("Parts of {}", "is part of")}


def by_kind(scope: Scope, subjects: Subjects, most: int) -> list[Node]:
    view, sample = scope.view, scope.tally.sample
    merits = subjects.merit_of(sample.tags, sample.counts)
    best = np.argsort(-merits, kind="stable")[:_CONSIDERED]
    merit = dict(zip(sample.tags[best].tolist(), merits[best].tolist(), strict=True))

    kinds: dict[tuple[int, str], dict[int, Stated]] = defaultdict(dict)
    for one in stated(view, list(merit)):
        if one.relation in _WORDING and one.subject in merit:
            kinds[one.object, one.relation].setdefault(one.subject, one)
    ranked = sorted(kinds.items(), key=lambda kind: -sum(merit[tag] ** 0.5 for tag in kind[1]))

    nodes: dict[str, Node] = {}
    for (broader, relation), narrower in ranked[:most]:
        members = sorted(narrower, key=lambda tag: -merit[tag])[:_MOST_MEMBERS]
        children = scope.nodes(np.array(members, np.int32))
        heading, verb = _WORDING[relation]
        label = view.tags([broader])[0].label
        node = scope.union(heading.format(label), members, children, "Sentences in the documents say so.")
        if node.key not in scope.request.opened:
            node.children, node.more = children[:_CHILDREN], len(children) > _CHILDREN
        for tag, child in zip(members, node.children, strict=False):
            child.why, child.evidence = f"{child.label} {verb} {label}.", evidence(view, narrower[tag])
        nodes.setdefault(node.key, node)
    return list(nodes.values())
