"""Text engines. An engine knows words and document numbers, and nothing of tags, folders or readers' names."""

from pathlib import Path

from searchapp.settings import Settings
from searchapp.storage.engines.protocol import Engine, UnusableIndexError


def open_engine(settings: Settings, build: Path) -> Engine:
    folder, record = build / "engine", build / "opensearch.json"
    if settings.opensearch_url:
        from searchapp.storage.engines.opensearch.engine import OpenSearchEngine

        if folder.exists():
            raise UnusableIndexError("The index was built with the embedded engine", "Unset opensearch_url, or run")
        return OpenSearchEngine(settings, record)

    from searchapp.storage.engines.embedded import TantivyEngine

    if record.exists():
        raise UnusableIndexError("The index was built on OpenSearch", "Set opensearch_url again, or run")
    return TantivyEngine(folder)
