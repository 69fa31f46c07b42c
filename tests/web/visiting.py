"""Using the pages and the API, with a browser and without."""

import re

from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from searchapp.web.app import create_app

expect.set_options(timeout=60_000)

WIDE = {"width": 1400, "height": 900}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


class Client:
    def __init__(self, site):
        self.site, self.app = site, create_app(site.settings)
        self._client = self.app.test_client()

    def get(self, path, **parameters):
        return self._client.get(path, query_string=parameters or None)

    def json(self, path, **parameters):
        return self._succeeding(path, parameters).json

    def html(self, path, **parameters):
        return LexborHTMLParser(self._succeeding(path, parameters).text)

    def post(self, path, **fields):
        token = self.html("/curate/answers").css_first("[name=csrf_token]").attributes["value"]
        return self._client.post(path, data=fields | {"csrf_token": token})

    def edit(self, action, subject, value=""):
        answer = self.post("/api/edits", action=action, subject=subject, value=value)
        assert answer.status_code == 200, answer.text
        return answer.json["id"]

    def ids(self, q="", **parameters):
        return [hit["id"] for hit in self.json("/api/search", q=q, limit=1000, **parameters)["hits"]]

    def id_of(self, name):
        return next(hit["id"] for hit in self.json("/api/search", limit=1000)["hits"] if hit["name"] == name)

    def _succeeding(self, path, parameters):
        answer = self.get(path, **parameters)
        assert answer.status_code == 200, (path, answer.text)
        return answer


def number(text):
    return int(re.sub(r"\D", "", text))


def total(page):
    return number(page.locator("#total").inner_text())


def rows(page, facet="terms"):
    """Those in sight that can be chosen."""
    within = ".directory" if facet == "terms" and "/browse" in page.url else f"#facet-{facet}"
    return page.locator(f"{within} .row:not(.selected, .excluded):visible")


def row(page, label, facet="terms"):
    return rows(page, facet).filter(has=page.get_by_role("link", name=label, exact=True)).first


def labels(page, facet="terms"):
    return rows(page, facet).locator(".label").all_inner_texts()


def count(one):
    return number(one.locator(".count").inner_text())


def follow(link):
    with link.page.expect_navigation():
        link.click()


def narrow(page, facet="terms"):
    """Click the first value that leaves some of the results, and check its count."""
    before = total(page)
    chosen = next(one for one in rows(page, facet).all() if 2 < count(one) < before)
    promised = count(chosen)
    follow(chosen.locator(".label"))
    assert total(page) == promised


def choose(page, menu, choice):
    page.locator(".menu > summary", has_text=menu).click()
    follow(page.locator(".menu[open]").get_by_role("link", name=choice))


def search(page, query):
    box = page.locator(".search-box [name=q]")
    box.fill(query)
    with page.expect_navigation():
        box.press("Enter")
