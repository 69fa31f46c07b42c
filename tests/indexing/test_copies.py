import io
import os
import random
import zipfile

import pytest

from tests.support import facet_of

POLICY = random.Random(0).choices(
    [f"clause{letter}{other}" for letter in "abcdefghij" for other in "klmnopqrst"], k=200
)


def test_identical_copies_fold_into_one_result_with_its_locations(site):
    site.index({"a/x.txt": "walnuts", "a/y.txt": "walnuts", "b/z.txt": "walnuts", "b/other.txt": "walnuts, more"})
    results = site.search("walnuts")
    assert (results.total, sorted(len(hit.copies) for hit in results.hits)) == (2, [0, 2])
    assert [(node.label, node.count) for node in facet_of(results, "folder").nodes] == [("b", 2), ("a", 1)]
    [hit] = site.search("walnuts", filters=("folder:drive/a",)).hits
    assert "/a/" in hit.path


def test_records_and_empty_files_never_fold(site):
    site.index({"a.txt": "", "b.txt": ""})
    site.index_records([{"id": "1", "text": "same"}, {"id": "2", "text": "same"}])
    assert site.search().total == 4


def test_the_newest_near_copy_shows_first_and_the_others_last(site):
    for year, ending in (2021, "leave leave leave"), (2023, "leave granted"), (2022, "leave leave"):
        site.write({f"policy-{year}.txt": " ".join([*POLICY, ending])})
        os.utime(site.drive / f"policy-{year}.txt", (0, (year - 1969.5) * 365.25 * 86400))
    site.index({"memo.txt": "leave " + "other words " * 300})
    hits = site.search("leave", mode="keyword").hits
    assert [hit.name for hit in hits] == ["policy-2023.txt", "memo.txt", "policy-2021.txt", "policy-2022.txt"]
    assert [version.date.year for version in hits[0].versions] == [2022, 2021]
    assert [site.search("leave", mode="keyword", limit=1, offset=at).hits[0].id for at in range(4)] == [
        h.id for h in hits
    ]


@pytest.mark.parametrize(
    "query", ["Ruiz contract", "what does the contract of Ruiz say about pensions", "Ruiz OR contract"]
)
def test_a_newer_document_from_the_same_template_does_not_replace_the_one_asked_for(site, query):
    for year, name in enumerate(["Ruiz", "Okafor", "Jensen"], 40):
        site.write({f"{year}.txt": " ".join(["contract of", name, *POLICY])})
        os.utime(site.drive / f"{year}.txt", (0, year * 365.25 * 86400))
    site.index()
    assert site.search(query).hits[0].name == "40.txt"
    assert site.search("contract").hits[0].name == "42.txt"


def test_different_archives_inside_others_are_no_copies(site):
    def zipped(name, content):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            archive.writestr(name, content)
        return buffer.getvalue()

    site.index({f"{word}.zip": zipped("inner.zip", zipped("a.txt", word)) for word in ("girders", "wages")})
    assert site.search("type:zip").total == 4
