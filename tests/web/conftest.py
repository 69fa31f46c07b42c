import shutil
from contextlib import ExitStack

import pytest

from tests.support import Site
from tests.web.visiting import WIDE, Client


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


@pytest.fixture(scope="session")
def tabs():
    """By their options. They are shared, since opening a window costs as much as most tests."""
    opened = {}
    yield opened
    for tab in opened.values():
        tab.context.close()


@pytest.fixture
def open_page(browser, served, tabs):
    """Gives a tab. A script's error or a breach of the content policy fails the test, and its edits are dropped."""
    complaints = []

    def note_error(error):
        complaints.append(error)

    def note_breach(said):
        if "Content Security Policy" in said.text:
            complaints.append(said.text)

    def open_page(**options):
        options = {"base_url": served.url, "viewport": WIDE, "java_script_enabled": True} | options
        if (key := repr(options)) not in tabs:
            tabs[key] = browser.new_context(**options).new_page()
            tabs[key].set_default_timeout(60_000)
        for event, listener in ("pageerror", note_error), ("console", note_breach):
            tabs[key].on(event, listener)
            cleaning.callback(tabs[key].remove_listener, event, listener)
        cleaning.callback(tabs[key].context.clear_cookies)
        return tabs[key]

    with ExitStack() as cleaning:
        yield open_page
    (served.data / "curation.json").unlink(missing_ok=True)
    assert not complaints


@pytest.fixture
def page(open_page):
    return open_page()
