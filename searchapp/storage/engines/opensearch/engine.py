"""A build's index on a cluster: its names, its creation, and the alias that follows the live build.

searchapp-SITE              alias of the live build's index, for other tools
searchapp-SITE-BUILD        alias by which we read and write; were the index lost, a write could not create another
searchapp-SITE-BUILD-index  the index
"""

import logging
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

from searchapp.errors import SearchappError
from searchapp.settings import Settings
from searchapp.storage.engines.opensearch.client import Client, ExistsError
from searchapp.storage.engines.opensearch.reader import OpenSearchReader
from searchapp.storage.engines.opensearch.translation import ANALYSIS, MAPPINGS
from searchapp.storage.engines.opensearch.writer import OpenSearchWriter, let_searches_end
from searchapp.storage.engines.protocol import MOST_NAMED, UnusableIndexError
from searchapp.storage.kept import KeptFile

_RECORD_FORMAT = 1
_SUFFIX = "-index"
_log = logging.getLogger(__name__)


class OpenSearchEngine:
    def __init__(self, settings: Settings, record: Path) -> None:
        """The record, a file in the build's folder, names the index and the data directory that may change it."""
        self._settings = settings
        self._record = KeptFile(record, _RECORD_FORMAT)
        self._owner = str(settings.data.resolve())

    def reader(self, generation: int, documents: int) -> OpenSearchReader:
        if not (name := self._record.read().get("name")):
            raise UnusableIndexError("This build has no index on OpenSearch")
        return OpenSearchReader(Client(self._settings), name, generation, documents)

    def check(self, generation: int, documents: int) -> None:
        if (owner := self._record.read().get("data", self._owner)) != self._owner:
            raise UnusableIndexError(
                f"The index on OpenSearch belongs to the data directory {owner}, and a copy must not change it",
                f"If the directory was moved, correct the path in {self._record.path}; else run",
            )
        if generation:
            self.reader(generation, documents)

    def writer(self) -> OpenSearchWriter:
        hasty, patient = Client(self._settings), Client(self._settings, patient=True)
        if not self._record.read():
            alias = next((own["alias"] for own in self._own_records()), f"searchapp-{secrets.token_hex(4)}")
            with self._record.editing() as record:
                record.update(data=self._owner, alias=alias, name=f"{alias}-{secrets.token_hex(6)}")
        name = self._record.read()["name"]
        if not _indexes(hasty, name):
            with suppress(ExistsError):  # the answer to an earlier try was lost
                patient.request("PUT", f"/{name}{_SUFFIX}", self._definition(name))
        return OpenSearchWriter(patient, name)

    def go_live(self) -> None:
        record = self._record.read()
        if record.get("data") != self._owner:
            return
        client, alias, live = Client(self._settings), record["alias"], record["name"] + _SUFFIX
        kept = {own["name"] + _SUFFIX for own in self._own_records()}
        try:
            indexes = _indexes(client, f"{alias}-")
            if wrong := [index for index, aliases in indexes.items() if (alias in aliases) != (index == live)]:
                actions = [{"add" if index == live else "remove": {"index": index, "alias": alias}} for index in wrong]
                client.request("POST", "/_aliases", {"actions": actions})
            if replaced := [index for index in indexes if index.endswith(_SUFFIX) and index not in kept]:
                let_searches_end()
                client.request("DELETE", f"/{','.join(replaced)}?ignore_unavailable=true")
        except SearchappError as error:
            _log.warning(
                "The index is live. Moving %s or dropping old indexes waits for the next run: %s", alias, error
            )

    def _own_records(self) -> list[dict[str, Any]]:
        """Of this data directory's builds. A copy of a directory has none, and so gets new names."""
        path = self._record.path
        records = (KeptFile(other, _RECORD_FORMAT).read() for other in path.parent.parent.glob(f"*/{path.name}"))
        return [record for record in records if record.get("data") == self._owner]

    def _definition(self, name: str) -> dict[str, Any]:
        settings = {
            "number_of_shards": self._settings.opensearch_shards,
            "number_of_replicas": self._settings.opensearch_replicas,
            "replication.type": "DOCUMENT",  # with segment replication, a replica lags behind a refresh
            "refresh_interval": -1,
            "max_result_window": MOST_NAMED,
            "analysis": ANALYSIS,
        }
        return {"settings": settings, "mappings": MAPPINGS, "aliases": {name: {}}}


def _indexes(client: Client, start: str) -> dict[str, list[str]]:
    """Those whose name starts so, with their aliases."""
    return {index: list(found["aliases"]) for index, found in client.request("GET", f"/{start}*/_alias").items()}
