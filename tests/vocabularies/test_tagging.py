import pytest

from searchapp.indexing.labelling import relabel
from searchapp.records import Text
from searchapp.tagging.vocabularies.matching import Matcher
from searchapp.tagging.vocabularies.trees import Branch, save_tree
from searchapp.tagging.vocabularies.yaml_files import read_yaml
from tests.categories.stories import answer, invoke, refusal
from tests.support import facet_of

SKY = """
language: en
concepts:
  - label: Objects
    narrower:
      - label: {en: Black holes, fr: Trous noirs}
      - {label: Galaxy, alternatives: [island universe]}
  - Holes
  - Universe
  - Tidal locking (orbits)
  - WHO
  - label: {en: Bread, fr: Pain}
"""
DOCUMENTS = [
    {"id": "one", "text": "A black hole was seen."},
    {"id": "both", "text": "Galaxies hold black holes, and more black holes."},
    {"id": "comet", "text": "A comet passed."},
]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Two GALAXIES and a black-hole", {"galaxy", "black-holes"}),
        ("en", "An island\nuniverse", {"galaxy"}),
        ("en", "It was black. Holes appeared.", {"holes"}),
        ("en", "The university feels the pain", set()),
        ("en", "Who saw tidal locking?", {"tidal-locking-orbits"}),
        ("en", "The WHO did", {"who"}),
        ("fr", "Un trou noir et du pain", {"black-holes", "bread"}),
    ],
)
def test_labels_are_found_as_people_write_them(language, text, expected):
    found = Matcher(read_yaml(SKY, "sky", "sky.yaml")).keys(Text(0, "", "", language, text))
    assert found == {f"concept:sky/{name}" for name in expected}


def add(site, text, *options):
    (site.root / "sky.yaml").write_text(text)
    return invoke(site, "taxonomies", "add", site.root / "sky.yaml", *options)


def holders(site, name):
    return site.found(filters=(f"concept:sky/{name}",))


@pytest.fixture
def sky(site):
    site.index_records(DOCUMENTS)
    assert add(site, SKY).exit_code == 0
    return site


def test_a_broader_concept_finds_the_narrower_and_counts_each_document_once(sky):
    assert holders(sky, "objects") == ["both", "one"]
    [objects] = facet_of(sky.search(opened=("concept:sky/objects",)), "sky").nodes
    assert (objects.label, objects.count) == ("Objects", 2)
    assert {node.label: node.count for node in objects.children} == {"Black holes": 2, "Galaxy": 1}


def test_a_concept_with_two_parents_is_found_under_both(sky):
    add(sky, "Ice: [Comet]\nOrbiters: [Comet]", "--replace")
    assert holders(sky, "ice") == holders(sky, "orbiters") == ["comet"]


def test_a_new_concept_leaves_the_others_their_meaning(sky):
    assert "already" in add(sky, SKY + "  - A comet\n").stderr
    add(sky, SKY + "  - A comet\n", "--replace")
    assert (holders(sky, "a-comet"), holders(sky, "galaxy")) == (["comet"], ["both"])
    assert [path.read_text() for path in (sky.data / "taxonomies" / "removed").iterdir()] == [SKY]


def test_changed_documents_are_tagged_again(sky):
    sky.index_records([{"id": "one", "text": "Only a galaxy after all."}, *DOCUMENTS[1:]])
    relabel(sky.settings)
    assert (holders(sky, "black-holes"), holders(sky, "galaxy")) == (["both"], ["both", "one"])


def test_removing_a_taxonomy_removes_its_facet(sky):
    assert invoke(sky, "taxonomies", "remove", "sky").exit_code == 0
    assert "sky" not in [facet.name for facet in sky.search().facets]
    assert "no taxonomy" in refusal(sky, "taxonomies", "remove", "sky")


def test_a_file_broken_by_hand_is_reported_and_its_tags_stay(sky):
    (sky.data / "taxonomies" / "sky.yaml").write_text("A: [A]")
    [failure] = relabel(sky.settings)
    assert "sky.yaml, line 1" in failure
    assert {row["name"]: row["problem"] for row in answer(sky, "taxonomies", "list")}["sky"] == failure
    assert holders(sky, "galaxy") == ["both"]


def test_a_broken_file_is_not_added(site):
    assert "line 1" in add(site, "A: [A]").stderr
    assert [row["name"] for row in answer(site, "taxonomies")] == ["categories"]


def test_an_export_can_be_added_again(sky):
    assert invoke(sky, "taxonomies", "export", "sky", sky.root / "copy.rdf").exit_code == 0
    assert invoke(sky, "taxonomies", "add", sky.root / "copy.rdf").exit_code == 0
    assert sky.found(filters=("concept:copy/objects",)) == ["both", "one"]
    assert '"Finance"@en' in invoke(sky, "taxonomies", "export", "categories").stdout


def test_a_kept_branch_survives_a_full_reindex(site):
    site.index_records(DOCUMENTS)
    save_tree(site.settings, "Sky", [Branch("holes", children=[Branch("black hole")])])
    site.reindex(until="tags", full=True)
    assert holders(site, "holes") == ["both", "one"]
