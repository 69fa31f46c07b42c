"""Commands that serve the pages and the API."""

import re
import socket

import click

from searchapp.cli.terminal import terminal_progress
from searchapp.indexing.demo import build_demo
from searchapp.settings import Settings, load_settings
from searchapp.storage.snapshots import Snapshots
from searchapp.web import server

_SECONDS = {"s": 1, "": 60, "m": 60, "h": 3600, "d": 86400}

_host = click.option("--host", default="127.0.0.1", show_default=True)
_port = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)


def _seconds(interval: str) -> float:
    if not (parts := re.fullmatch(r"(\d+(?:\.\d+)?) ?([smhd]?)", interval.lower())) or not float(parts[1]):
        raise click.BadParameter("write it as 30s, 15m, 6h or 1d")
    return float(parts[1]) * _SECONDS[parts[2]]


@click.command()
@_host
@_port
@click.option("--reindex-every", type=_seconds, metavar="TIME", help="Reindex this often: 30s, 15m, 6h or 1d.")
@click.pass_obj
def serve(settings: Settings, host: str, port: int, reindex_every: float | None) -> None:
    """Serve the search pages and the API."""
    with server.listen(settings, host, port) as listener:
        Snapshots(settings).check()
        _announce(listener)
        server.serve(settings, listener, reindex_every)


@click.command()
@_host
@_port
@click.pass_obj
def demo(own: Settings, host: str, port: int) -> None:
    """Index the sample documents, in a data directory of their own, and serve them."""
    settings = load_settings(own.data / "demo")
    with server.listen(settings, host, port) as listener:
        with terminal_progress() as progress:
            build_demo(settings, progress)
        _announce(listener)
        server.serve(settings, listener)


def _announce(listener: socket.socket) -> None:
    host, port = listener.getsockname()[:2]
    click.echo(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}/ (Ctrl+C stops it)")
