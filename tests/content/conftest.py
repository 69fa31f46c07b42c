import pytest

from searchapp.content.files import read_file
from searchapp.settings import Settings


@pytest.fixture
def read(tmp_path):
    """Saves a file and reads it; keywords other than `ocr` are settings."""

    def save_and_read(name, data, ocr=False, **settings):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return read_file(tmp_path / name, Settings(data=tmp_path, **settings), ocr)

    return save_and_read
