"""The pages of a document and of a term."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from searchapp.retrieval.quotes import opening_words, sentence_around, start_of
from searchapp.web.prose import PART
from tests.support import Site
from tests.web.visiting import Client, follow, number, total


def test_a_document_opens_at_its_hit_and_steps_through_the_matches(open_page):
    page = open_page(viewport={"width": 900, "height": 400})
    page.goto("/search?q=water&mode=keyword&limit=50")
    follow(page.locator(".hits h2 a[href$='#hit']").first)
    assert page.evaluate("scrollY") > 0
    expect(page.locator("#hit ~ mark, #hit ~ a mark").first).to_be_in_viewport()
    page.get_by_label("Next match").click()
    expect(page.locator("mark.current")).to_be_in_viewport()


def test_a_document_offers_its_original_its_path_its_terms_and_similar_documents(open_page, client):
    page = open_page(permissions=["clipboard-read"])
    page.goto("/document/" + client.id_of("Parental leave policy v2.docx"))
    page.get_by_role("button", name="Copy path").click()
    path = Path(page.evaluate("navigator.clipboard.readText()"))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the original").click()
    assert download.value.suggested_filename == path.name
    assert download.value.path().read_bytes() == path.read_bytes()

    expect(page.locator(".notice")).to_contain_text("There is a newer version")
    expect(page.locator("section", has_text="Similar documents")).to_contain_text("leave")
    category = page.locator(".labels li:has(small)").first
    assert 0 < float(category.locator(".score").inner_text()) <= 1
    expect(category).to_contain_text("For the words")
    assert page.locator(".prose a.name").count()
    expect(page.locator("article header")).to_contain_text("All documents in Policies")
    follow(page.locator(".prose a.term", has_text="parental leave").first)
    expect(page.locator("h1")).to_contain_text("parental leave", ignore_case=True)


def test_a_term_has_a_map_to_click_evidence_a_timeline_and_documents(page):
    page.goto("/term?key=gate+valves")
    expect(page.locator(".statements blockquote").first).to_contain_text("gate valve", ignore_case=True)
    assert page.locator(".fan.left a").count()
    assert page.locator(".fan.right a").count()
    follow(page.locator(".broader").get_by_role("link", name="isolation valve"))
    expect(page.locator(".narrower")).to_contain_text("gate valve")
    assert page.locator(".hits > li").count()

    for link in page.locator(".histogram a").first, page.locator(".heading .button"):
        promised = number(link.text_content().rpartition(":")[2])
        follow(link)
        assert total(page) == promised
        page.go_back()


def test_a_term_stands_between_the_shorter_and_the_longer_terms_that_end_alike(client):
    def relatives(key, way):
        return [link["key"] for link in client.json("/api/term", key=key)[way]]

    assert "element:leave" in relatives("term:parental-leave", "broader")
    assert "term:parental-leave" in relatives("element:leave", "narrower")
    assert "term:parental-leave-policy" not in relatives("term:parental-leave", "narrower")
    assert "term:annual-leave" in relatives("term:unused-annual-leave", "broader")
    assert "element:interest" not in relatives("term:conflict-of-interest", "broader")


def test_a_name_shows_its_spellings_and_votes(client):
    page = client.html("/term", key="Ana Ruiz")
    assert "Ruiz" in page.css_first(".lead").text()
    assert page.css_first(".labels strong").text() == "Person"
    vote = client.json("/api/term", key="Ana Ruiz")["votes"][0]
    assert vote["spelling"] in vote["evidence"]["sentence"]


def test_every_tag_of_a_document_has_a_page(client):
    tags = client.json("/api/document/" + client.id_of("incident-report.md"))["tags"]
    for tag in {tag["facet"]: tag for tag in tags}.values():
        assert client.html("/term", key=tag["key"]).css_first("h1").text().strip() == tag["label"]


@pytest.mark.parametrize("gap", ["\n\n", " ", ""])
def test_a_long_document_comes_in_parts_that_lose_nothing_and_opens_at_the_one_with_the_hit(site, gap):
    text = gap.join(f"w{place}." for place in range(25_000)) + " A zebra."
    site.index({"book.txt": text})
    client = Client(site)
    page = client.html(client.html("/search", q="zebra").css_first(".hits a").attributes["href"].partition("#")[0])
    assert page.css_first("#hit ~ mark").text() == "zebra"
    parts = [page.css_first(".prose").text()]
    while previous := page.css_first("[rel=prev]"):
        page = client.html(previous.attributes["href"])
        parts.insert(0, page.css_first(".prose").text())
    assert len(parts) > 2
    assert max(map(len, parts)) < 1.2 * PART
    assert "".join("".join(parts).split()) == "".join(text.split())


def test_typewritten_lines_flow_but_columns_and_short_lines_stay(site):
    sentence = ["The agency said that it had allowed the indirect takeover of", "Winston Canada by a publisher."]
    kept = ["Soft red winter wheat in store     1639      1635        54", "Regards", "Ana"]
    site.index_records([{"id": "wire", "title": "Wire", "text": "\n".join(sentence + kept)}])
    page = Client(site).html("/document/wire", q="winston")
    assert page.css_first(".prose p").text().splitlines() == [" ".join(sentence), *kept]
    assert page.css_first(".prose mark").text() == "Winston"


@pytest.mark.parametrize(
    ("shown", "place"),
    [
        (r"\\files\shared", r"\\files\shared\HR\plan #2.txt"),
        ("S:", r"S:\HR\plan #2.txt"),
        ("/Volumes/shared/", "/Volumes/shared/HR/plan #2.txt"),
        ("https://intranet.example/files/", "https://intranet.example/files/HR/plan%20%232.txt"),
    ],
)
def test_the_path_is_shown_as_colleagues_know_it(tmp_path, shown, place):
    drive = tmp_path.resolve() / "drive"
    site = Site(tmp_path, f"meaning = false\nworkers = 1\n[shown_paths]\n'{drive}' = '{shown}'\n'{drive}/H' = 'X:'\n")
    site.index({"HR/plan #2.txt": "A plan."})
    client = Client(site)
    [document] = client.ids()
    assert client.html(f"/document/{document}").css_first("#place").text() == place
    assert client.json(f"/api/around/{document}")["place"] == place
    assert place in client.get("/api/search.csv").text


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("It rained. We met Ana in\nthe U.S. office. Then we left.", "We met Ana in the U.S. office."),
        ("Ana", "Ana"),
        ("wordy " * 50 + "Ana" + " wordy" * 50, "… " + "wordy " * 26 + "Ana" + " wordy" * 26 + " …"),
    ],
)
def test_evidence_is_a_sentence_or_whole_words_and_is_found_again(text, quoted):
    start = text.index("Ana")
    assert sentence_around(text, start, start + 3) == quoted
    assert " ".join(text[start_of(quoted, text) :].split()).startswith(opening_words(quoted))
