"""Serving on every core: one listening socket, and a waitress process for each."""

import gc
import logging
import multiprocessing
import signal
import socket
import subprocess
import threading
import time
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from weakref import WeakSet

import waitress

from searchapp.errors import SearchappError
from searchapp.indexing.background import start_reindex
from searchapp.records import OWNER
from searchapp.retrieval.library import Library
from searchapp.retrieval.request import Request
from searchapp.retrieval.search import search
from searchapp.retrieval.suggestions import suggest
from searchapp.retrieval.taxonomy import Taxonomy
from searchapp.retrieval.view import View
from searchapp.settings import Settings
from searchapp.web.admin.logs import start_logging
from searchapp.web.app import create_app
from searchapp.web.guard import check_address
from searchapp.workers import collect_seldom, die_with_parent

_THREADS = 4
_MOST_CONNECTIONS = 800  # a browser keeps up to six open, and a process may usually have 1,024 files
_IDLE_SECONDS = 30
_KEPT_BYTES = 2**24
_FOLLOW_SECONDS = 2
_MOST_REQUEST_BYTES = 2**20


def listen(settings: Settings, host: str, port: int) -> socket.socket:
    check_address(settings, host)
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise SearchappError(
            f"Cannot listen on {host}:{port} ({cause}). Choose another with --port or --host."
        ) from error


def serve(settings: Settings, listener: socket.socket, reindex_every: float | None = None) -> None:
    """Until interrupted. A process that dies is replaced."""
    start_logging()
    create_app(settings)  # what is wrong with the set-up is said once, here
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    servers: list[BaseProcess] = []
    reindexing: subprocess.Popen[bytes] | None = None
    due = time.monotonic() + (reindex_every or 0)
    try:
        while True:
            servers = [server for server in servers if server.is_alive()]
            while len(servers) < settings.workers:
                servers.append(multiprocessing.get_context("fork").Process(target=_answer, args=(settings, listener)))
                servers[-1].start()
            if reindex_every and time.monotonic() >= due and not (reindexing and reindexing.poll() is None):
                reindexing, due = start_reindex(settings), time.monotonic() + reindex_every
            if wait([server.sentinel for server in servers], timeout=0.5):
                time.sleep(1)
    except KeyboardInterrupt:
        pass
    finally:
        for process in filter(None, (*servers, reindexing)):
            process.kill()


def _answer(settings: Settings, listener: socket.socket) -> None:
    die_with_parent()
    app = create_app(settings)
    threading.Thread(target=_follow, args=(app.extensions["library"],), daemon=True).start()
    bytearray(_KEPT_BYTES)  # having freed this much, glibc keeps what searches free, and they fault no pages in
    gc.freeze()  # else a search now and then stalls while every module is scanned for garbage
    collect_seldom()
    waitress.serve(
        app,
        sockets=[listener],
        threads=_THREADS,
        connection_limit=_MOST_CONNECTIONS,
        channel_timeout=_IDLE_SECONDS,
        cleanup_interval=_IDLE_SECONDS // 6,
        asyncore_use_poll=True,
        max_request_body_size=_MOST_REQUEST_BYTES,
        url_scheme="https" if settings.is_https else "http",
        clear_untrusted_proxy_headers=False,  # the guard decides which proxies to believe
        _quiet=True,
    )


def _follow(library: Library) -> None:
    """Open each generation as it comes. Then no search waits for that, an idle server lets go of deleted files, and a
    disk that fills later does no harm: SQLite needs room to open the catalogue, but none to go on reading it."""
    rehearsed: WeakSet[Taxonomy] = WeakSet()
    while True:
        try:
            with suppress(SearchappError), library.view(OWNER) as view:
                if view.taxonomy not in rehearsed:
                    rehearsed.add(view.taxonomy)
                    gc.collect()  # a cycle would keep an old generation's files open for as long as we are idle
                    _rehearse(view)
        except Exception:
            logging.getLogger(__name__).exception("cannot follow the index")
        time.sleep(_FOLLOW_SECONDS)


def _rehearse(view: View) -> None:
    """Load the models and tables for which the first person to type would wait a second."""
    suggest(view, "report")
    search(view, Request("report"))
