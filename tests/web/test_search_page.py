"""The search and browse pages, in Chromium."""

import csv

import pytest
import rdflib
from playwright.sync_api import expect

from tests.web.visiting import PHONE, choose, count, follow, labels, narrow, number, row, rows, search, total


@pytest.mark.parametrize("with_script", [True, False])
def test_two_clicks_narrow_a_search_each_to_the_count_shown_and_back_undoes_them(open_page, with_script):
    page = open_page(java_script_enabled=with_script)
    page.goto("/")
    search(page, "water")
    first_branch = page.locator("#facet-terms .tree > li").first.locator("li .label").all_inner_texts()
    assert len(first_branch) >= 3
    assert all("water" in label.lower() for label in first_branch)
    assert 5 <= page.locator("#facet-terms .tree > li").count() <= 16

    seen = []
    for _ in range(2):
        seen.append((total(page), labels(page)))
        narrow(page)
        assert labels(page) != seen[-1][1]
    assert page.locator(".path .chip").count() == 2
    for state in reversed(seen):
        page.go_back()
        assert (total(page), labels(page)) == state


def test_the_path_removes_any_one_filter_or_all(page):
    page.goto("/search?q=water&filter=date:2025")
    of_the_year = total(page)
    narrow(page, "folder")
    follow(page.locator(".path .chip").last)
    assert total(page) == of_the_year
    narrow(page, "folder")
    follow(page.get_by_role("link", name="Clear all"))
    assert page.url.endswith("/search?q=water")


@pytest.mark.parametrize("with_script", [True, False])
def test_terms_are_regrouped_and_back_restores_each_grouping(open_page, with_script):
    page = open_page(java_script_enabled=with_script)
    page.goto("/search?q=valve")
    groupings = [labels(page)]
    for way in "Kind", "Topic":
        page.get_by_role("link", name=way, exact=True).click()
        expect(page.locator(".organise > [aria-current]")).to_have_text(way)
        groupings.append(labels(page))
    assert any(label.startswith("Kinds of") for label in groupings[1])
    assert len(set(map(tuple, groupings))) == 3

    page.go_back()
    expect(page.locator(".organise > [aria-current]")).to_have_text("Kind")
    assert labels(page) == groupings[1]


@pytest.mark.parametrize(
    ("way", "branch"),
    [("Folders", "Operations"), ("Date", "2025"), ("Name type", "People"), ("Categories", "Money")],
)
def test_terms_are_regrouped_by_another_facet(page, way, branch):
    page.goto("/search?q=water")
    page.locator(".organise summary").click()
    page.locator(".organise").get_by_role("link", name=way).click()
    expect(page.locator(".organise .current")).to_have_text(way)
    assert branch in page.locator("#facet-terms .tree > li > .row .label").all_inner_texts()
    child = page.locator("#facet-terms li li .row").first
    promised = count(child)
    follow(child.locator(".label"))
    assert total(page) == promised


def test_a_link_says_why_it_is_there_and_its_evidence_opens_in_the_document(page):
    page.goto("/search?q=valve&organise=kind")
    term = row(page, "gate valve")
    term.hover()
    term.get_by_role("link", name="Why gate valve?").click()
    expect(page.locator(".why")).to_contain_text("Gate valve is a kind of")
    expect(page.locator(".why mark").first).to_have_text("gate valve")
    sentence = page.locator(".why blockquote").inner_text().splitlines()[0]
    follow(page.locator(".why cite a"))
    assert sentence in page.locator(".prose :has(> #hit)").inner_text()
    expect(page.locator(".prose :has(> #hit)")).to_be_in_viewport()


def test_branches_and_facets_open_on_demand_and_can_be_searched(page):
    page.goto("/search?q=water")
    branch = page.locator("#facet-terms .tree > li").first
    before = branch.locator(".row").count()
    branch.locator(".more").click()
    expect(branch.locator(".more")).to_have_text("Fewer")
    assert branch.locator(".row").count() > before

    before = rows(page, "people").count()
    page.locator("#facet-people > .more").click()
    page.get_by_label("Find in people").fill("rui")
    assert rows(page, "people").count() > before
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Show all again")).to_be_visible()
    assert "Ana Ruiz" in labels(page, "people")
    assert all("Rui" in label for label in labels(page, "people"))


def test_facets_are_sorted_by_count_name_and_strength(page):
    page.goto("/search?q=turbine")
    choose(page, "Best first", "By count")
    counts = [count(one) for one in rows(page, "people").all()]
    assert counts == sorted(counts, reverse=True)
    choose(page, "By count", "By name")
    assert labels(page, "people") == sorted(labels(page, "people"), key=str.casefold)
    choose(page, "By name", "By strength")
    for bars in page.locator("#facet-people meter"), page.locator(".strongest meter"):
        strengths = [float(bar.get_attribute("value")) for bar in bars.all()]
        assert len(strengths) > 2
        assert strengths == sorted(strengths, reverse=True)
    assert page.locator(".strongest .label small").count()  # not only terms


def test_tick_boxes_choose_several_values_and_minus_excludes_one(page):
    page.goto("/search?q=water")
    everything, expected = total(page), 0
    assert "documents" not in labels(page, "folder")  # the level that holds everything
    for folder in "Operations", "Engineering":
        expected += count(row(page, folder, "folder"))
        follow(page.get_by_role("link", name=f"Add {folder}", exact=True))
        assert total(page) == expected

    page.goto("/search?q=water")
    unwanted = row(page, "Ana Ruiz", "people")
    expected = everything - count(unwanted)
    unwanted.hover()
    follow(unwanted.get_by_role("link", name="Exclude"))
    assert total(page) == expected
    expect(page.locator(".path .excluded")).to_contain_text("not Ana Ruiz")


def test_the_histogram_selects_a_year_and_then_a_month(page):
    page.goto("/search?q=water")
    for chart in range(2):
        bar = page.locator("#facet-date .histogram").nth(chart).locator("a").nth(1)
        promised = number(bar.locator("title").text_content().rpartition(":")[2])
        follow(bar)
        assert total(page) == promised


def test_pages_neither_repeat_nor_skip_and_hits_can_be_sorted(page):
    page.goto("/search?q=leave")
    choose(page, "Most relevant", "By title")
    titles = page.locator(".hits h2 a").all_inner_texts()
    assert [title[0].lower() for title in titles] == sorted(title[0].lower() for title in titles)
    trails = page.locator(".hits .trail").all_inner_texts()
    while page.locator("[rel=next]").count():
        follow(page.locator("[rel=next]"))
        trails += page.locator(".hits .trail").all_inner_texts()
    assert len(set(trails)) == len(trails) == total(page) > 10


def test_browsing_needs_no_query_and_leads_down_to_documents(page):
    page.goto("/browse")
    narrow(page)
    promised = total(page)
    follow(page.locator(".heading .button"))
    assert total(page) == promised
    assert page.locator(".hits > li").count() == min(promised, 10)


def test_results_are_exported_as_csv_and_terms_as_skos(page):
    page.goto("/search?q=valve")
    saved = []
    for choice in "Results as CSV", "Terms as SKOS":
        page.locator(".menu > summary", has_text="Export").press("Enter")
        with page.expect_download() as download:
            page.get_by_role("link", name=choice).click()
        saved.append(download.value.path().read_text(encoding="utf-8-sig"))
        page.keyboard.press("Escape")
    sheet = list(csv.DictReader(saved[0].splitlines()))
    assert len(sheet) == total(page)
    assert [line["title"] for line in sheet[:10]] == page.locator(".hits h2 a").all_inner_texts()
    graph = rdflib.Graph().parse(data=saved[1], format="turtle")
    assert set(labels(page)) <= set(map(str, graph.objects(None, rdflib.SKOS.prefLabel)))
    assert any(graph.triples((None, rdflib.SKOS.broader, None)))


def test_a_search_is_made_and_narrowed_by_keyboard_alone(page):
    page.goto("/help")
    page.keyboard.press("/")
    page.keyboard.type("ana ru")
    expect(page.get_by_role("option").first).to_have_text("Ana Ruizperson")
    page.keyboard.press("ArrowDown")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator(".search-box [name=q]")).to_have_value("[Ana Ruiz: PERSON]")

    focused = page.locator(":focus")
    for key in "Tab", "Enter", "Tab", "Enter":  # the two links that skip
        page.keyboard.press(key)
    for _ in range(10):
        page.keyboard.press("Tab")
        if focused.get_attribute("class") == "label":
            break
    page.keyboard.press("ArrowDown")
    expect(rows(page).nth(1).locator(".label")).to_be_focused()
    promised = count(rows(page).nth(1))
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert total(page) == promised


def test_a_phone_narrows_by_the_chips_above_the_results(open_page):
    page = open_page(**PHONE)
    page.goto("/search?q=water")
    chip = page.locator(".shortcuts .chip").nth(1)
    promised = number(chip.locator("small").inner_text())
    follow(chip)
    assert total(page) == promised
    page.get_by_role("link", name="All terms and filters").click()
    expect(rows(page).first).to_be_in_viewport()


def test_empty_results_say_what_to_try(page):
    page.goto("/search?q=valve&filter=term:parental-leave&filter=date:1999")
    follow(page.get_by_role("link", name="Search again without the filters"))
    assert total(page)
    search(page, '"barrier flood"')
    follow(page.get_by_role("link", name="Search without the quotes"))
    assert total(page)


def test_a_misspelling_is_offered_its_correction(page):
    page.goto("/search?q=turbnie")
    follow(page.locator(".correction a").first)
    expect(page.locator(".search-box [name=q]")).to_have_value("turbine")
    assert total(page)


def test_just_the_related_hits_are_marked(client):
    asked = {"q": "money back for a hotel stay", "limit": 50}
    related = [hit["related"] for hit in client.json("/api/search", **asked)["hits"]]
    marks = [
        [badge.text() for badge in hit.css("h2 .badge")] for hit in client.html("/search", **asked).css(".hits > li")
    ]
    assert any(related)
    assert ["Related" in badges for badges in marks] == related


@pytest.mark.parametrize(("path", "links"), [("/", ".suggested a"), ("/help", ".examples a")])
def test_every_search_offered_finds_something_in_the_demo(client, path, links):
    addresses = [link.attributes["href"] for link in client.html(path).css(links)]
    assert len(addresses) > 5
    assert [address for address in addresses if not client.json("/api" + address)["total"]] == []


def test_the_first_page_with_a_filter_is_the_search_page(client):
    pages = (client.html(path, filter="type:pdf") for path in ("/", "/search"))
    first, searched = ([hit.text() for hit in page.css(".hits > li h2")] for page in pages)
    assert first == searched != []
