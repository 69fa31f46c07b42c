"""Every page, wide in the light and narrow in the dark."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.web.visiting import PHONE

PAGES = [
    "/",
    "/search?q=valve&filter=date:2025&exclude=type:pdf&order=strength&why_in=people&why=entity:sam-kowalchuk",
    "/search?q=zzzzqqq",
    "/browse?filter=term:gate-valve",
    "/document/{workbook}?q=water",
    "/term?key=gate+valve",
    "/help",
    "/missing",
    "/curate",
    "/curate/categories",
    "/curate/readings",
    "/curate/answers",
    "/curate/taxonomies",
    "/curate/keep?q=valve",
]


@pytest.mark.parametrize("device", [{}, PHONE | {"color_scheme": "dark"}], ids=["wide-light", "phone-dark"])
def test_axe_finds_no_violation_and_nothing_overflows(open_page, client, device):
    page, axe, faults = open_page(**device), Axe(), []
    for path in PAGES:
        page.goto(path.format(workbook=client.id_of("Capital budget 2026.xlsx")))
        for violation in axe.run(page).response["violations"]:
            faults.append((path, violation["id"], violation["impact"], violation["nodes"][0]["html"]))
        if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
            faults.append((path, "overflows"))
    assert faults == []
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (background == "rgb(255, 255, 255)") == (not device)
