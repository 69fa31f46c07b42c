"""The peers, each at its best, asked for ten highlighted hits, the total and the facet counts."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import orjson
from whoosh import analysis, fields, index, qparser, query, sorting

from benchmarks.harness import Call, Client
from benchmarks.opensearch_node import free_port
from benchmarks.speed.workload import Query, Workload
from searchapp.workers import batches

_BULK = 2000
_BULK_CLIENTS = 2
_SNIPPET = 240


class OpenSearch:
    def __init__(self, url: str) -> None:
        self.url = url

    def load(self, name: str, documents: list[dict], facets: dict[str, int]) -> float:
        """Seconds until all is searchable. The requests are made ready first, and nothing refreshes meanwhile."""
        client = Client(self.url)
        analyser = {"tokenizer": "standard", "filter": ["lowercase", "asciifolding", "snowball"]}
        settings = {"number_of_replicas": 0, "refresh_interval": -1, "analysis": {"analyzer": {"default": analyser}}}
        text = {"type": "text", "index_options": "offsets"} if facets else {"type": "text"}
        properties = {"id": {"type": "keyword"}, "title": text, "text": text}
        properties |= {field: {"type": "keyword", "eager_global_ordinals": True} for field in facets}
        client.json(f"/{name}", {"settings": settings, "mappings": {"properties": properties}}, "PUT")
        bodies = [
            b"".join(b'{"index":{}}\n%s\n' % orjson.dumps(document) for document in batch)
            for batch in batches(documents, _BULK)
        ]

        def send(body: bytes) -> None:
            answer = Client(self.url).send(Call(f"/{name}/_bulk?filter_path=errors", body), "application/x-ndjson")
            if orjson.loads(answer)["errors"]:
                raise RuntimeError("OpenSearch refused documents")

        started = time.perf_counter()
        with ThreadPoolExecutor(_BULK_CLIENTS) as pool:
            list(pool.map(send, bodies))
        client.json(f"/{name}/_refresh", method="POST")
        return time.perf_counter() - started

    def merge(self, name: str) -> None:
        for step in ("_forcemerge?max_num_segments=1", "_flush", "_refresh"):
            Client(self.url).json(f"/{name}/{step}", method="POST")

    def drop(self, name: str) -> None:
        Client(self.url).json(f"/{name}", method="DELETE")

    @staticmethod
    def call(asked: Query, facets: dict[str, int], terms: str = "terms") -> Call:
        """`terms` is the kind of aggregation for the compound terms."""
        words = {"multi_match": {"query": asked.text, "fields": ["title", "text"], "operator": "and"}}
        body = {
            "query": {"bool": {"must": words, "filter": [{"term": {asked.facet: asked.tag}}] if asked.tag else []}},
            "track_total_hits": True,
            "_source": ["id", "title"],
            "highlight": {"fields": {"text": {"fragment_size": _SNIPPET, "number_of_fragments": 1}}},
            "aggs": {
                field: {terms if field == "tags_terms" else "terms": {"field": field, "size": size}}
                for field, size in facets.items()
            },
        }
        return Call("/tagged/_search?request_cache=false", orjson.dumps(body))


@contextmanager
def meilisearch(work: Workload) -> Iterator[str]:
    if not (program := shutil.which("meilisearch")):
        raise SystemExit("Meilisearch is not installed. Put meilisearch on PATH.")
    address = f"127.0.0.1:{free_port()}"
    line = [program, "--no-analytics", "--http-addr", address, "--log-level=ERROR", "--http-payload-size-limit=2GB"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(line, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server,
    ):
        try:
            _load_meilisearch(f"http://{address}", work)
            yield f"http://{address}"
        finally:
            server.kill()


def _load_meilisearch(url: str, work: Workload) -> None:
    for _ in range(100):
        with suppress(OSError):
            Client(url).json("/health")
            break
        time.sleep(0.2)
    settings = {
        "searchableAttributes": ["title", "text"],
        "filterableAttributes": list(work.facets),
        "typoTolerance": {"enabled": False},
        "faceting": {"maxValuesPerFacet": max(work.facets.values())},
        "pagination": {"maxTotalHits": len(work.documents)},
    }
    Client(url).json("/indexes/tagged/settings", settings, "PATCH")
    _wait_for(url, Client(url).json("/indexes/tagged/documents?primaryKey=id", work.documents))


def order_meilisearch_facets(url: str, order: str) -> None:
    """Only "count" gives the page that the others give. "alpha" is its default, and stops at the first names."""
    _wait_for(url, Client(url).json("/indexes/tagged/settings/faceting", {"sortFacetValuesBy": {"*": order}}, "PATCH"))


def _wait_for(url: str, task: dict) -> None:
    while (state := Client(url).json(f"/tasks/{task['taskUid']}"))["status"] != "succeeded":
        if state["error"]:
            raise RuntimeError(state["error"])
        time.sleep(1)


def meilisearch_call(asked: Query, facets: dict[str, int]) -> Call:
    body = {
        "q": asked.text + " ",  # else the last word is a prefix
        "matchingStrategy": "all",
        "filter": f'{asked.facet} = "{asked.tag}"' if asked.tag else None,
        "limit": 10,
        "facets": list(facets),
        "attributesToRetrieve": ["id", "title"],
        "attributesToCrop": ["text"],
        "attributesToHighlight": ["text"],
        "cropLength": _SNIPPET // 6,
    }
    return Call("/indexes/tagged/search", orjson.dumps(body))


def whoosh_milliseconds(documents: list[dict], facets: dict[str, int], queries: list[Query]) -> list[float]:
    """In this process, so without the cost of HTTP."""
    text = fields.TEXT(analysis.StemmingAnalyzer(stoplist=None), stored=True)
    schema = fields.Schema(id=fields.STORED, text=text, **{field: fields.KEYWORD(vector=True) for field in facets})
    with tempfile.TemporaryDirectory() as folder:
        built = index.create_in(folder, schema)
        with built.writer(limitmb=1024) as writer:
            for document in documents:
                tags = {field: " ".join(document.get(field, "-")) for field in facets}  # it fails on an empty one
                writer.add_document(id=document["id"], text=f"{document['title']}\n{document['text']}", **tags)
        parser, times = qparser.QueryParser("text", schema), []
        with built.searcher() as searcher:
            for asked in queries:
                started = time.perf_counter()
                found = searcher.search(
                    parser.parse(asked.text),
                    filter=query.Term(asked.facet, asked.tag) if asked.tag else None,
                    groupedby={field: sorting.FieldFacet(field, allow_overlap=True) for field in facets},
                    maptype=sorting.Count,
                )
                len(found), [hit.highlights("text", top=1) for hit in found]
                times.append(1000 * (time.perf_counter() - started))
    return times
