"""Categories in the index: described, ruled, trained and corrected."""

import subprocess
import sys

import pytest

from searchapp.indexing.labelling import relabel
from searchapp.indexing.teaching import train_from_clicks
from searchapp.storage.curation import Action, Curation
from searchapp.tagging.categories.review import explain, most_uncertain
from tests.categories.stories import THREE, answer, labels, members, records, refusal, story, train, unlabelled
from tests.support import facet_of

SCHEME = """
Hobbies:
  Baking: {description: "Flour, yeast and dough in the oven"}
  Sailing: {alternatives: [mast, keel, rudder, harbour, anchor, regatta, hull]}
Urgent: {rule: "deadline OR asap"}
"""


def use_scheme(site, text=SCHEME):
    (site.data / "taxonomies").mkdir(exist_ok=True)
    (site.data / "taxonomies" / "categories.yaml").write_text(text)


def index(site, rows):
    """Categories are given after the text stage, and need none of the tags that come between."""
    site.index_records(unlabelled(rows))
    return relabel(site.settings)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Send each invoice and expense claim before the budget closes.", ["Finance"]),
        ("Sick leave, parental leave and overtime are paid with your salary.", ["Human resources", "Pay and leave"]),
        ("Le fournisseur répond à l'appel d'offres et nous envoie son devis pour les achats.", ["Purchasing"]),
        ("The government will customise the trains, as the government said it would.", []),
        ("We had a lovely picnic by the lake, and the cost was low.", []),
    ],
)
def test_the_starter_scheme_needs_no_examples_and_abstains(site, text, expected):
    assert labels(site, [text]) == [expected]


def test_a_described_category_is_found_through_its_broader_one(site):
    use_scheme(site)
    index(site, records(*THREE, each=2))
    assert members(site, "sailing") == ["Sailing0", "Sailing1"]
    assert members(site, "hobbies") == ["Baking0", "Baking1", "Sailing0", "Sailing1"]
    [hobbies] = facet_of(site.search(), "categories").nodes
    assert (hobbies.label, hobbies.count) == ("Hobbies", 4)


def test_a_rule_holds_what_its_query_finds(site):
    use_scheme(site)
    index(site, [{"id": "a", "text": "Two deadlines"}, {"id": "b", "text": "Urgent, urgent"}])
    assert members(site, "urgent") == ["a"]


@pytest.mark.parametrize("rule", ["(((", "date:[never TO", "a* " * 3000, "NOT " * 500 + "x"], ids=lambda rule: rule[:9])
def test_a_bad_rule_does_not_stop_searches(site, rule):
    use_scheme(site, f"Odd: {{rule: '{rule}'}}")
    index(site, [{"id": "a", "text": "flour"}])
    assert site.found("flour") == ["a"]


def test_a_broken_scheme_is_reported_and_the_labels_stay(site):
    use_scheme(site)
    index(site, records("Sailing", each=1))
    use_scheme(site, "Sailing: [")
    [failure] = relabel(site.settings)
    assert "categories.yaml, line 1" in failure
    assert members(site, "sailing") == ["Sailing0"]


def test_training_replaces_the_starter_scheme_and_labels_later_documents(site):
    index(site, [{"id": "bill", "text": "The budget, an invoice and the taxes"}])
    assert members(site, "finance") == ["bill"]
    train(site, records(*THREE))
    index(site, records("Chess", each=2, start=50))
    assert members(site, "chess") == ["Chess50", "Chess51"]
    assert [node.label for node in facet_of(site.search(), "categories").nodes] == ["Chess"]


def test_folders_become_a_hierarchy_of_categories(site):
    folders = {"Baking": "Home/Baking", "Gardens": "Home/Gardens", "Chess": "Club/Chess"}
    files = {f"{path}/{n}.txt": story(subject, seed=n) for subject, path in folders.items() for n in range(5)}
    site.index(files | {"loose.txt": story("Gardens", seed=99)})
    report = answer(site, "train", "--from-folders", "--depth", 2)
    assert report["trained"] == ["Club > Chess", "Home > Baking", "Home > Gardens"]
    assert "loose.txt" in members(site, "home-gardens")
    assert len(members(site, "home")) == 11


def test_folders_need_an_index(site):
    assert "searchapp index" in refusal(site, "train", "--from-folders")


def test_a_table_can_name_indexed_files_and_they_keep_its_labels(site):
    files = {f"{subject}/{n}.txt": story(subject, seed=n) for subject in THREE for n in range(4)}
    site.index(files | {"odd.txt": story("Chess", seed=9)})
    rows = [f"{name.replace('/', chr(92))},{name.partition('/')[0]}" for name in files]
    (site.root / "labels.csv").write_text("\n".join(["path,labels", *rows, "odd.txt,Baking", "gone.txt,Chess"]))
    report = answer(site, "train", site.root / "labels.csv")
    assert report["examples"] == 13
    assert "gone.txt" in report["notes"][0]
    assert "odd.txt" in members(site, "baking")


def test_examples_of_one_category_are_told_from_the_rest_of_the_index(site):
    site.index_records(unlabelled(records(*THREE, "Gardens", each=5, start=20)))
    train(site, records("Chess"))
    assert members(site, "chess") == [f"Chess{n}" for n in range(20, 25)]


def test_clicks_teach_one_category_and_can_be_undone(site):
    use_scheme(site, SCHEME + "Games: {description: Board games}\n")
    index(site, records(*THREE))
    sailing, curation = members(site, "sailing"), Curation(site.settings)
    assert members(site, "games") == []
    edits = [curation.add(Action.ACCEPT, "category:games", f"Chess{n}") for n in range(4)]
    edits.append(curation.add(Action.REJECT, "category:games", "Baking0"))
    assert train_from_clicks(site.settings).trained == ["Games"]
    assert members(site, "games") == [f"Chess{n}" for n in range(8)]
    assert members(site, "sailing") == sailing
    assert train_from_clicks(site.settings).trained == []
    for edit in edits:
        curation.undo(edit.id)
    train_from_clicks(site.settings)
    assert members(site, "games") == []


def test_the_most_uncertain_document_comes_first(site):
    train(site, records(*THREE))
    index(site, records("Chess", "Baking", ("Chess", "Baking"), each=1, start=50))
    with site.view() as view:
        [(number, _)] = most_uncertain(view.catalogue, "category:chess", view.readable, 1)
        assert number == view.document("Chess+Baking50").number


def test_training_clicks_and_the_scheme_survive_a_full_reindex(site):
    use_scheme(site)
    train(site, records(*THREE))
    index(site, records("Chess", "Baking", each=1, start=50))
    Curation(site.settings).add(Action.ACCEPT, "category:chess", "Baking50")
    site.reindex(until="tags", full=True)
    assert members(site, "chess") == ["Baking50", "Chess50"]
    assert members(site, "hobbies") == ["Baking50"]


def test_the_demo_labels_a_document_that_was_no_example(built_demo):
    [hit] = built_demo.search("title:lockout", mode="keyword").hits
    with built_demo.view() as view:
        best = explain(view.settings, view.catalogue, view.document(hit.id).number)[0]
        text = view.catalogue.content(view.document(hit.id)).text.lower()
    assert best.chosen
    assert not best.given
    assert best.words
    assert all(word.lower() in text for word in best.words)
    assert "Parental leave policy v2.docx" in members(built_demo, "staff")


@pytest.mark.parametrize("command", [["reindex"], ["search", "water"], ["--help"]], ids=" ".join)
def test_quick_commands_load_neither_scikit_learn_nor_spacy(demo, command):
    arguments = [sys.executable, "-X", "importtime", *demo.command(*command)[1:]]
    imports = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in imports.splitlines()}
    assert "searchapp" in loaded
    assert not loaded & {"sklearn", "spacy"}
