"""Queries over one generation of an OpenSearch index."""

import time
from functools import reduce
from typing import Any

import numpy as np
import orjson
from xxhash import xxh3_64_hexdigest

from searchapp.records import Mask
from searchapp.storage.engines.opensearch.client import Client
from searchapp.storage.engines.opensearch.translation import MOST_CLAUSES, Json, clause_count, fitting_groups, translate
from searchapp.storage.engines.protocol import EngineReader, Ranked, check_complete
from searchapp.storage.engines.queries import Boolean, Boost, Query, Words

_RECOUNT_SECONDS = 1
_ANSWER = "timed_out,_shards.failed,hits.total,hits.hits.sort,aggregations"


def search(client: Client, index: str, body: Json, options: str = "") -> Any:
    """Of all shards, or not at all."""
    return client.request(
        "POST", f"/{index}/_search?allow_partial_search_results=false&filter_path={_ANSWER}{options}", body
    )


class OpenSearchReader(EngineReader):
    def __init__(self, client: Client, index: str, generation: int, documents: int) -> None:
        self._client, self._index, self._documents = client, index, documents
        self._published = {"range": {"generation": {"lte": generation}}}
        self._recount()

    def match(self, query: Query, within: Mask) -> Mask:
        """A query with more clauses than a cluster takes is asked in parts."""
        if clause_count(query) <= MOST_CLAUSES:
            return super().match(query, within)
        whole = _as_boolean(query)
        for group in fitting_groups(whole.must):
            within = self.match(_joined(group, Boolean(must=group)), within) if within.any() else within
        if whole.should and not whole.must:
            within = self._any(whole.should, within)
        return within & ~self._any(whole.must_not, within)

    def rank(self, query: Query, within: Mask, limit: int) -> Ranked:
        """Of a query with too many clauses, all decide what matches, and the first that fit decide the order."""
        if clause_count(query) <= MOST_CLAUSES:
            return super().rank(query, within, limit)
        return super().rank(Boolean(must=(Boolean(),), should=_scoring_start(query)), self.match(query, within), limit)

    def _any(self, queries: tuple[Query, ...], within: Mask) -> Mask:
        parts = (self.match(_joined(group, Boolean(should=group)), within) for group in fitting_groups(queries))
        return reduce(np.logical_or, parts, np.zeros_like(within))

    def _top(self, query: Query, limit: int, among: list[int] | None) -> Ranked:
        scored = translate(query)
        named = [] if among is None else [{"terms": {"number": among}}]
        body = {
            "query": {"bool": {"must": scored, "filter": [self._published, *named]}},
            "size": limit if among is None else min(limit, len(among)),
            "sort": ["_score", "number"],
            "stored_fields": "_none_",
        }
        # Word frequencies are those of all shards. They differ slightly between copies of a shard, so every page of
        # one query goes to the same copies.
        copies = xxh3_64_hexdigest(orjson.dumps(scored))
        answer = self._search(body, f"&search_type=dfs_query_then_fetch&preference={copies}")
        keys = [hit["sort"] for hit in answer.get("hits", {}).get("hits", ())]
        return Ranked.of((number for _, number in keys), (score for score, _ in keys))

    def _aggregate(self, query: Query, request: dict[str, Any], numbers: range | None) -> dict[str, Any]:
        span = [{"range": {"number": {"gte": numbers.start, "lt": numbers.stop}}}] if numbers else []
        body = {"query": {"bool": {"filter": [translate(query), self._published, *span]}}, "size": 0, "aggs": request}
        aggregations: dict[str, Any] = self._search(body)["aggregations"]
        return aggregations

    def _search(self, body: Json, options: str = "") -> Any:
        answer = search(self._client, self._index, body | {"track_total_hits": False}, options)
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            self._recount()
        return answer

    def _recount(self) -> None:
        """Unlike mapped files, a remote index can change under us: restored from an old snapshot, say."""
        answer = search(self._client, self._index, {"query": self._published, "size": 0, "track_total_hits": True})
        check_complete(answer["hits"]["total"]["value"], self._documents)
        self._counted = time.monotonic()


def _joined(group: tuple[Query, ...], whole: Boolean) -> Query:
    return group[0] if len(group) == 1 else whole


def _as_boolean(query: Query) -> Boolean:
    while not isinstance(query, Boolean):
        assert isinstance(query, Boost | Words), "nothing else has several clauses"
        query = query.query if isinstance(query, Boost) else query.as_pairs()
    return query


def _scoring_start(query: Query) -> tuple[Query, ...]:
    whole = _as_boolean(query)
    group = next(fitting_groups(whole.must + whole.should), ())
    return _scoring_start(group[0]) if group and clause_count(group[0]) > MOST_CLAUSES else group
