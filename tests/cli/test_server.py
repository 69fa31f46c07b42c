"""The server's processes over a long life."""

import socket
import time
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import psutil
import requests


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def mapped_generations(site):
    paths = []
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):  # it has just ended
            paths += [mapped.path for mapped in child.memory_maps()]
    return {path.split("/")[-2] for path in paths if path.startswith(str(site.data)) and "/generations/" in path}


def test_a_server_reindexes_and_shows_the_result_without_a_restart(site):
    site.index({"a.txt": "apples"})
    with site.serving("--reindex-every", "1s") as address:
        site.write({"b.txt": "bananas"})
        wait_for(lambda: requests.get(f"{address}/api/search?q=bananas").json()["total"], seconds=120)


def test_an_idle_server_lets_go_of_old_generations(site):
    site.index({"a.txt": "apples"})
    with site.serving() as address:
        for name in ("b", "c"):
            assert requests.get(f"{address}/search?q=apples").ok
            before = mapped_generations(site)
            site.index({f"{name}.txt": "bananas"})
            wait_for(lambda before=before: (now := mapped_generations(site)) and not now & before)


def test_the_open_connections_of_many_idle_browsers_keep_nobody_waiting(built_demo):
    with built_demo.serving() as address, ExitStack() as browsers:
        server = urlsplit(address)
        for _ in range(600):
            browsers.enter_context(socket.create_connection((server.hostname, server.port)))
        assert requests.get(f"{address}/health", timeout=20).ok
