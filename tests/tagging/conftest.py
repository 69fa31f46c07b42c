import pytest

from tests.tagging.office import DOCUMENTS, TAXONOMIES, Tagged


@pytest.fixture(scope="session")
def office(tmp_path_factory):
    """One tagged corpus, for the tests that only read."""
    return Tagged(tmp_path_factory.mktemp("office")).customise(TAXONOMIES).put(DOCUMENTS)
