"""The whole product answers alike on both engines."""

import shutil

import pytest

from benchmarks.cluster import counts
from searchapp.indexing.reindex import reindex
from searchapp.records import OWNER, Reader
from tests.engines.sites import site_on
from tests.support import facet_of

QUERIES = [
    "",
    "water",
    "water quality",
    '"parental leave"',
    '"water main"~3',
    "flood OR turbine",
    "water NOT chlorine",
    "NOT water",
    "(dam OR reservoir) AND safety",
    "chlor*",
    "turbnie~",
    "title:policy",
    "name:minutes",
    "path:finance",
    "type:pdf water",
    "date:[2023 TO 2024] pump",
    "congé",
    "nothingatall",
]


@pytest.fixture(scope="module")
def both(built_demo, opensearch, tmp_path_factory):
    """The demo, and a copy of it moved to three shards in the way that the manual gives."""
    root = tmp_path_factory.mktemp("moved")
    shutil.copytree(built_demo.data, root / "data")
    moved = site_on(opensearch, root, opensearch_shards=3, meaning=True, workers=2)
    assert reindex(moved.settings, full=True) == []
    return built_demo, moved


@pytest.mark.parametrize("query", QUERIES)
def test_the_query_language_gives_the_same_documents_and_counts(both, query):
    embedded, remote = (site.search(query, mode="keyword", limit=1000) for site in both)
    assert bool(embedded.total) == (query != "nothingatall")
    assert sorted(hit.id for hit in remote.hits) == sorted(hit.id for hit in embedded.hits)
    shown = dict(counts(remote))
    for path, count in counts(embedded):
        if path not in shown:  # two builds may break a tie between labels differently
            shown[path] = both[1].search(query, mode="keyword", filters=(path.split(" > ")[-1],)).total
        assert shown[path] == count, path


def test_each_count_is_what_its_filter_leaves(both):
    remote = both[1]
    for name in "terms", "folder":
        for node in facet_of(remote.search("water"), name).nodes[:4]:
            assert remote.search("water", filters=(node.key,)).total == node.count


@pytest.mark.parametrize("query", ["time off after having a baby", "brown tap water", "turbine overhaul"])
def test_ranking_with_meaning_puts_the_same_documents_first(both, query):
    embedded, remote = ([hit.id for hit in site.search(query, limit=3).hits] for site in both)
    assert remote == embedded != []


def test_readers_find_and_count_only_what_they_may_read(engine_url, tmp_path):
    site = site_on(engine_url, tmp_path, opensearch_shards=3)
    records = [
        {"id": f"r{n}", "text": "pay " * (300 - n), "readers": ["group:hr" if n < 297 else "eve"]} for n in range(300)
    ]
    site.index_records(records)
    for reader, total in (OWNER, 300), (Reader("ana", frozenset({"hr"})), 297), (Reader("eve"), 3), (Reader("bo"), 0):
        results = site.search("pay", reader, mode="keyword")
        assert (results.total, len(results.hits)) == (total, min(total, 10))
        assert all(node.count <= total for facet in results.facets for node in facet.nodes)
    assert site.found("pay", reader=Reader("eve")) == ["r297", "r298", "r299"]


def test_an_open_library_follows_edits_and_deletions(engine_url, tmp_path):
    site = site_on(engine_url, tmp_path)
    site.index({"a.txt": "pump", "b.txt": "pump house", "c.txt": "valve"})
    assert site.found("pump") == ["a.txt", "b.txt"]
    (site.drive / "a.txt").unlink()
    site.index({"b.txt": "valve house"})
    site.index({"d.txt": "pump room"})
    assert (site.found("pump"), site.found("valve")) == (["d.txt"], ["b.txt", "c.txt"])
