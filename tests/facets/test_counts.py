"""Every count is the number of hits after the click."""

import random
from dataclasses import replace

import numpy as np
import pytest

from searchapp.retrieval.request import Request
from searchapp.retrieval.search import search
from tests.support import Site, nodes_of

QUERIES = ["", "safety", "ferry", "budget OR fuel", "insp*", "how do I claim expenses", "-minutes", "type:pdf", "the"]
ORGANISE = ["element", "element", "kind", "topic", "entity-type", "folder", "date", "categories"]


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    """More hits than a sample holds, and some identical copies."""
    site, chance = Site(tmp_path_factory.mktemp("crowd")), random.Random(0)

    def record(number):
        fields = {"port": chance.choice("abc"), "crew": [f"crew {chance.randrange(60)}" for _ in range(3)]}
        date = f"{chance.randrange(2019, 2024)}-{chance.randrange(1, 13):02}-01"
        return {"id": number, "text": " ".join(chance.sample(["safety", "ferry", "fuel"], 2)), "date": date, **fields}

    site.index({f"{folder}/{name}.txt": f"ferry {name}" for folder in ("x", "y", "y/z") for name in range(5)})
    site.index_records(map(record, range(1500)))
    return site


def walk(view, chance):
    """Clicks at random, and returns how many counts it checked."""
    request, checked = Request(chance.choice(QUERIES), mode=chance.choice(["default", "keyword"]), limit=0), 0
    for _ in range(4):
        request = replace(request, organise=chance.choice(ORGANISE), order=chance.choice(["", "name", "strength"]))
        results = search(view, request)
        choices = [(facet, node) for facet in results.facets for node in nodes_of(facet.nodes) if not node.excluded]
        if not choices:
            break
        for facet, node in chance.sample(choices, min(6, len(choices))):
            rivals = {one.key for one in results.filters if facet.single_valued and one.facet == facet.name}
            alone = replace(request, filters=(*(key for key in request.filters if key not in rivals), node.key))
            assert search(view, alone).total == node.count, (request, node.key)
            checked += 1
        way = chance.choice(["filters", "filters", "excludes", "opened"])
        request = replace(request, **{way: (*getattr(request, way), node.key)})
    return checked


@pytest.mark.parametrize("corpus", ["built_demo", "crowd"])
def test_counts_equal_the_hits_after_the_click(corpus, request):
    with request.getfixturevalue(corpus).view() as view:
        assert sum(walk(view, random.Random(seed)) for seed in range(25)) > 200


def test_the_total_is_the_number_of_hits_listed(crowd):
    results = crowd.search("ferry", filters=("folder:drive",), mode="keyword", limit=1000)
    assert results.total == len(results.hits) == 5


def test_values_of_a_single_valued_facet_add_up(crowd):
    a, b, both = (
        crowd.search(filters=tuple(f"field:port={port}" for port in ports)).total for ports in ("a", "b", "ab")
    )
    assert both == a + b > 0


def test_common_and_rare_tags_count_alike(crowd):
    with crowd.view() as view:
        table = view.taxonomy.table
        documents = np.random.default_rng(0).random(len(view.readable)) < 0.3
        tags = np.arange(len(table.facet), dtype=np.int32)
        assert table.count(tags, documents).tolist() == [(table.having([tag]) & documents).sum() for tag in tags]
