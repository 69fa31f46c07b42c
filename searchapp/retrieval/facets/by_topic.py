"""Terms grouped by the company they keep: the contextual relation."""

import numpy as np
from numpy.typing import NDArray

from searchapp.retrieval.facets.nodes import Node
from searchapp.retrieval.facets.scope import Scope
from searchapp.retrieval.facets.subjects import Subjects

_MOST_MEMBERS = 12
_CHILDREN = 4
_FAR = 0.6  # the mean cosine distance at which two clusters stay apart


def by_topic(scope: Scope, subjects: Subjects, most: int) -> list[Node]:
    clusters = _clusters(subjects.alike)
    clusters.sort(key=lambda cluster: -sum(subjects.merit[row] for row in cluster[:_CHILDREN]))
    nodes: list[Node] = []
    for cluster in clusters[:most]:
        members = subjects.tags[subjects.distinct(cluster, _MOST_MEMBERS, {})]
        terms = scope.nodes(members)
        if len(terms) > 1:
            label = f"{terms[0].label}, {terms[1].label}"
            topic = scope.union(label, members.tolist(), terms, "These terms tend to stand in the same documents.")
            if topic.key not in scope.request.opened:
                topic.children, topic.more = terms[:_CHILDREN], len(terms) > _CHILDREN
            terms = [topic]
        nodes += terms
    return nodes


def _clusters(alike: NDArray[np.float32]) -> list[list[int]]:
    """Average linkage; each cluster's rows ascend, so its best term comes first."""
    if len(alike) < 2:
        return [[row] for row in range(len(alike))]
    from scipy.cluster.hierarchy import fcluster, linkage

    distances = np.maximum(1 - alike[np.triu_indices(len(alike), 1)], 0)
    labels = fcluster(linkage(distances, "average"), _FAR, "distance")
    return [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]
