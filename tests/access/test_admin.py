import re
import time

import pytest
from prometheus_client.parser import text_string_to_metric_families

from searchapp.indexing import background
from searchapp.indexing.lock import writers_lock
from searchapp.indexing.watch import CancelledError, latest_run
from searchapp.progress import Progress
from searchapp.storage.journal import Journal
from searchapp.web.admin.searches import searches_in_vain
from tests.access.office import names_found, submit


@pytest.fixture(autouse=True)
def _patience(monkeypatch):
    """A run has low priority, so on a busy machine it starts later than the page waits."""
    monkeypatch.setattr(background, "_PATIENCE_SECONDS", 600)


def wait_for_the_run(office):
    while (run := latest_run(office.settings)).outcome == "running":
        time.sleep(0.1)
    return run


def test_only_administrators_reach_the_admin_pages_and_they_search_like_anyone(office):
    for role in "reader", "curator", "admin":
        office.add_account(role, role)
    client = office.client()
    rules = [rule for rule in client.application.url_map.iter_rules() if rule.rule.startswith(("/admin", "/metrics"))]
    for role in "reader", "curator":
        headers = office.token(role)
        for rule in rules:
            method = "GET" if "GET" in rule.methods else "POST"
            assert client.open(rule.rule, method=method, headers=headers).status_code == 403
    headers = office.token("admin")
    assert {client.get(rule.rule, headers=headers).status_code for rule in rules if "GET" in rule.methods} == {200}
    assert names_found(client, headers=headers) == ["menu.txt"]


def test_a_source_is_added_and_indexed_from_the_page_and_the_audit_log_says_so(office):
    office.add_account("ana", "admin")
    client, more = office.signed_in("ana"), office.root / "<more>"
    more.mkdir(mode=0o755)
    (more / "empty.txt").touch()
    assert submit(client, "/admin", "/admin/sources/add", {"path": "relative"}).status_code == 400
    assert submit(client, "/admin", "/admin/sources/add", {"path": str(more)}).status_code == 303
    assert wait_for_the_run(office).outcome == "finished"
    assert "&lt;more&gt;/empty.txt" in client.get("/admin/problems?reason=empty").text
    log = client.get("/admin/audit").text
    assert log.count("/admin/sources/add") == 1 and "&lt;more&gt;" in log and "csrf_token:" not in log


def test_the_page_says_why_a_run_did_not_start(office):
    with writers_lock(office.settings):
        assert "is being written by" in submit(office.client(), "/admin", "/admin/reindex").text


def test_a_run_started_elsewhere_is_shown_and_can_be_cancelled_and_resumed(office):
    client, seen = office.client(), []

    class Watching(Progress):
        def report(self, step, done, total):
            if step == "Reading files" and done == 1:
                seen.append(client.get("/admin/progress").text)
                submit(client, "/admin", "/admin/reindex/cancel")

    office.reindex()  # the copied files have new inodes, and would be read again too
    office.write({f"{n}.txt": f"note {n}" for n in range(3)})
    with pytest.raises(CancelledError):
        office.reindex(progress=Watching())
    assert "Reading files" in seen[0] and 'max="3"' in seen[0]
    assert "was cancelled" in client.get("/admin").text and len(office.found()) == 2
    office.reindex()
    assert latest_run(office.settings).outcome == "finished" and len(office.found()) == 5


def test_a_killed_run_is_not_shown_as_running(office):
    state = office.data / "runtime" / "run-1.json"
    state.write_text(state.read_text().replace("finished", "running"))
    assert latest_run(office.settings).outcome == "failed"


def test_searches_that_found_nothing_or_led_to_no_click_are_counted(office):
    client = office.client()
    for query in "zzqx", "ZZQX ", "soup", "canteen", "soup&filter=folder:none", "soup&offset=10":
        client.get(f"/search?q={query}")
    client.get(f"/document/{office.search('soup').hits[0].id}?q=canteen")
    empty, ignored = searches_in_vain(office.settings)
    assert [(one.query, one.times) for one in (*empty, *ignored)] == [("ZZQX", 2), ("soup", 1)]
    assert re.search(r"(?s)Found nothing.*ZZQX.*no click.*soup", client.get("/admin/searches").text)


def test_old_searches_are_forgotten(tmp_path):
    log = Journal(tmp_path, "searches")
    log.add(query="new")
    (tmp_path / "logs/searches/2001-01-01.jsonl").write_text('{"format": 1, "time": "2001", "query": "old"}\n{"cut')
    assert [entry["query"] for entry in log.newest_first()] == ["new", "old"]
    log.keep_only(1)
    assert [entry["query"] for entry in log.newest_first()] == ["new"]


def test_metrics_add_up_all_processes_and_need_their_token(office):
    office.configure('metrics_token = "sesame"')
    clients = office.client(), office.client()
    for client in clients:
        names_found(client)
    office.add_account("ana")
    headers = {"Authorization": "Bearer sesame"}
    assert client.get("/metrics").status_code == client.get("/api/search", headers=headers).status_code == 401
    families = text_string_to_metric_families(client.get("/metrics", headers=headers).text)
    values = {(one.name, *sorted(one.labels.values())): one.value for family in families for one in family.samples}
    assert values["searchapp_requests_total", "200", "search"] == values[("searchapp_documents",)] == 2
    assert values["searchapp_request_seconds_count", "search"] == 3


def test_health_needs_no_sign_in_and_tells_nothing_else(office):
    office.add_account("ana")
    client = office.client()
    assert client.get("/health").json == {"status": "ok"}
    (office.data / "index" / "current").unlink()
    assert (client.get("/health").status_code, client.get("/health").json) == (503, {"status": "unavailable"})
