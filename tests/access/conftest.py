import tempfile
from pathlib import Path

import pytest

from tests.access.office import Office


@pytest.fixture
def open_folder():
    """pytest's own folders are closed to everyone else, which would hide all that is in them."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder).resolve()


@pytest.fixture
def office(open_folder):
    """One open file, and one that only group 60001 may read."""
    office = Office(open_folder)
    office.write({"menu.txt": "The canteen serves soup.", "hr/pay.txt": "The canteen cook earns a fortune."})
    office.restrict("hr", gid=60001, mode=0o750)
    office.index()
    return office
