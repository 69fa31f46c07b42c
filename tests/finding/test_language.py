import random

import pytest

from tests.content import made
from tests.finding.conftest import names
from tests.support import Site, facet_of, nodes_of

RECORDS = [
    {"id": "reflux", "title": "K21.9 - reflux", "text": "Seen at 10:30, see https://example.org/a?b=1 for more."},
    {"id": "street", "title": "Straße", "text": "Søren moved to Łódź.", "date": "2024-03-01", "amount": 100},
    {"id": "kyoto", "title": "旅行", "text": "私は東京都に住んでいます", "date": "2024-02-29", "amount": 250.5},
    {"id": "budget", "title": "Budgets", "text": "A 24-hour reservoir watch.", "date": "2023-12-31", "amount": 900},
    {"id": "part", "title": "Part", "text": "XR-K4410B fits the budget", "owner": "Ana Ruiz"},
    {"id": "number", "title": "Number", "text": "14410 is a leave of absence request"},
    {
        "id": "french",
        "title": "Les chevaux",
        "text": "Les chevaux de la ferme mangeaient tranquillement dans le grand pré pendant que nous les regardions.",
    },
]


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("records"))
    site.index_records(RECORDS)
    return site


@pytest.mark.parametrize("mode", ["keyword", "default"])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("K21.9 - reflux", "reflux"),
        ("reflux -", "reflux"),
        ("10:30", "reflux"),
        ("https://example.org/a?b=1", "reflux"),
        ('"reflux', "reflux"),
        ("(reflux", "reflux"),
        ("strasse soren lodz", "street"),
        ("STRAßE Łódź", "street"),
        ("京都", "kyoto"),
        ("title:budg*", "budget"),
        ("24-hour", "budget"),
        ("24 hour", "budget"),
        ("K4410", "part"),
        ("resevoir~", "budget"),
        ("cheval manger", "french"),
        ("budget -reservoir", "part"),
        ("budget NOT reservoir", "part"),
        ("(reflux OR budget) fits", "part"),
        ('"leave request"~3', "number"),
        ('"leave request"', ""),
        ("owner:ruiz", "part"),
        ("date:2024-02", "kyoto"),
        ("date:[2023-12 TO 2024-02]", "budget kyoto"),
        ("amount:[100 TO 500]", "kyoto street"),
        ("amount:>250.5", "budget"),
        ("amount:200..300", "kyoto"),
    ],
)
def test_what_a_query_matches(records, mode, query, expected):
    assert records.found(query, mode=mode) == expected.split()


def test_highlights_follow_the_analysis(records):
    [hit] = records.search("lodz moving").hits
    assert [hit.snippet[start:end] for start, end in hit.highlights] == ["moved", "Łódź"]


def test_a_filter_on_a_month_leaves_out_the_first_of_the_next(records):
    months = (node.key for node in nodes_of(facet_of(records.search(opened=("date:2024",)), "date").nodes))
    assert records.found(filters=(next(key for key in months if key.endswith("2024-02")),)) == ["kyoto"]


def test_a_file_is_found_by_the_words_of_its_name(site):
    plan = made.pdf([(10, 50, "Stairs and doors.")], info="/Title(Corporate template)")
    site.index({"fire-exits.pdf": plan, "annual_report_2024.docx": made.docx(made.word_paragraph("Revenue rose."))})
    assert names(site.search("fire exits")) == ["fire-exits.pdf"]
    assert names(site.search("annual report 2024")) == ["annual_report_2024.docx"]


def test_sorting(records):
    assert names(records.search("amount:>0", sort="date")) == ["street", "kyoto", "budget"]
    assert names(records.search("budget", sort="title")) == ["budget", "part"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"q": "a " * 5001}, "10,000 characters"),
        ({"q": "(" * 21 + "a" + ")" * 21}, "20 levels"),
        ({"q": "a* " * 21}, "20 prefixes"),
        ({"q": "a", "offset": 10**12}, "Paging"),
        ({"q": "date:[soon TO later]"}, "2024-03"),
    ],
)
def test_past_a_limit_comes_a_400_that_names_it(api, arguments, cause):
    answer = api(**arguments)
    assert answer.status_code == 400
    assert cause in answer.json["error"]


PIECES = [
    *"()[]{}\"':*~-+^\\/.,<>=?|&%“”  \t\n\0",
    *"AND OR NOT TO title: name: path: date: type: category: text: ~2 ~9 .. ORG PERSON [leave: [TSP:".split(),  # noqa: SIM905
    *"leave valve the of I'm n't reimbursment TSP K4410 2024 2024-13 0000 1e999 京都 İ ß ǆ ½ ² ﷺ 😀 é".split(),  # noqa: SIM905
    *("\u0301", "\u200d", "\xad", "\ufeff", "x" * 300, "9" * 300),
]


def any_string(chance):
    if chance.random() < 0.15:
        points = (chance.randrange(chance.choice([0x80, 0x3000, 0xD800])) for _ in range(chance.randint(1, 40)))
        return "".join(map(chr, points))
    pieces = chance.choices(PIECES, k=chance.randint(1, 12))
    text = "".join(piece + chance.choice(["", " "]) for piece in pieces)
    return text * chance.choice([1] * 12 + [20, 300])


@pytest.mark.parametrize("seed", range(3))
def test_any_string_gives_results_or_a_400(api, seed):
    chance, statuses = random.Random(seed), []
    for _ in range(150):
        query = any_string(chance)
        answer = api(q=query, mode=chance.choice(["default", "default", "keyword"]))
        assert answer.status_code in (200, 400), query
        assert ("hits" if answer.status_code == 200 else "error") in answer.json
        assert api("/api/suggest", q=query).status_code == 200, query
        statuses.append(answer.status_code)
    assert statuses.count(200) > 120


def test_a_lone_surrogate_is_text(office):
    assert "leave.md" in names(office.search("annual leave \ud800"))


def test_a_typed_query_tells_a_person_from_a_place(built_demo):
    person, place, anyone = (set(built_demo.found(f"[Jordan{kind}]")) for kind in (": PERSON", ": country", ""))
    assert person | place < anyone
    assert person - place and place - person


def test_a_context_query_adds_linked_documents_that_have_neither_phrase(built_demo):
    hits = built_demo.search("[chlorine: safety]", limit=100).hits
    assert sorted(hit.name for hit in hits if not hit.related) == built_demo.found("chlorine safety")
    assert not hits[0].related
    related = [hit for hit in hits if hit.related]
    assert {hit.name for hit in related} - set(built_demo.found("chlorine OR safety"))
    assert all(hit.linked_by for hit in related)


def test_an_elided_french_article_is_no_part_of_the_word(site):
    site.index({"a.txt": "un approvisionnement", "b.txt": "l'approvisionnement"})
    assert site.found("l’approvisionnement") == ["a.txt", "b.txt"]
    assert site.found('"l\'approvisionnement"') == ["b.txt"]
