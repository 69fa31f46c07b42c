import shutil

import pytest

from tests.support import Site
from tests.web.visiting import Client


@pytest.fixture(scope="session")
def client(built_demo):
    """For reading only."""
    return Client(built_demo)


@pytest.fixture(scope="session")
def served(built_demo, tmp_path_factory):
    """A copy of the demo behind a real server, whose address is its `url`."""
    root = tmp_path_factory.mktemp("served")
    shutil.copytree(built_demo.data, root / "data")
    site = Site(root, settings="workers = 1\n")
    with site.serving() as site.url:
        yield site


@pytest.fixture
def open_page(browser, served):
    """Opens a tab. A script's error or a breach of the content policy fails the test, and its edits are dropped."""
    contexts, complaints = [], []

    def open_page(**options):
        options = {"base_url": served.url, "viewport": {"width": 1400, "height": 900}} | options
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", complaints.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and complaints.append(said.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    (served.data / "curation.json").unlink(missing_ok=True)
    assert not complaints


@pytest.fixture
def page(open_page):
    return open_page()
