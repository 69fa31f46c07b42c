"""The generated hierarchy of terms, on a small corpus read by the real tagger."""

import random

import pytest

from tests.support import Site, facet_of, nodes_of

SUBJECTS = {
    "computers": ["video card", "sound card", "power supply", "device driver", "circuit board"],
    "library": ["library card", "reading room", "overdue book", "lending desk"],
    "farm": ["wheat harvest", "barley harvest", "grain elevator", "soil moisture"],
}
FRAMES = [
    "We talked about the {} on Monday.",
    "Someone asked whether the {} was ready.",
    "The {} is described in a note.",
    "Nobody had looked at the {} before.",
    "They wrote to us about one {} and waited.",
]


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    site, chance = Site(tmp_path_factory.mktemp("notes")), random.Random(0)
    files = {
        f"{subject}/{number}.txt": " ".join(chance.choice(FRAMES).format(term) for term in chance.sample(terms, 3))
        for subject, terms in SUBJECTS.items()
        for number in range(20)
    }
    files["kinds.txt"] = "They sell expansion boards such as video cards and sound cards. The expansion boards work."
    files["shop.txt"] = "We ordered two expansion boards. One expansion board was late."
    site.index(files, until="tags")
    return site


def groups(results):
    """The labels of the terms in each top branch."""
    return [{term.label for term in node.children or [node]} for node in facet_of(results, "terms").nodes]


@pytest.mark.parametrize("query", ["card", ""])
def test_false_siblings_stand_apart(notes, query):
    found = groups(notes.search(query))
    assert {"video card", "sound card"} in found
    assert {"library card"} in found


def test_terms_group_by_the_word_they_share(notes):
    [harvest] = [node for node in facet_of(notes.search(), "terms").nodes if node.label == "harvest"]
    assert {term.label for term in harvest.children} == {"wheat harvest", "barley harvest"}
    assert harvest.count == notes.search("harvest", mode="keyword").total


def test_compounds_with_the_query_come_first_and_the_query_is_no_label(notes):
    assert groups(notes.search("harvest"))[0] == {"wheat harvest", "barley harvest"}
    assert "video card" not in set().union(*groups(notes.search("video cards")))


def test_topics_hold_terms_that_keep_company(notes):
    topics = [topic for topic in groups(notes.search(organise="topic")) if len(topic) > 1]
    assert len(topics) >= len(SUBJECTS)
    assert all(any(topic <= set(terms) for terms in SUBJECTS.values()) for topic in topics)


def test_kinds_come_with_their_evidence(notes):
    [kind] = facet_of(notes.search("card", organise="kind"), "terms").nodes
    assert kind.label.startswith("Kinds of expansion board")
    assert {term.label for term in kind.children} == {"video card", "sound card"}
    assert all("such as" in term.evidence.sentence for term in kind.children)


def test_terms_regroup_by_folder(notes):
    by_folder = {node.label: node for node in facet_of(notes.search(organise="folder"), "terms").nodes}
    for subject, terms in SUBJECTS.items():
        assert by_folder[subject].count == 20
        assert set() < {term.label for term in by_folder[subject].children} <= set(terms)


def test_the_strongest_ties_span_facets(notes):
    strongest = facet_of(notes.search("library", mode="keyword", order="strength"), "strongest").nodes
    strengths = [node.strength for node in strongest]
    assert strengths == sorted(strengths, reverse=True)
    assert {"library", "library card"} <= {node.label for node in strongest[:3]}


def test_finding_within_a_facet(notes):
    found = facet_of(notes.search(find_in="terms", find="gra ele"), "terms").nodes
    assert [node.label for node in found] == ["grain elevator"]


def test_an_excluded_term_stays_in_view(notes):
    [key] = [node.key for node in facet_of(notes.search(find_in="terms", find="library"), "terms").nodes]
    shown = nodes_of(facet_of(notes.search(excludes=(key,)), "terms").nodes)
    assert [(node.key, node.count) for node in shown if node.excluded] == [(key, 0)]


@pytest.mark.parametrize("query", ["", "safety", "the"])
def test_the_first_view_is_small(built_demo, query):
    nodes = list(nodes_of(facet_of(built_demo.search(query), "terms").nodes))
    assert 10 <= len(nodes) <= 60
    assert len({node.label for node in nodes}) == len(nodes)


def test_a_name_is_not_hidden_by_another_that_ends_in_it(site):
    names = ["Royal Bank of Canada"] * 6 + ["Bank of Canada"] * 4
    texts = [f"On day {day}, officials at the {name} said little." for day, name in enumerate(names)]
    site.index_records([{"text": text} for text in [*texts, "Canada is wide."]], until="tags")
    assert groups(site.search("canada"))[0] == set(names)
