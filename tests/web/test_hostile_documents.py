"""What a document holds or is called stays text."""

import csv
import io
import json
import os
from html import escape
from urllib.parse import unquote

import pytest

from tests.support import Site
from tests.web.visiting import Client, follow

MARKUP = "\"'><img src=x onerror=alert(1) class=injected>{{7*7}}"
FILES = {
    "plan #2.txt": "A plan, numbered.",
    "50%+.txt": "Half a plan.",
    "what?&a=b;c.txt": "A plan in question.",
    'line\nbreak "quoted".txt': "A plan in two lines.",
    os.fsdecode(b"caf\xe9.txt"): "A plan from an old server.",
    "plan #2.pdf": b"%PDF-1.4 cut short",
    "active.html": f"<title>{escape(MARKUP)}</title><script>alert(1)</script><p>plan {escape(MARKUP)}</p>",
    f"{MARKUP}/{MARKUP}.txt": f"plan {MARKUP}\n\n{MARKUP}\t{MARKUP}",
}
FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "＝1+1", "a;=1+1"]
IDS = ["a/b", "../up", "a//b", "/a", "a/", "a?b#c", "a b%20", "é\n", MARKUP]


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("hostile"))
    site.write(FILES)
    records = [{"id": one, "title": MARKUP, "text": f"plan {MARKUP}", "author": MARKUP, MARKUP: MARKUP} for one in IDS]
    records += [{"id": one, "title": one, "author": one, "text": "formula"} for one in FORMULAS]
    site.index({})
    site.index_records(records)
    return Client(site)


def test_no_page_gains_an_element(hostile):
    hostile.edit("pin", MARKUP, MARKUP)
    hostile.edit("synonym", MARKUP, "scheme")
    searched = hostile.html("/search", q="plan", limit=100)
    keys = [node["key"] for facet in hostile.json("/api/search")["facets"] for node in facet["nodes"]]
    everywhere = dict.fromkeys(["q", "filter", "exclude", "organise", "open", "find", "why", "why_in", "x"], MARKUP)
    pages = [
        searched,
        *(hostile.html(link.attributes["href"].partition("#")[0]) for link in searched.css(".hits h2 a")),
        *(hostile.html(path) for path in ("/", "/browse", "/curate", "/curate/answers", "/search?order=strength")),
        *(hostile.html(path, **everywhere, find_in="terms") for path in ("/search", "/browse")),
        *(hostile.html("/search", filter=key) for key in keys),
        *(hostile.html("/term", key=key) for key in keys),
    ]
    assert MARKUP in searched.css_first(".hits").text()
    assert MARKUP in searched.css_first(".facets").text()
    for page in pages:
        assert not page.css(".injected, [onerror], main img, main script, [style]")


def test_each_link_opens_its_own_document_and_file_in_a_browser(hostile, open_page):
    with hostile.site.serving() as url:
        page = open_page(base_url=url)
        page.goto("/search?q=plan&limit=100")
        addresses = page.locator(".hits h2 a").evaluate_all("links => links.map(link => link.href)")
        shown = [
            json.loads(page.request.get(one.replace("/document/", "/api/document/", 1)).text()) for one in addresses
        ]
        assert [one["id"] for one in shown] == hostile.ids("plan")
        assert len(shown) == len(FILES) + len(IDS)

        page.goto("/search?q=name:active")
        follow(page.locator(".hits h2 a"))
        assert page.locator("h1").inner_text() == MARKUP
        with page.expect_download():
            page.get_by_role("link", name="Download the original").click()


def test_originals_come_whole_and_cannot_run(hostile):
    answers = [
        hostile.get(f"/original/{hit['id']}") for hit in hostile.json("/api/search", limit=100)["hits"] if hit["name"]
    ]
    assert {one.data for one in answers} == {one if isinstance(one, bytes) else one.encode() for one in FILES.values()}
    for answer in answers:
        assert answer.mimetype == "application/octet-stream"
        assert answer.headers["Content-Disposition"].startswith("attachment")
        assert answer.headers["Content-Security-Policy"].startswith("sandbox")
        assert answer.headers["X-Content-Type-Options"] == "nosniff"
    assert any("plan #2.pdf" in unquote(one.headers["Content-Disposition"]) for one in answers)


def test_a_record_does_not_give_away_the_file_of_all_records(hostile):
    assert hostile.get("/original/a/b").status_code == 404


@pytest.mark.parametrize("replace", [lambda path: None, lambda path: path.symlink_to("../secret"), os.mkfifo])
def test_an_original_that_is_gone_or_replaced_is_not_served(site, replace):
    site.index({"note.txt": "A note."})
    (site.root / "secret").write_text("A secret.")
    (site.drive / "note.txt").unlink()
    replace(site.drive / "note.txt")
    client = Client(site)
    assert client.get(f"/original/{client.id_of('note.txt')}").status_code == 404


def test_no_cell_of_an_export_is_a_formula(hostile):
    sheet = hostile.get("/api/search.csv", q="formula").data.decode("utf-8-sig")
    assert {line["title"].replace("'", "") for line in csv.DictReader(io.StringIO(sheet))} == set(FORMULAS)
    for separator in ",;":
        cells = [cell for line in csv.reader(io.StringIO(sheet), delimiter=separator) for cell in line]
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))]


@pytest.mark.parametrize("path", ["/", "/missing", "/api/search", "/static/app.js"])
def test_every_answer_has_a_strict_content_policy(hostile, path):
    policy = hostile.get(path).headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
