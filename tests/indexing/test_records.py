import gzip

import pytest

from searchapp.content.sources import Sources
from searchapp.retrieval.status import status
from tests.support import facet_of


def test_records_are_added_changed_and_removed(site):
    site.index_records([{"id": "1", "text": "apples"}, {"id": "2", "text": "pears"}, {"id": "3", "text": "plums"}])
    site.index_records([{"id": "1", "text": "apples"}, {"id": "2", "text": "figs"}, {"id": "4", "text": "figs"}])
    assert (site.found(), site.found("figs"), site.found("pears")) == (["1", "2", "4"], ["2", "4"], [])


def test_an_id_is_prefixed_only_where_sources_collide(site):
    site.index_records([{"id": "1", "text": "first"}], name="z.jsonl")
    site.index_records([{"id": "1", "text": "second"}, {"id": "2", "text": "second"}], name="a.jsonl")
    for full in (False, True):
        site.reindex(full=full)
        assert (site.found("first"), site.found("second")) == (["1"], ["2", "a.jsonl:1"])


def test_a_bad_line_is_named_and_loses_nothing(site):
    site.index_records([{"id": "1", "text": "apples"}, {"id": "2", "text": "pears"}])
    (site.root / "records.jsonl").write_text(
        '{"id": "1", "text": "apples"}\n{"id": "2", "te\n{"id": "3", "text": "figs"}\n'
    )
    for arguments in ([], [], ["--full"]):
        result = site.run("reindex", "--until", "text", *arguments)
        [error] = [line for line in result.stderr.splitlines() if line.startswith("Error")]
        assert result.returncode == 1
        assert "line 2" in error.lower()
        assert site.found() == ["1", "2", "3"]
    site.index_records([{"id": "1", "text": "apples"}])
    assert (site.found(), status(site.settings).problems) == (["1"], [])


def test_dates_and_repeating_values_become_facets(site):
    site.index_records(
        {
            "id": str(n),
            "text": "x",
            "Team": "ab"[n % 2],
            "serial": f"s{n}",
            "due": f"202{n % 3}-01-05",
            "readers": ["x"],
        }
        for n in range(30)
    )
    results = site.search()
    assert {"team", "due"} <= {facet.name for facet in results.facets}
    assert not {"serial", "readers"} & {facet.name for facet in results.facets}
    assert [(node.label, node.count) for node in facet_of(results, "due").nodes] == [(f"202{n}", 10) for n in range(3)]
    assert site.found("serial:s7") == ["7"]


@pytest.mark.parametrize("full", [False, True])
def test_an_emptied_record_file_loses_nothing_until_confirmed(site, full):
    site.index_records([{"id": "1", "text": "apples"}])
    (site.root / "records.jsonl").write_text("")
    result = site.run("reindex", "--until", "text", *["--full"] * full)
    assert (result.returncode, site.found()) == (1, ["1"])
    assert "--confirm-removal" in result.stderr
    assert site.reindex(full=full, confirm_removal=True) == []
    assert site.found() == []


def test_a_cut_off_gzip_file_loses_nothing(site):
    packed = gzip.compress(b"".join(b'{"id": "%d", "text": "%x"}\n' % (n, n**9) for n in range(400)))
    (site.root / "records.jsonl.gz").write_bytes(packed)
    Sources(site.settings).add([site.root / "records.jsonl.gz"])
    site.reindex()
    (site.root / "records.jsonl.gz").write_bytes(packed[: len(packed) // 2])
    assert site.reindex()
    assert site.search().total == 400


def test_a_files_keywords_and_description_are_searched_and_prose_is_no_facet(site):
    site.index({f"{n}.md": f"---\nsubtitle: All about pears\nkeywords: quince\n---\nApples {n}" for n in range(9)})
    assert site.search("pears quince").total == 9
    assert "subtitle" not in {facet.name for facet in site.search().facets}


def test_a_bare_word_finds_any_cell_of_a_table(site):
    table = site.root / "tickets.csv"
    table.write_text(
        "id,Ticket,Subject,Description,Customer,readers\na,T-1,Leak,Wet floor,Globex,ana\nb,T-2,Leak,Wet,Initech,ana\n"
    )
    Sources(site.settings).add([table], records=True)
    site.reindex()
    assert [site.found(query) for query in ("globex leak", "T-2", "ana")] == [["a"], ["b"], []]
