import pytest

from benchmarks.opensearch_node import find_program, opensearch_node
from searchapp.storage.engines.opensearch import client, writer
from tests.engines.gateway import Gateway
from tests.engines.sites import site_on


@pytest.fixture(scope="session")
def opensearch():
    """The address of one real node, which all tests share."""
    if not find_program():
        pytest.skip("opensearch is not installed")
    with opensearch_node(brief=True) as url:
        yield url


@pytest.fixture(scope="module", params=["embedded", "opensearch"])
def engine_url(request):
    return request.getfixturevalue("opensearch") if request.param == "opensearch" else ""


@pytest.fixture(scope="module", autouse=True)
def short_waits():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writer, "_GRACE_SECONDS", 0)
        patch.setattr(client, "_WRITER_PAUSES", (0.01,) * len(client._WRITER_PAUSES))
        yield


@pytest.fixture
def gateway(opensearch):
    with Gateway(opensearch) as running:
        yield running


@pytest.fixture
def remote(tmp_path, gateway):
    """An installation that reaches OpenSearch through the gateway."""
    return site_on(gateway.url, tmp_path)
