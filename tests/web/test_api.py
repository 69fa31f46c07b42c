"""The JSON API: its description, its limits, and odd parameters."""

import random
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from searchapp.web.app import create_app
from tests.web.visiting import Client

ODD = [
    *("", " ", "0", "-1", "1.5", "9" * 30, "٣", "²", "\0", "\n", "%", "'", '"', "\\", "*", "…", "😀", "x" * 5000),
    *("|", "|&|", "||&||", "date:2025|&|", "date:2025|type:pdf", "term:", "category:", "element:water", "date:2025"),
    *("term:gate-valve", "entity:ana-ruiz", "category:money", "type:pdf", "terms", "date", "people", "strongest"),
    *("water", "-water", "[a: b]", "(", "date:[", "kind", "topic", "entity-type", "strength", "name", "keyword"),
]
OF_PAGES = ["why", "why_in", "why_repeat", "at", "quote", "offset", "key", "facet", "branch"]


@pytest.fixture(scope="module")
def description(client):
    return client.json("/api/openapi.json")


def test_every_route_is_described_and_documented(client, description):
    routes = {re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule) for rule in client.app.url_map.iter_rules()}
    assert {route for route in routes if route.startswith("/api/")} == set(description["paths"])
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text()
    assert [path for path in description["paths"] if f"{path}`" not in manual] == []


def test_answers_fit_their_description(client, description):
    document = client.id_of("Parental leave policy v2.docx")
    for path, methods in description["paths"].items():
        if (
            content := methods.get("get", {})
            .get("responses", {})
            .get("200", {})
            .get("content", {})
            .get("application/json")
        ):
            key = "category:money" if "categories" in path else "entity:ana-ruiz"
            answer = client.json(path.format(document_id=document), q="water", key=key, order="strength")
            Draft202012Validator(content["schema"] | {"components": description["components"]}).validate(answer)


def test_why_and_timeline_agree_with_the_search(client):
    key = "term:gate-valve"
    why = client.json("/api/why", q="repair", key=key)
    assert why["hits"] == len(client.ids("repair", filter=key)) > 0
    assert why["documents"] == len(client.ids(filter=key))
    assert "gate valve" in why["evidence"]["sentence"].lower()
    assert why["spelling"].lower().startswith("gate valve")
    periods = client.json("/api/timeline", key=key)
    assert [one["count"] for one in periods] == [len(client.ids(filter=[key, one["key"]])) for one in periods] != []


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/search?limit=1001", 400, "limit"),
        ("/search?limit=ten", 400, "limit"),
        ("/search?offset=-1", 400, "Paging"),
        ("/search?offset=10000", 400, "Paging"),
        ("/search?mode=magic", 400, "mode"),
        ("/search?sort=size", 400, "sort"),
        ("/search?order=size", 400, "order"),
        ("/search?" + "&".join(f"filter={key}" for key in range(101)), 400, "100 filters"),
        ("/search?q=" + "word+" * 5000, 400, "query"),
        ("/document/missing", 404, "no document"),
        ("/term?key=zzzzqqq", 404, "No term"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_request_past_a_limit_is_refused_with_its_cause(client, address, status, cause):
    page, answer = client.get(address), client.get("/api" + address)
    assert page.status_code == answer.status_code == status
    assert cause in answer.json["error"]
    assert cause in page.text


def test_no_odd_parameter_is_a_server_error(client, description):
    chance, document = random.Random(6), client.id_of("glossary.md")
    operations = {path: methods["get"] for path, methods in description["paths"].items() if "get" in methods}
    names = {path: [one["name"] for one in operation["parameters"]] for path, operation in operations.items()}
    pages = (
        "/",
        "/search",
        "/browse",
        "/term",
        "/document/{document_id}",
        "/curate",
        "/curate/categories",
        "/curate/keep",
    )
    names |= dict.fromkeys(pages, names["/api/search"] + OF_PAGES)
    for path, known in names.items():
        for _ in range(6 * len(known)):
            parameters = {
                name: chance.choice(ODD) for name in chance.sample(known, min(len(known), chance.randint(1, 4)))
            }
            answer = client.get(path.format(document_id=document), **parameters)
            assert answer.status_code in (200, 400, 404), (path, parameters)


@pytest.mark.parametrize(
    "address", ["/search?q=%ff&filter=%ed%a0%80", "/document/%ff", "/original/%00", "/term?key=%ff"]
)
def test_bytes_that_are_no_text_are_no_server_error(client, address):
    assert client.get(address).status_code in (200, 404)


def test_every_link_works_on_an_index_without_documents_or_tags(site):
    for files in {}, {"note.txt": "A first note."}:
        site.index(files)
        client = Client(site)
        for path in "/", "/search?q=", "/browse", "/curate":
            for link in client.html(path).css("a[href^='/']"):
                assert client.get(link.attributes["href"].partition("#")[0]).status_code in (200, 404)


def test_links_keep_the_prefix_of_a_proxy(built_demo, client):
    visitor = create_app(built_demo.settings).test_client()
    for path in "/", "/search?q=valve", "/browse", "/term?key=gate+valve", "/document/" + client.id_of("glossary.md"):
        page = visitor.get(path, base_url="http://localhost/find").text
        addresses = re.findall(r'(?:href|action|src|data-suggest)="(/[^"]*)"', page)
        assert addresses
        assert [one for one in addresses if not one.startswith("/find/")] == []
