"""Requests to a cluster: TLS, credentials, moving on to another node, and errors that quote no secret."""

import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

import orjson
import urllib3
from urllib3.exceptions import HTTPError, ReadTimeoutError, SSLError

from searchapp.errors import SearchappError, UnavailableError
from searchapp.settings import Settings
from searchapp.storage.engines.protocol import UnusableIndexError

_PASSING_STATUSES = (429, 500, 502, 503, 504)
_WRITER_PAUSES = (0.5, 1, 2, 4, 8, 15, 30)  # a minute in all: a node can restart in that time
_CONNECT_SECONDS = 3
_CONNECTIONS = 8


class OutageError(UnavailableError):
    """The same request may succeed later."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"OpenSearch is unavailable ({cause}). Nothing is lost: check the cluster and opensearch_url, then retry."
        )


class ExistsError(UnavailableError):
    """What a request was to create is there already."""


class Client:
    """Safe to share between threads. Send only what may be sent twice."""

    def __init__(self, settings: Settings, *, patient: bool = False) -> None:
        """A patient client waits out a short outage; a search should not."""
        self._nodes = [_node(url, settings) for url in settings.opensearch_url.get_secret_value().split(",")]
        self._pauses = _WRITER_PAUSES if patient else ()
        self._preferred = 0
        seconds = settings.opensearch_seconds
        self._pool = urllib3.PoolManager(
            maxsize=_CONNECTIONS,
            retries=False,
            timeout=urllib3.Timeout(connect=min(_CONNECT_SECONDS, seconds), read=seconds),
            ssl_context=_trust(settings) if any(url.startswith("https") for url, _ in self._nodes) else None,
        )

    def request(self, method: str, path: str, body: object = None) -> Any:
        return self.retrying(lambda: self.request_once(method, path, body))

    def retrying(self, step: Callable[[], Any]) -> Any:
        for pause in self._pauses:
            with suppress(OutageError):
                return step()
            time.sleep(pause)
        return step()

    def request_once(self, method: str, path: str, body: object = None) -> Any:
        """Asks the node that last answered, then the others."""
        content = body if body is None or isinstance(body, bytes) else orjson.dumps(body)
        first = self._preferred
        # The first node gets a second chance: a kept connection may have gone stale, or a shard just have moved.
        for step in range(len(self._nodes) + 1):
            place = (first + step) % len(self._nodes)
            url, headers = self._nodes[place]
            try:
                answer = _answer(self._pool.request(method, url + path, body=content, headers=headers))
            except HTTPError as error:
                failure = _unreachable(error)
            except OutageError as error:
                failure = error
            else:
                self._preferred = place
                return answer
        raise failure


def refusal(status: int, error: Any) -> UnavailableError:
    """For a failed request, or a failed item of a bulk request."""
    causes = error.get("root_cause") or [error] if isinstance(error, dict) else [{}]
    kind = causes[0].get("type") or f"status {status}"
    if status == 401:
        return UnavailableError("OpenSearch refused the credentials. Check opensearch_user and opensearch_password.")
    if kind == "index_not_found_exception":
        return UnusableIndexError("The index is not on this OpenSearch cluster", "Check opensearch_url, or run")
    if kind == "resource_already_exists_exception":
        return ExistsError("The index is on OpenSearch already.")
    if kind == "cluster_block_exception":
        return OutageError("the index is blocked, as by a full disk or a lost cluster manager")
    if status == 403:
        return UnavailableError("OpenSearch denied access. Give opensearch_user all rights on searchapp-* indexes.")
    if status == 413:
        return UnavailableError("A document is too large for OpenSearch. Raise its http.max_content_length.")
    if status in _PASSING_STATUSES:
        return OutageError(kind)
    # The server's own reason is left out: it may quote a request, and whoever searches sees this message.
    return UnavailableError(f"OpenSearch refused a request ({kind}). Check opensearch_url and the cluster's log.")


def _answer(response: urllib3.BaseHTTPResponse) -> Any:
    try:
        answer = orjson.loads(response.data)
    except orjson.JSONDecodeError:  # a proxy's page
        answer = None
    if not isinstance(answer, dict):
        raise refusal(response.status, None)
    if response.status >= 300:
        raise refusal(response.status, answer.get("error"))
    if answer.get("timed_out") or answer.get("_shards", {}).get("failed"):
        raise OutageError("some shards did not answer")
    return answer


def _unreachable(error: HTTPError) -> UnavailableError:
    if isinstance(error, SSLError):
        cause = getattr(error.args[0], "verify_message", "the handshake failed").rstrip(".")
        return UnavailableError(f"TLS with OpenSearch failed ({cause}). Check opensearch_url and opensearch_ca.")
    return OutageError(
        "no answer within opensearch_seconds" if isinstance(error, ReadTimeoutError) else "no connection"
    )


def _node(url: str, settings: Settings) -> tuple[str, dict[str, str]]:
    """Its address without credentials, and the headers to send it."""
    try:
        parts = urlsplit(url.strip())
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or parts.query or parts.fragment or "@" in parts.path:
        raise SearchappError(
            "opensearch_url is no address. Write it as https://HOST:9200, with commas between several, "
            "and put a password in opensearch_password."
        )
    user = unquote(parts.username or "") or settings.opensearch_user
    password = unquote(parts.password or "") or settings.opensearch_password.get_secret_value()
    headers = urllib3.make_headers(basic_auth=f"{user}:{password}", basic_auth_encoding="utf-8") if user else {}
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
    return address, headers | {"Content-Type": "application/json"}


def _trust(settings: Settings) -> ssl.SSLContext:
    authority = settings.opensearch_ca and settings.data / settings.opensearch_ca
    try:
        return ssl.create_default_context(cafile=authority)
    except OSError as error:
        raise SearchappError(f"Cannot read certificates from {authority}. Name a PEM file in opensearch_ca.") from error
