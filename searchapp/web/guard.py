"""Who is asking."""

from flask import Flask, g

from searchapp.errors import SearchappError
from searchapp.records import OWNER
from searchapp.settings import Settings


def install_guard(app: Flask, settings: Settings) -> None:
    app.jinja_env.globals["csrf_token"] = lambda: ""

    @app.before_request
    def identify() -> None:
        g.reader, g.may_curate, g.may_administer, g.is_signed_in = OWNER, True, True, False


def check_address(settings: Settings, host: str) -> None:
    if host not in ("127.0.0.1", "::1", "localhost"):
        raise SearchappError(f"Refusing to listen on {host} without sign-in.")
