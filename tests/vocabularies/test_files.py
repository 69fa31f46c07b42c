import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import Graph
from rdflib.compare import isomorphic

from searchapp.errors import SearchappError
from searchapp.tagging.vocabularies.files import as_graph, read_scheme
from searchapp.tagging.vocabularies.scheme import Label
from searchapp.tagging.vocabularies.trees import Branch, tree_as_skos

PREFIXES = "@prefix : <http://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
TURTLE = f"""{PREFIXES}
:v a skos:Concept; skos:prefLabel "Vehicles"; skos:narrower :c, :b; skos:editorialNote "Kept on export" .
:c a skos:Concept; skos:prefLabel "Café vans"@en; skos:altLabel "food truck"@en .
:b a skos:Concept; skos:prefLabel "Bicycles"@en; skos:broader :elsewhere .
:k a skos:Concept; skos:prefLabel "Coffee bikes"@en; skos:broader :b, :c .
"""
YAML = """
Vehicles:
  Café vans:
    alternatives: [food truck]
    narrower: [Coffee bikes]
  Bicycles: [Coffee bikes]
"""
CSV = """id,label,alternatives,broader
1,Vehicles,,
2,Café vans,food truck,Vehicles
3,Bicycles,,Vehicles
4,Coffee bikes,,2|3
"""
LEVELS = (
    "Level 1,Level 2,Level 3,Synonyms\nVehicles,,,\n,Café vans,,food truck\n,,Coffee bikes,\n,Bicycles,Coffee bikes,\n"
)
SAME = {
    "plain.ttl": TURTLE,
    "bom.ttl": TURTLE.replace("\n", "\r\n").encode("utf-8-sig"),
    "plain.rdf": Graph().parse(data=TURTLE).serialize(format="xml"),
    "plain.yaml": YAML,
    "wide.yml": YAML.replace("\n", "\r\n").encode("utf-16"),
    "plain.csv": CSV,
    "levels.csv": LEVELS,
    "excel.CSV": ("Our vehicles\r\n\r\n" + CSV.replace(",", ";").replace("\n", "\r\n") + ";;;\r\n").encode("cp1252"),
    "tabs.tsv": CSV.replace(",", "\t"),
    "typed.csv": CSV.replace("truck,Vehicles", "truck\0,Ｖehicles.").replace("2|3", "cafe\u0301 vans;3.0"),
}


def read(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_scheme(folder / name, "test").concepts


def outline(concepts):
    return {
        name: (one.label("en"), [label.text for label in one.alternative], one.parents)
        for name, one in concepts.items()
    }


@pytest.mark.parametrize("name", SAME)
def test_every_format_gives_the_same_concepts(tmp_path, name):
    assert outline(read(tmp_path, name, SAME[name])) == {
        "vehicles": ("Vehicles", [], []),
        "cafe-vans": ("Café vans", ["food truck"], ["vehicles"]),
        "bicycles": ("Bicycles", [], ["vehicles"]),
        "coffee-bikes": ("Coffee bikes", [], ["bicycles", "cafe-vans"]),
    }


def test_labels_without_a_language_and_concepts_without_a_preferred_label(tmp_path):
    turtle = (
        ':a a skos:Concept; skos:prefLabel "Plain" . :b a skos:Concept; skos:altLabel "Other" . :c7 a skos:Concept.'
    )
    concepts = read(tmp_path, "t.ttl", PREFIXES + turtle)
    assert [concept.label("fr") for concept in concepts.values()] == ["c7", "Other", "Plain"]


def test_skos_xl_labels(tmp_path):
    turtle = (
        '@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . :a a skos:Concept; xl:prefLabel [xl:literalForm "Tea"] .'
    )
    assert list(read(tmp_path, "t.ttl", PREFIXES + turtle)) == ["tea"]


@pytest.mark.parametrize(
    ("name", "content"), [("t.yaml", "- label: {en: Tea, fr: Thé}"), ("t.csv", "label@en,label@fr\nTea,Thé")]
)
def test_labels_in_several_languages(tmp_path, name, content):
    [tea] = read(tmp_path, name, content).values()
    assert tea.preferred == [Label("Tea", "en"), Label("Thé", "fr")]
    assert (tea.label("fr"), tea.label("de")) == ("Thé", "Tea")


def test_yaml_keeps_words_that_look_like_other_types(tmp_path):
    assert {one.label("en") for one in read(tmp_path, "t.yaml", "[NO, 1.10, On]").values()} == {"NO", "1.10", "On"}


@pytest.mark.parametrize(("id", "broader"), [("1.0", "1"), ("1", "1.0")])
def test_ids_that_a_spreadsheet_gave_a_decimal_point(tmp_path, id, broader):
    concepts = read(tmp_path, "t.csv", f"id,label,broader\n{id},Boats,\n2,Ships,{broader}")
    assert {name: concept.parents for name, concept in concepts.items()} == {"boats": [], "ships": ["boats"]}


def test_namesakes_stay_apart(tmp_path):
    turtle = ':planet a skos:Concept; skos:prefLabel "Mercury" . :metal a skos:Concept; skos:prefLabel "Mercury" .'
    assert list(read(tmp_path, "t.ttl", PREFIXES + turtle)) == ["mercury.metal", "mercury.planet"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cycle.yaml", "A:\n  B:\n    - A", r"line \d: a concept is broader than itself \(. > . > .\)"),
        ("cycle.csv", "label,broader\nTop,\nA,A", r"line 3: .*\(A > A\)"),
        ("cycle.ttl", TURTLE + ":v skos:broader :k .", r"<http://example.org/.>: .*Coffee bikes"),
        ("open.ttl", PREFIXES + '\n:a skos:prefLabel "x" :b', "line 3: not valid Turtle"),
        ("latin.ttl", TURTLE.encode("cp1252"), "line 4: Turtle must be saved as UTF-8"),
        ("open.rdf", "<a>\n<b>", "line 2: not valid XML"),
        ("tab.yaml", "A:\n\t- B", "line 2: not valid YAML"),
        ("typo.yaml", "- label: A\n  parnet: B", 'line 2: "parnet" is no property'),
        ("alias.yaml", "A: &x [B]\nC: *x", "used again by an alias"),
        ("quote.csv", 'label,broader\n"A,B\n', "line 2: not valid CSV"),
        ("wide.csv", "label,broader\nA,B,C", "line 2: there are more cells"),
        ("bare.csv", "A,B\nC,D", 'no column is headed "label"'),
        ("twins.csv", "id,label,broader\n1,A,\n2,A,\n3,B,A", "line 4: several concepts"),
        ("deep.csv", "label,broader\n" + "".join(f"c{n + 1},c{n}\n" for n in range(101)), "100 levels"),
        ("empty.yaml", "", "holds no concepts"),
        ("notes.docx", "", "is no taxonomy"),
    ],
    ids=lambda value: str(value)[:10],
)
def test_a_broken_file_is_refused_with_its_place(tmp_path, name, content, message):
    with pytest.raises(SearchappError, match=f"{name}.*{message}"):
        read(tmp_path, name, content)


@pytest.mark.parametrize("syntax", ["turtle", "xml"])
@pytest.mark.parametrize("name", ["plain.ttl", "plain.yaml", "typed.csv"])
def test_export_and_import_change_nothing(tmp_path, name, syntax):
    concepts = read(tmp_path, name, SAME[name])
    exported = as_graph(tmp_path / name, "test").serialize(format=syntax)
    assert outline(read(tmp_path, "out.ttl" if syntax == "turtle" else "out.rdf", exported)) == outline(concepts)
    if name.endswith(".ttl"):
        assert isomorphic(Graph().parse(data=exported, format=syntax), Graph().parse(data=TURTLE))


_labels = st.text("aAb é中\"'<&:#-.", min_size=1, max_size=4).map(lambda text: " ".join(f"x{text}".split()))
_branches = st.recursive(
    st.builds(Branch, _labels, st.just(()), st.just(())),
    lambda below: st.builds(Branch, _labels, st.just(()), st.lists(below, max_size=3)),
    max_leaves=8,
)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(_branches)
def test_any_kept_branch_survives_as_skos(tmp_path_factory, root):
    def links(branch, above):
        return [(above, branch.label), *(link for child in branch.children for link in links(child, branch.label))]

    concepts = read(tmp_path_factory.getbasetemp(), "kept.ttl", tree_as_skos("kept", [root]))
    found = [
        ("".join(concepts[parent].label("en") for parent in one.parents), one.label("en")) for one in concepts.values()
    ]
    assert sorted(found) == sorted(links(root, ""))
