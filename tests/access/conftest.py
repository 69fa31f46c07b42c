import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.access.office import Office, open_office


@pytest.fixture(scope="module", autouse=True)
def _worker(one_worker):
    pass


@contextmanager
def _open_folder():
    """pytest's own folders are closed to everyone else, which would hide all that is in them."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder).resolve()


@pytest.fixture
def open_folder():
    with _open_folder() as folder:
        yield folder


@pytest.fixture(scope="session")
def first_office():
    with _open_folder() as folder:
        (folder / "office").mkdir()
        (folder / "office").chmod(0o755)
        yield open_office(folder / "office").root.rename(folder / "first")


@pytest.fixture
def office(first_office):
    """A copy in the place where it was indexed, with its files' owners."""
    root = first_office.with_name("office")
    subprocess.run(["cp", "-a", first_office, root], check=True)
    yield Office(root)
    shutil.rmtree(root)
