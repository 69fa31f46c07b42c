import pytest


@pytest.fixture(scope="module", autouse=True)
def _worker(one_worker):
    pass
