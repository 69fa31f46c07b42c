import random
import resource
import shutil
import subprocess
import threading
import time

import psutil
import pytest
import requests

from searchapp.content.sources import Sources
from searchapp.resources import bundled
from searchapp.retrieval.documents import export
from tests.support import Site

QUICK = "meaning = false\nworkers = 2\n"


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """A published index, a drive that has changed since, and what an uninterrupted run makes of the two."""
    before = Site(tmp_path_factory.mktemp("before"), QUICK)
    samples = bundled("sample_corpus") / "documents"
    shutil.copytree(samples / "Finance", before.drive / "Finance")
    before.index(until="tags")
    shutil.copytree(samples / "Safety", before.drive / "Safety")
    (before.drive / "Finance").rename(before.drive / "Money")

    after = copy_of(before, tmp_path_factory.mktemp("after"))
    started = time.monotonic()
    assert after.run("reindex", "--until", "tags").returncode == 0
    return before, tags_of(after), time.monotonic() - started


def copy_of(site, root):
    shutil.copytree(site.data, root / "data")
    return Site(root, QUICK)


def tags_of(site):
    with site.view() as view:
        return list(export(view))


def test_killed_runs_leave_a_whole_index_and_end_like_an_unbroken_one(history, tmp_path):
    before, expected, seconds = history
    site, chance = copy_of(before, tmp_path), random.Random(0)
    totals = {before.search().total, len({document["id"] for document in expected})}
    for share in sorted(chance.random() * 0.8 for _ in range(5)):
        with subprocess.Popen(site.command("reindex", "--until", "tags"), stderr=subprocess.DEVNULL) as run:
            time.sleep(share * seconds)
            run.kill()
        assert site.search().total in totals
    site.reindex(until="tags")
    assert tags_of(site) == expected


def test_failing_writes_leave_the_index_serving(history, tmp_path):
    before, expected, _ = history
    site = copy_of(before, tmp_path)
    for room in (1_000, 40_000, 150_000):

        def fill_disk(room=room):
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        result = site.run("reindex", "--until", "tags", preexec_fn=fill_disk)
        assert result.returncode == 1
        assert "Traceback" not in result.stderr
        assert "free space" in result.stderr
        assert site.found("budget") == before.found("budget") != []
    site.reindex(until="tags")
    assert tags_of(site) == expected


def test_searches_never_fail_while_generations_and_builds_change(site):
    site.write({f"0/{number}.txt": f"apples {number}" for number in range(30)})
    Sources(site.settings).add([site.drive])
    site.reindex()
    outcomes, done = [], threading.Event()

    def keep_searching():
        while not done.is_set():
            try:
                outcomes.append(site.search("apples").total)
            except Exception as error:
                outcomes.append(error)
            time.sleep(0.002)

    searchers = [threading.Thread(target=keep_searching) for _ in range(2)]
    for searcher in searchers:
        searcher.start()
    try:
        for turn in range(15):
            (site.drive / str(turn)).rename(site.drive / str(turn + 1))
            site.reindex(full=turn % 7 == 6)
    finally:
        done.set()
        for searcher in searchers:
            searcher.join()
    assert set(outcomes) == {30}


def test_a_server_answers_when_it_can_write_nothing(site):
    site.index({"a.txt": "apples"})
    with site.serving() as url:
        requests.get(f"{url}/health")
        for process in psutil.Process().children(recursive=True):
            if str(site.data) in process.cmdline():
                process.rlimit(psutil.RLIMIT_FSIZE, (0, 0))
        assert requests.get(f"{url}/api/search?q=apples").json()["total"] == 1
        assert requests.get(f"{url}/search?q=pears").status_code == 200
        assert not any(path.read_bytes() for path in (site.data / "logs").rglob("*.jsonl"))
