import os
import shutil
from contextlib import closing

import pytest

from searchapp.indexing.demo import build_demo
from searchapp.progress import Progress
from searchapp.workers.local import LocalPool
from tests.support import Site


@pytest.fixture
def site(tmp_path):
    """An empty installation, without meaning vectors."""
    return Site(tmp_path)


@pytest.fixture(scope="module")
def one_worker():
    """Starting a worker process takes longer than a small run, so a module's runs share one."""
    with closing(LocalPool(1)) as pool, pytest.MonkeyPatch.context() as patch:
        patch.setattr(pool, "close", lambda: None)
        patch.setattr("searchapp.workers.LocalPool", lambda size: pool)
        yield


@pytest.fixture(scope="session")
def built_demo(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("demo"), settings="")
    build_demo(site.settings, Progress())
    return site


@pytest.fixture
def demo(built_demo, tmp_path):
    """A copy of the whole demo, for a test that edits it. One that only reads can use `built_demo`."""
    shutil.copytree(built_demo.data, tmp_path / "data")
    return Site(tmp_path, settings="")


@pytest.fixture(scope="session")
def browser(program):
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=quiet)


@pytest.fixture(scope="session")
def program():
    """The path of a system program; skips the test where it is missing."""

    def find(name):
        return shutil.which(name) or pytest.skip(f"{name} is not installed")

    return find


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"A skip fails in CI: {report.longrepr}"
    return report
