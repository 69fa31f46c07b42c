"""Indexing on a real Dask scheduler and real worker processes."""

import os
import signal
import threading
import time

import pytest

from benchmarks.cluster import contents
from benchmarks.dask_cluster import DaskCluster, kill
from searchapp.errors import NotFoundError, UnavailableError
from searchapp.indexing.demo import build_demo
from searchapp.progress import Progress
from searchapp.workers import WorkerLostError, Workers, cluster
from tests.engines import tasks
from tests.engines.sites import site_on


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with DaskCluster(tmp_path_factory.mktemp("dask")) as started:
        started.add_workers(1)
        yield started


@pytest.fixture
def site(running, tmp_path):
    return site_on("", tmp_path, dask_scheduler=running.address, opensearch_password="secret")


def test_a_run_that_loses_a_worker_gives_the_same_documents_tags_and_vectors(
    running, built_demo, tmp_path, monkeypatch
):
    [doomed], submit = running.add_workers(1), cluster.DaskPool.submit

    killing = threading.Timer(2, kill, [doomed])

    def kill_while_tagging(pool, function, *arguments):
        if function.__module__.startswith("searchapp.tagging") and not killing.ident:
            os.killpg(doomed.pid, signal.SIGSTOP)  # so that it still holds its items when it dies
            killing.start()
        return submit(pool, function, *arguments)

    monkeypatch.setattr(cluster.DaskPool, "submit", kill_while_tagging)
    site = site_on("", tmp_path, dask_scheduler=running.address, meaning=True)
    build_demo(site.settings, Progress())
    assert doomed.wait(10) == -signal.SIGKILL
    assert contents(site.settings) == contents(built_demo.settings)
    assert not [*site.data.glob("dask-*"), *site.data.rglob("frozen-*")]


@pytest.mark.parametrize("is_remote", [False, True])
def test_an_item_that_hangs_or_crashes_is_lost_alone(site, tmp_path, is_remote):
    with Workers(site.settings if is_remote else site_on("", tmp_path).settings) as workers:
        assert list(workers.map(tasks.obey, ["warm up"])) == ["warm up"]
        [(_, hung)] = workers.attempt(tasks.obey, ["hang"], seconds=1)
        before, crashed, after = (outcome for _, outcome in workers.attempt(tasks.obey, ["a", "crash", "b"]))
        assert isinstance(hung, WorkerLostError) and "more than 1 seconds" in str(hung)
        assert isinstance(crashed, WorkerLostError) and "died" in str(crashed)
        assert (before, after) == ("a", "b")
        with pytest.raises(NotFoundError, match="as asked"):
            list(workers.map(tasks.obey, ["raise"]))


def test_workers_get_no_secrets(site):
    with Workers(site.settings) as workers:
        assert list(workers.map(tasks.password, [site.settings])) == [""]


def test_a_worker_without_the_share_the_data_directory_or_our_version_stops_the_run(site, monkeypatch):
    site.write({"a.txt": "pump"})
    for folder in site.drive, site.data:
        with Workers(site.settings, [site.drive]) as workers:
            assert list(workers.map(abs, [-1])) == [1]
            unmounted = folder.rename(site.root / "unmounted")
            folder.mkdir()
            with pytest.raises(UnavailableError, match=f"cannot read {folder}. Mount it"):
                list(workers.map(abs, [-1]))
            unmounted.replace(folder)
    monkeypatch.setattr(cluster, "VERSION", "99")
    with pytest.raises(UnavailableError, match="Install 99 there"):
        site.index({"a.txt": "pump"})


def test_a_cluster_without_workers_or_scheduler_stops_the_run_and_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_NO_WORKERS_SECONDS", 0)
    site_on("", tmp_path).index({"a.txt": "pump"})
    with DaskCluster(tmp_path) as empty:
        site = site_on("", tmp_path, dask_scheduler=empty.address)
        with pytest.raises(UnavailableError, match="has no workers"):
            site.index({"b.txt": "pump house"})

        monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 3)
        pool = cluster.DaskPool(site.settings, [])
        outcome = pool.submit(time.sleep, 0, None)
        empty.client.close()
        kill(empty.scheduler)
        with pytest.raises(UnavailableError, match="Cannot reach the Dask scheduler"):
            outcome()
        pool.close()

    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    for address in empty.address, "nonsense://127.0.0.1", empty.address.replace("tcp", "tls"):
        with pytest.raises(UnavailableError, match="Cannot reach the Dask scheduler"):
            site_on("", tmp_path, dask_scheduler=address).reindex()
    assert site.found("pump") == ["a.txt"]
    (site.drive / "b.txt").unlink()
    assert site.reindex() == []  # without work, no cluster is needed
