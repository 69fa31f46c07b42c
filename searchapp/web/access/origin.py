"""Where a request comes from: which machine, through which proxy, and at which web site's bidding."""

import socket
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from flask import Request

from searchapp.access.sessions import ForbiddenError
from searchapp.errors import SearchappError
from searchapp.settings import Settings

_PROXY_SIGNS = frozenset(("HTTP_X_FORWARDED_FOR", "HTTP_X_FORWARDED_HOST", "HTTP_X_REAL_IP", "HTTP_FORWARDED"))


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def check_site(request: Request) -> None:
    """Another site may link to a page, and do no more: even the time that an answer takes tells something."""
    environ = request.environ
    if environ.get("HTTP_SEC_FETCH_SITE") in ("cross-site", "same-site") and not (
        request.method == "GET" and environ.get("HTTP_SEC_FETCH_DEST") == "document"
    ):
        raise ForbiddenError("Another web site made this request. Open searchapp itself and try again.")


def check_personal(request: Request) -> None:
    if not (
        is_loopback(request.remote_addr or "")
        and is_loopback(_host(request))
        and _PROXY_SIGNS.isdisjoint(request.environ)
    ):
        raise ForbiddenError(
            "Without sign-in, searchapp answers only on its own machine, as localhost. "
            "To share it, run: searchapp users add NAME --role admin"
        )


def check_host(request: Request, settings: Settings) -> None:
    """A site that points its own name at this server would otherwise read whatever needs no cookie."""
    if not _is_ours(_host(request), settings.url):
        raise SearchappError("This server is not known by that name. Its administrator can set url in the settings.")


def is_from_proxy(request: Request, settings: Settings) -> bool:
    return _is_proxy(request.remote_addr or "", settings)


def client_address(request: Request, settings: Settings) -> str:
    """Each proxy adds the address that it saw; only what trusted ones added is believed."""
    hops, address = request.headers.get("X-Forwarded-For", "").split(","), request.remote_addr or ""
    while hops and _is_proxy(address, settings) and _address(hops[-1].strip()):
        address = hops.pop().strip()
    return address


def _is_proxy(host: str, settings: Settings) -> bool:
    address = _address(host)
    return address is not None and any(address in network for network in settings.trusted_proxies)


def _host(request: Request) -> str:
    host: str = request.environ.get("HTTP_HOST", "").lower()
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


@lru_cache(256)
def _is_ours(host: str, url: str) -> bool:
    return bool(_address(host)) or host in ("localhost", socket.gethostname().lower(), urlsplit(url).hostname)


@lru_cache(1024)
def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None
