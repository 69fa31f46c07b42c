"""Text engines. An engine knows words and document numbers, and nothing of tags, folders or readers' names."""

from pathlib import Path

from searchapp.settings import Settings
from searchapp.storage.engines.protocol import Engine


def open_engine(settings: Settings, build: Path) -> Engine:
    from searchapp.storage.engines.embedded import TantivyEngine

    return TantivyEngine(build / "engine")
