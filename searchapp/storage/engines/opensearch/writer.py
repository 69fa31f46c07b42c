"""Writing to an OpenSearch index in bulk. A document's number is its id, so a request can safely be sent again."""

import time

import orjson

from searchapp.storage.engines.opensearch.client import Client, refusal
from searchapp.storage.engines.opensearch.reader import search
from searchapp.storage.engines.protocol import MOST_RANKED, WORD_BITS, stored_fields
from searchapp.storage.engines.queries import Entry

_BULK_BYTES = 4_000_000
_GRACE_SECONDS = 2


def let_searches_end() -> None:
    """A search holds no snapshot of a remote index, so those begun before a publication get time to finish."""
    time.sleep(_GRACE_SECONDS)


class OpenSearchWriter:
    def __init__(self, client: Client, index: str) -> None:
        self._client, self._index = client, index
        self._actions: list[bytes] = []
        self._size = 0

    def add(self, number: int, generation: int, entry: Entry) -> None:
        self._queue(_action("index", number) + orjson.dumps(stored_fields(number, generation, entry)) + b"\n")

    def delete(self, numbers: list[int]) -> None:
        let_searches_end()
        self._delete(numbers)

    def delete_after(self, generation: int) -> None:
        later = {"query": {"range": {"generation": {"gt": generation}}}, "size": MOST_RANKED, "sort": "number"}
        self.commit()
        while hits := search(self._client, self._index, later)["hits"].get("hits"):
            self._delete([hit["sort"][0] for hit in hits])
            self.commit()

    def commit(self) -> None:
        self._send()
        self._client.request("POST", f"/{self._index}/_refresh")

    def close(self) -> None:
        self._actions.clear()

    def _delete(self, numbers: list[int]) -> None:
        # Apart from additions, since a retry could change their order.
        self._send()
        for number in numbers:
            self._queue(_action("delete", number))
        self._send()

    def _queue(self, action: bytes) -> None:
        if self._size + len(action) > _BULK_BYTES:
            self._send()
        self._actions.append(action)
        self._size += len(action)

    def _send(self) -> None:
        if self._actions:
            self._client.retrying(self._send_once)

    def _send_once(self) -> None:
        """Items fail one by one; those stay queued."""
        path = f"/{self._index}/_bulk?require_alias=true&filter_path=items.*.status,items.*.error.type"
        items = self._client.request_once("POST", path, b"".join(self._actions))["items"]
        outcomes = (outcome for item in items for outcome in item.values())
        failed = [pair for pair in zip(self._actions, outcomes, strict=True) if "error" in pair[1]]
        self._actions = [action for action, _ in failed]
        self._size = sum(map(len, self._actions))
        if failed:
            raise refusal(failed[0][1]["status"], failed[0][1]["error"])


def _action(name: str, number: int) -> bytes:
    # A word of the bitmap stays on one shard, so that shards add no buckets.
    return orjson.dumps({name: {"_id": str(number), "routing": str(number // WORD_BITS)}}) + b"\n"
