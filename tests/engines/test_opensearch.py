"""What only a remote engine has: aliases, retries, outages, TLS and credentials."""

import json
import shutil
import ssl
import threading
from base64 import b64encode
from itertools import count

import pytest
import trustme

from benchmarks.opensearch_node import ask
from searchapp.errors import SearchappError, UnavailableError
from searchapp.storage.builds import Builds
from searchapp.storage.engines.protocol import UnusableIndexError
from searchapp.web.app import create_app
from tests.engines.gateway import Gateway
from tests.engines.sites import site_on

FILES = {"a.txt": "pump one", "b.txt": "pump two", "c.txt": "valve"}
PUMPS = ["a.txt", "b.txt"]
PASSWORD = "pässword:@/"

pytestmark = pytest.mark.usefixtures("one_worker")


def record_of(site):
    return json.loads((Builds(site.settings).current() / "opensearch.json").read_text())


def indexes_of(site, url):
    """Each of the site's indexes, and whether the site's alias points at it."""
    alias = record_of(site)["alias"]
    return {index: alias in found["aliases"] for index, found in ask(f"{url}/{alias}-*/_alias").items()}


def after(calls):
    turns = count()
    return lambda call: next(turns) >= calls


def is_bulk(call):
    return "_bulk" in call.path


def test_a_rebuild_grows_beside_the_live_index_and_then_takes_its_alias(remote, gateway, opensearch):
    remote.index(FILES)
    [old] = indexes_of(remote, opensearch)
    remote.write({"d.txt": "pump three"})
    gateway.fail(is_bulk)
    with pytest.raises(UnavailableError):
        remote.reindex(full=True)
    [new] = set(indexes_of(remote, opensearch)) - {old}
    assert indexes_of(remote, opensearch) == {old: True, new: False}
    assert remote.found("pump") == PUMPS

    gateway.mend()
    remote.reindex(full=True)
    assert indexes_of(remote, opensearch) == {new: True}
    assert remote.found("pump") == [*PUMPS, "d.txt"]


def test_an_alias_that_could_not_be_moved_moves_in_the_next_run(remote, gateway, opensearch):
    remote.index(FILES)
    gateway.fail(lambda call: "_aliases" in call.path)
    remote.reindex(full=True)
    assert remote.found("pump") == PUMPS
    assert len(indexes_of(remote, opensearch)) == 2
    gateway.mend()
    remote.reindex()
    assert indexes_of(remote, opensearch) == {record_of(remote)["name"] + "-index": True}


def test_only_the_rejected_items_of_a_bulk_request_are_sent_again(remote, gateway):
    sent = []

    def take_one_item(call):
        if not is_bulk(call):
            return gateway.forward(call)
        lines = call.body.splitlines(keepends=True)
        sent.append(len(lines) // 2)
        items = json.loads(gateway.forward(call._replace(body=b"".join(lines[:2])))[1])["items"]
        rejected = {"index": {"status": 429, "error": {"type": "rejected_execution_exception"}}}
        return 200, json.dumps({"items": items + [rejected] * (sent[-1] - 1)}).encode()

    gateway.answer = take_one_item
    remote.index(FILES)
    assert sent == [3, 2, 1]
    assert remote.found("pump OR valve") == list(FILES)


def test_any_request_may_be_carried_out_and_its_answer_lost(remote, gateway, opensearch):
    turns = count()

    def lose_every_other(call):
        answer = gateway.forward(call)
        return answer if next(turns) % 2 else None

    gateway.answer = lose_every_other
    remote.index(FILES)
    remote.index({"a.txt": "valve one"})
    remote.reindex(full=True)
    assert list(indexes_of(remote, opensearch).values()) == [True]
    assert (remote.found("pump"), remote.found("valve")) == (["b.txt"], ["a.txt", "c.txt"])


@pytest.mark.parametrize("answer", [None, (502, b"<html>Bad gateway</html>"), (200, b'{"_shards": {"failed": 1}}')])
def test_an_outage_gives_503_and_ends_without_a_restart(remote, gateway, answer):
    remote.index(FILES)
    client = create_app(remote.settings).test_client()
    assert client.get("/api/search?q=pump").json["total"] == 2
    gateway.answer = lambda call: answer
    for path in "/api/search?q=pump", "/?q=pump":
        for response in client.get(path), create_app(remote.settings).test_client().get(path):
            assert (response.status_code, "OpenSearch is unavailable" in response.text) == (503, True)
    assert client.get("/health").status_code == 503
    gateway.mend()
    assert client.get("/api/search?q=pump").json["total"] == 2
    assert client.get("/health").status_code == 200


def test_an_outage_at_any_request_of_a_run_loses_nothing(remote, gateway):
    remote.index(FILES)
    for allowed in count():
        remote.write({"a.txt": f"pump edition{allowed}", f"new{allowed}.txt": f"fresh {allowed}"})
        gateway.fail(after(allowed))
        try:
            remote.reindex()
            break
        except UnavailableError as error:
            assert "Nothing is lost" in str(error)
        finally:
            gateway.mend()
            assert remote.found("pump") == PUMPS
    assert allowed > 5
    assert remote.found(f"edition{allowed}") == ["a.txt"]
    assert len(remote.found("fresh")) == allowed + 1
    assert ask(f"{gateway.url}/{record_of(remote)['alias']}/_count")["count"] == len(FILES) + allowed + 1


def test_searches_move_on_from_a_node_that_is_down_or_hangs(gateway, opensearch, tmp_path):
    site_on(opensearch, tmp_path).index(FILES)
    released = threading.Event()
    for answer in lambda call: None, lambda call: released.wait() and None:
        gateway.answer = answer
        assert site_on(f"{gateway.url}, {opensearch}", tmp_path, opensearch_seconds=2).found("pump") == PUMPS
    released.set()


def test_an_index_that_the_cluster_lost_is_refused_until_rebuilt(remote, opensearch):
    remote.index(FILES)
    ask(f"{opensearch}/{record_of(remote)['name']}-index", "DELETE")
    for step in lambda: remote.found("pump"), lambda: remote.index({"d.txt": "pump three"}):
        with pytest.raises(UnusableIndexError, match="reindex --full"):
            step()
    remote.reindex(full=True)
    assert remote.found("pump") == [*PUMPS, "d.txt"]


def test_a_copy_of_the_data_directory_cannot_harm_the_original(remote, opensearch, tmp_path):
    remote.index(FILES)
    shutil.copytree(remote.data, tmp_path / "copy" / "data")
    copy = site_on(opensearch, tmp_path / "copy")
    with pytest.raises(UnusableIndexError, match="belongs to"):
        copy.reindex()
    copy.reindex(full=True)
    assert record_of(copy)["alias"] != record_of(remote)["alias"]
    assert remote.found("pump") == copy.found("pump") == PUMPS


def test_changing_the_engine_asks_for_a_rebuild(opensearch, tmp_path):
    site_on("", tmp_path).index(FILES)
    for url in opensearch, "":
        site = site_on(url, tmp_path)
        with pytest.raises(UnusableIndexError, match=r"opensearch_url.*reindex --full"):
            site.found("pump")
        site.reindex(full=True)
        assert site.found("pump") == PUMPS


@pytest.fixture
def secured(opensearch, tmp_path):
    """The settings for a cluster that wants TLS and a password."""
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    expected = "Basic " + b64encode(f"ana:{PASSWORD}".encode()).decode()
    with Gateway(opensearch, tls) as gateway:
        gateway.answer = lambda call: gateway.forward(call) if call.authorization == expected else (401, b"No")
        yield {
            "opensearch_url": gateway.url,
            "opensearch_ca": str(tmp_path / "ca.pem"),
            "opensearch_user": "ana",
            "opensearch_password": PASSWORD,
        }


def test_tls_with_credentials_in_the_settings_or_in_the_address(secured, tmp_path):
    site = site_on("", tmp_path, **secured)
    site.index(FILES)
    assert site.found("pump") == PUMPS
    url = secured["opensearch_url"].replace("//", "//ana:p%C3%A4ssword%3A%40%2F@")
    assert site_on(url, tmp_path, opensearch_ca=secured["opensearch_ca"]).found("pump") == PUMPS


def test_wrong_certificates_and_credentials_are_named_without_the_password(secured, tmp_path):
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    for name, value, message in [
        ("opensearch_ca", str(tmp_path / "other.pem"), "TLS with OpenSearch failed"),
        ("opensearch_ca", "missing.pem", "Cannot read certificates"),
        ("opensearch_url", secured["opensearch_url"].replace("127.0.0.1", "localhost"), "TLS .*mismatch"),
        ("opensearch_url", f"ana:{PASSWORD}@127.0.0.1", "is no address"),
        ("opensearch_user", "eve", "refused the credentials"),
    ]:
        with pytest.raises(SearchappError, match=message) as caught:
            site_on("", tmp_path, **secured | {name: value}).index(FILES)
        assert PASSWORD not in str(caught.value)
