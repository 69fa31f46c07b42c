"""From a name to a reader."""

from searchapp.records import Reader
from searchapp.settings import Settings


def reader_named(settings: Settings, name: str) -> Reader:
    return Reader(name)
