import shutil
import subprocess
import sys

import pytest

from searchapp.records import Reader
from searchapp.retrieval.similar import similar
from searchapp.storage.curation import Action, Curation
from tests.finding.conftest import FILLER, OFFICE, names
from tests.support import Site, nodes_of


@pytest.fixture
def copy(office, tmp_path):
    shutil.copytree(office.data, tmp_path / "data")
    return Site(tmp_path, settings="workers = 1\n")


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("someone took my computer, who do I tell?", "laptops.md"),
        ("onboarding", "index.md"),
        ("I can't find my laptop", "laptops.md"),
        ("flood barrier", "near.md"),
        ("Our year", "annual_report_2024.md"),
        ("annual_report_2024.md", "annual_report_2024.md"),
        ("annual report 2024", "annual_report_2024.md"),
        ("Backups -weekly (draft)", "odd.md"),
        ("Billing rules", "billing.md"),
        ("K4410", "valve.md"),
    ],
)
def test_the_best_document_comes_first(office, query, first):
    results = office.search(query)
    assert names(results)[0] == first
    assert not results.weak


def test_a_stray_word_does_not_outrank_meaning(office):
    assert names(office.search("I am having a baby, how long can I stay home")) == ["parents.md"]


def test_a_retired_page_sinks_despite_its_title(office):
    assert [hit.name for hit in office.search("onboarding").hits if not hit.related][-1] == "old.md"


def test_a_long_document_is_found_by_the_meaning_of_its_end(office):
    [hit, *_] = office.search("insect bite first aid").hits
    assert (hit.name, hit.related, hit.heading) == ("manual.md", True, "Stings")
    assert "wasp" in hit.snippet


@pytest.mark.parametrize("query", ["leave", "annual leave", "travel reimbursement", "computer"])
def test_exactly_the_hits_without_the_words_are_marked_related(office, query):
    results = office.search(query, limit=100)
    assert sorted(hit.name for hit in results.hits if not hit.related) == office.found(query)
    assert results.total == len(results.hits) > 0


@pytest.mark.parametrize(
    "query", ['"annual leave"', "annual AND leave", "travel -credit", "title:leave", "reimb*", "leave OR valve"]
)
def test_phrases_and_operators_stay_strict(office, query):
    assert sorted(names(office.search(query, limit=100))) == office.found(query) != []


def test_a_question_keeps_its_conditions(office):
    question = "how do I get my money back for travel"
    assert {"expenses.md", "cards.md"} <= set(names(office.search(question)))
    assert "cards.md" not in names(office.search(question + " -credit"))
    assert names(office.search(question + ' "credit card"')) == ["cards.md"]


def test_a_code_is_required_in_a_short_query_and_never_corrected(office):
    assert names(office.search("K4410 valve seals")) == ["valve.md"]
    missing = office.search("K4412 valve")
    assert (missing.total, missing.correction) == (0, "")
    assert "other.md" in names(office.search("where to order seals for a K4412 valve"))


@pytest.mark.parametrize("query", ["xqzvwk", "flurbnax grozzlewump", "asdkjh qwpoeiru zxmcnv lkjhgf", "?!"])
def test_nonsense_finds_nothing(office, query):
    assert office.search(query).total == 0


def test_a_question_without_an_answer_is_called_weak(office):
    assert office.search("how many days does a giraffe stay pregnant").weak


def test_a_misspelling_is_corrected_and_searched(office):
    results = office.search("reimbersement?")
    assert results.correction == "reimbursement?"
    assert set(names(results)[:2]) == {"expenses.md", "cards.md"}
    assert all(hit.related and hit.highlights for hit in results.hits[:2])
    strict = office.search("reimbersement -credit")
    assert (strict.total, strict.correction) == (0, "reimbursement -credit")


def test_an_acronym_is_not_taken_for_a_misspelling(office):
    assert office.search("vlave").correction == "valve"
    assert office.search("VLAVE").correction == ""


@pytest.mark.parametrize(
    ("query", "found", "link"),
    [("tsp", "matching.md", "Thrift Savings Plan"), ("thrift savings plan", "payslip.md", "TSP")],
)
def test_an_acronym_and_its_full_name_find_each_other(office, query, found, link):
    hit = next(hit for hit in office.search(query).hits if hit.name == found)
    assert (hit.related, hit.linked_by) == (True, [link])


def test_a_pinned_answer_leads_and_obeys_filters(copy):
    [valve] = copy.search("name:valve").hits
    Curation(copy.settings).add(Action.PIN, "annual leave", valve.id)
    results = copy.search("Leaves, annual", limit=100)
    assert [(hit.name, hit.pinned) for hit in results.hits[:2]] == [("valve.md", True), ("leave.md", False)]
    assert results.total == len(results.hits)
    assert "valve.md" not in names(copy.search("annual leave", mode="keyword"))
    folders = next(facet for facet in results.facets if facet.name == "folder")
    people = next(node.key for node in nodes_of(folders.nodes) if node.label == "people")
    assert "valve.md" not in names(copy.search("annual leave", filters=(people,)))


def test_a_synonym_works_both_ways_but_not_in_quotes(copy):
    Curation(copy.settings).add(Action.SYNONYM, "blue form", "payslip")
    Curation(copy.settings).add(Action.SYNONYM, "laptop", "portable")
    for query, found in ("blue forms tax", "payslip.md"), ("portable", "laptops.md"), ("portable OR zzz", "laptops.md"):
        [hit, *_] = copy.search(query).hits
        assert (hit.name, hit.related) == (found, False)
    assert copy.search('"blue form"').total == 0


@pytest.mark.parametrize("query", ["leave", "what do I do about money for travel"])
def test_every_count_is_what_a_click_gives(office, query):
    nodes = [node for facet in office.search(query).facets for node in nodes_of(facet.nodes)]
    assert nodes
    for node in nodes[:25]:
        assert office.search(query, filters=(node.key,)).total == node.count


def test_pages_join_up_past_the_fused_candidates(site):
    site.index_records([{"id": f"r{n}", "title": "Log", "text": "pump " + "idle " * n} for n in range(260)])
    whole = site.search("pump", limit=1000)
    paged = [name for offset in range(0, 260, 70) for name in names(site.search("pump", offset=offset, limit=70))]
    assert paged == names(whole)
    assert len(set(paged)) == whole.total == 260
    scores = [hit.score for hit in whole.hits]
    assert scores == sorted(scores, reverse=True)


def test_questions_are_answered_before_there_are_vectors(site):
    site.index(OFFICE)
    assert names(site.search("who should hear about my stolen laptop charger?"))[0] == "laptops.md"
    assert names(site.search("onboarding"))[0] == "index.md"
    assert not site.search("who should hear about my stolen laptop?").weak


def test_vectors_are_not_used_once_turned_off(copy):
    assert copy.search("computer").total
    assert not Site(copy.root).search("computer").total


def test_a_chinese_question_needs_no_exact_run(site):
    site.index({"a.txt": "员工每年有二十天年假。请提前申请。", "b.txt": "仓库的阀门每周检查一次。"})
    assert names(site.search("请问我每年可以休多少天年假呢"))[0] == "a.txt"


def test_each_document_is_ranked_by_the_stems_of_its_own_language(site):
    french = "Les chevaux de la ferme mangeaient tranquillement dans le grand pré pendant que nous les regardions."
    site.index({"pré.txt": french, "glass.txt": f"A cheval glass. {FILLER}", "other.txt": "Nothing here."})
    assert names(site.search("cheval")) == ["pré.txt", "glass.txt"]
    assert names(site.search("où va manger le cheval"))[0] == "pré.txt"


def test_hidden_documents_lend_no_words(site):
    records = [
        {"id": "open", "title": "Canteen", "text": "The PNB menu changes.", "readers": ["ann", "bob"]},
        {"id": "also", "title": "Wall", "text": "Project Night Bird is a mural.", "readers": ["ann", "bob"]},
        {"id": "shut", "title": "Takeover", "text": "Project Night Bird (PNB) buys Zentravia.", "readers": ["bob"]},
    ]
    site.index_records(records)
    Curation(site.settings).add(Action.PIN, "canteen", "shut")
    ann, bob = Reader("ann"), Reader("bob")
    assert site.search("zentravai", bob).correction == "zentravia"
    assert site.search("zentravai", ann).correction == ""
    assert "also" in names(site.search("PNB", bob))
    assert names(site.search("PNB", ann)) == names(site.search("canteen", ann)) == ["open"]
    assert site.search("Takeover", ann).total == 0


@pytest.mark.parametrize("meaning", [True, False])
def test_similar_documents_share_a_subject(copy, meaning):
    site = copy if meaning else Site(copy.root)
    [hit] = site.search("name:expenses").hits
    with site.view() as view:
        assert similar(view, hit.id)[0].title == "Cards"


def test_searching_imports_neither_spacy_nor_scikit_learn(office):
    command = office.command("search", "who pays for my [travel: money] reimbursment")
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *command[1:]], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"spacy", "sklearn"}
