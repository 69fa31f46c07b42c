"""An installation that several people use."""

import os
import re
from functools import cache

import pytest
from click.testing import CliRunner

from searchapp.access.accounts import Account, Accounts
from searchapp.access.passwords import hash_password
from searchapp.cli import main
from searchapp.settings import FILE_NAME
from searchapp.web.app import create_app
from tests.support import Site

PASSWORD = "correct horse battery"


class Office(Site):
    def write(self, files):
        usual = os.umask(0o022)
        try:
            self.drive.chmod(0o755)
            super().write(files)
        finally:
            os.umask(usual)

    def restrict(self, name, mode, uid=-1, gid=-1):
        if (uid, gid) != (-1, -1):
            needs_root()
            os.chown(self.drive / name, uid, gid)
        (self.drive / name).chmod(mode)

    def configure(self, lines):
        (self.data / FILE_NAME).write_text(f"meaning = false\nworkers = 1\n{lines}\n")

    def add_account(self, name, role="reader", groups=(), system_user=""):
        Accounts(self.settings).add(Account(name, role, groups, system_user, _hashed_password()))

    def token(self, name):
        return {"Authorization": f"Bearer {Accounts(self.settings).add_token(name)[1]}"}

    def client(self):
        """Each has an application of its own, as each server process does."""
        return create_app(self.settings).test_client()

    def signed_in(self, name):
        client = self.client()
        assert sign_in(client, name).status_code == 303
        return client

    def cli(self, *arguments, typed=None):
        return CliRunner().invoke(main, ["--data", str(self.data), *map(str, arguments)], input=typed)


def open_office(folder):
    """One open file, and one that only group 60001 may read."""
    office = Office(folder)
    office.write({"menu.txt": "The canteen serves soup.", "hr/pay.txt": "The canteen cook earns a fortune."})
    office.restrict("hr", gid=60001, mode=0o750)
    office.index()
    return office


def needs_root():
    if os.getuid():
        pytest.skip("only root can give files to other users")


def submit(client, page, action, fields=None, **options):
    """As a browser would: load the page, then send one of its forms."""
    token = re.search(r'name="csrf_token" value="(\w+)"', client.get(page, **options).text)[1]
    return client.post(action, data={"csrf_token": token, **(fields or {})}, **options)


def sign_in(client, name, password=PASSWORD, **options):
    return submit(client, "/sign-in", "/sign-in", {"name": name, "password": password}, **options)


def names_found(client, query="canteen", **options):
    response = client.get("/api/search", query_string={"q": query}, **options)
    assert response.status_code == 200, response.text
    return sorted(hit["name"] for hit in response.json["hits"])


@cache
def _hashed_password():
    return hash_password(PASSWORD)
