"""Edits show at once, can be undone, and outlast a full reindex."""

import random
import time

import pytest
from playwright.sync_api import expect

from searchapp.storage.curation import Action
from tests.web.visiting import Client, follow, labels, row, total

GATE, CHECK, RUIZ = "term:gate-valve", "term:check-valve", "entity:ana-ruiz"


@pytest.fixture
def curator(demo):
    return Client(demo)


def press(page, button):
    follow(page.get_by_role("button", name=button).first)


def wait_until(is_done):
    """On a busy machine, labelling outlasts the request that started it."""
    for _ in range(240):
        if is_done():
            return
        time.sleep(0.5)
    pytest.fail("The documents were not labelled again.")


def test_a_term_is_renamed_and_the_toast_undoes_it(page):
    page.goto(f"/term?key={GATE}")
    page.get_by_role("textbox", name="Name").fill("<b>sluice</b> valve")
    press(page, "Rename")
    expect(page.locator("h1")).to_have_text("<b>sluice</b> valve")
    assert page.request.get("/search?q=valve").text().count("&lt;b&gt;sluice")
    press(page, "Undo")
    expect(page.locator("h1")).to_have_text("gate valve")


def test_terms_are_merged_by_suggestion_moved_retyped_and_hidden(page):
    page.goto(f"/term?key={GATE}")
    page.get_by_label("Same as").press_sequentially("check val")
    page.get_by_role("option", name="check valve").first.click()
    press(page, "Merge")
    expect(page.locator(".lead")).to_contain_text("gate valve")
    page.get_by_label("Belongs under").fill("pump station")
    press(page, "Move")
    expect(page.locator(".broader")).to_contain_text("pump station")
    page.locator("select").select_option("PRODUCT")
    press(page, "Retype")
    expect(page.locator(".heading .eyebrow")).to_have_text("product")
    press(page, "Hide")
    expect(page.locator(".entries > li")).to_contain_text(["Hid", "Set the type", "Moved", "Merged"])
    for _ in range(4):
        press(page, "Undo")
    page.goto("/search?q=valve")
    assert {"gate valve", "check valve"} <= set(labels(page))


def test_a_result_is_pinned_and_a_synonym_added(page):
    page.goto("/search?q=valve")
    hit = page.locator(".hits > li").nth(5)
    title = hit.locator("h2 a").inner_text()
    hit.hover()
    follow(hit.get_by_role("button"))
    expect(page.locator(".hits h2").first).to_have_text(f"{title} Best answer")

    page.goto("/curate/answers")
    page.get_by_label("Phrase").fill("stopcock")
    page.get_by_label("Means the same as").fill("gate valve")
    press(page, "Add")
    page.goto("/search?q=stopcock")
    expect(page.locator(".hits")).to_contain_text("gate valve")


def test_a_doubtful_document_is_judged_and_leaves_the_list(page):
    page.goto("/curate/categories")
    first, size = page.locator(".entries > li").first, page.locator(".review .selected .count")
    address, before = first.locator("a").get_attribute("href"), int(size.inner_text())
    is_held = "in the category now" in first.inner_text()
    press(page, "Reject" if is_held else "Accept")
    expect(size).to_have_text(str(before - 1 if is_held else before + 1))
    assert not page.locator(f".entries a[href='{address}']").count()
    page.goto(address)
    expect(page.locator(".labels")).to_contain_text("rejected" if is_held else "accepted")


def test_a_minority_reading_is_chosen_and_its_name_leaves_the_list(page):
    page.goto("/curate/readings")
    dispute = page.locator(".dispute").first
    address, button = (
        dispute.locator("h2 a").get_attribute("href"),
        dispute.get_by_role("button", name="Change to").first,
    )
    chosen = button.get_attribute("value")
    follow(button)
    assert not page.locator(f".dispute a[href='{address}']").count()
    assert page.request.get("/api" + address).json()["type"] == chosen


def test_a_branch_is_kept_as_a_facet_and_removed_again(page):
    page.goto("/search?q=valve")
    branch = page.locator("#facet-terms .row").first
    branch.hover()
    branch.locator(".ask").click()
    follow(page.get_by_role("link", name="Keep branch"))
    assert "\n    gate valve\n" in page.get_by_label("Concepts").input_value()
    page.get_by_label("Name").fill("Fittings")
    page.get_by_label("Concepts").fill("Shutters\n    gate valve\n    check valve")
    press(page, "Keep")

    wait_until(lambda: "Shutters" in page.request.get("/browse").text())
    page.goto("/search?open=fittings")
    follow(row(page, "Shutters", "fittings").locator(".label"))
    assert total(page) >= page.request.get(f"/api/search?filter={GATE}|{CHECK}").json()["total"]
    page.goto("/curate/taxonomies")
    press(page, "Remove")
    wait_until(lambda: "Shutters" not in page.request.get("/browse").text())


def test_every_kind_of_edit_outlasts_a_full_reindex_and_can_then_be_undone(curator):
    inside, outside = curator.ids(filter="category:money")[0], curator.id_of("dam-siren.md")

    def state():
        return {
            Action.RENAME: curator.json("/api/term", key=GATE)["label"],
            Action.MERGE: curator.json("/api/term", key=CHECK)["key"],
            Action.MOVE: GATE in str(curator.json("/api/term", key="term:pump-station")["narrower"]),
            Action.HIDE: curator.get("/api/term", key="term:sick-leave").status_code,
            Action.RETYPE: curator.json("/api/term", key=RUIZ)["type"],
            Action.ACCEPT: outside in curator.ids(filter="category:money"),
            Action.REJECT: inside in curator.ids(filter="category:money"),
            Action.PIN: curator.ids("pension")[0] == outside,
            Action.SYNONYM: bool(curator.ids("zzyzx")),
        }

    before = state()
    edits = [
        curator.edit("rename", GATE, "sluice valve"),
        curator.edit("merge", CHECK, GATE),
        curator.edit("move", GATE, "pump station"),
        curator.edit("hide", "sick leave"),
        curator.edit("retype", RUIZ, "org"),
        curator.edit("accept", "category:money", outside),
        curator.edit("reject", "category:money", inside),
        curator.edit("pin", "pension", outside),
        curator.edit("synonym", "zzyzx", "turbine"),
    ]
    edited = state()
    assert [action for action in Action if edited[action] == before[action]] == []
    curator.site.reindex(full=True, until="tags")
    assert state() == edited
    for edit in edits:
        assert curator.post(f"/api/edits/{edit}/undo").status_code == 200
    assert state() == before
    assert curator.post(f"/api/edits/{edits[0]}/undo").status_code == 404


def test_verdicts_are_learned_from(curator):
    def scores():
        doubtful = curator.json("/api/categories/uncertain", key="category:money", limit=100)
        return {one["id"]: one["score"] for one in doubtful}

    for document in curator.ids(filter="term:flood-barrier", exclude="category:money")[:4]:
        curator.edit("accept", "category:money", document)
    before = scores()
    assert curator.post("/curate/learn").status_code == 303
    wait_until(lambda: scores() != before)


@pytest.mark.parametrize(
    ("action", "subject", "value", "cause"),
    [
        ("delete", GATE, "", "action must be"),
        ("rename", GATE, " ", "Give a name"),
        ("rename", "date:2025", "Then", "come from the files"),
        ("merge", GATE, "gate valves", "itself"),
        ("merge", GATE, "zzzzqqq", "No term"),
        ("retype", RUIZ, "WIZARD", "type must be"),
        ("accept", "category:money", "missing", "no document"),
        ("synonym", "Valve", "valve", "same words"),
    ],
)
def test_a_senseless_edit_is_refused_with_its_cause(client, action, subject, value, cause):
    answer = client.post("/api/edits", action=action, subject=subject, value=value)
    assert answer.status_code in (400, 404)
    assert cause in answer.json["error"]


def test_pages_work_and_counts_hold_after_any_run_of_edits(curator):
    chance = random.Random(7)
    keys = [GATE, CHECK, RUIZ, "term:pump-station", "element:valve", "entity:canada", "category:money"]
    values = {"rename": ["Other"], "retype": ["ORG", "PLACE"], "merge": keys, "move": [*keys, ""], "hide": [""]}
    values |= dict.fromkeys(["accept", "reject"], curator.ids("valve")[:3])
    for _ in range(80):
        if (edits := curator.json("/api/edits")) and chance.random() < 0.3:
            curator.post(f"/api/edits/{chance.choice(edits)['id']}/undo")
        action, key = chance.choice(list(values)), chance.choice(keys)
        assert (
            curator.post("/api/edits", action=action, subject=key, value=chance.choice(values[action])).status_code
            < 500
        )
        assert curator.get("/term", key=key).status_code in (200, 404)
        curator.html(f"/document/{values['accept'][0]}")
        organise = chance.choice(["element", "kind", "topic", "entity-type"])
        facets = curator.json("/api/search", q="valve", mode="keyword", organise=organise)["facets"]
        for node in facets[0]["nodes"][:2]:
            assert len(curator.ids("valve", mode="keyword", filter=node["key"])) == node["count"]
