"""Reuters on two OpenSearch nodes and Dask, beside the embedded engine and local workers; and what a document costs.

python -m benchmarks.cluster DATA_SETS_FOLDER
"""

import gzip
import json
import random
import re
import resource
import struct
import subprocess
import sys
import tempfile
import time
import tracemalloc
from array import array
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.dask_cluster import DaskCluster, kill
from benchmarks.harness import command
from benchmarks.opensearch_node import ask, free_port, opensearch_node
from searchapp.content.sources import Sources
from searchapp.errors import UnavailableError
from searchapp.indexing.labelling import label
from searchapp.indexing.meaning_stage import update_meaning
from searchapp.indexing.reindex import reindex
from searchapp.indexing.run import Run, open_run
from searchapp.indexing.tag_stage import update_tags
from searchapp.indexing.text_stage import update_text
from searchapp.progress import Progress
from searchapp.records import OWNER
from searchapp.retrieval.facets.nodes import Node
from searchapp.retrieval.library import Library
from searchapp.retrieval.request import Request
from searchapp.retrieval.search import Results, search
from searchapp.settings import FILE_NAME, Settings, load_settings
from searchapp.storage.arrays import write_arrays
from searchapp.storage.builds import Builds
from searchapp.storage.catalogue import Catalogue
from searchapp.tagging.categories.review import SCORES_LAYER

QUERIES = 200
MEANING_SAMPLE = 20  # one document in so many
_FORMS = "{0}", "{0} {1}", '"{0} {1}"', '"{0} {2}"~3', "{0} OR {1}", "{0} NOT {1}", "{0:.3}*", "{0}~", "title:{0}"


def counts(results: Results) -> list[tuple[str, int]]:
    """The total, and every node shown, by its path in its hierarchy."""

    def below(path: str, nodes: list[Node]) -> Iterator[tuple[str, int]]:
        for node in nodes:
            yield f"{path} > {node.key}", node.count
            yield from below(f"{path} > {node.key}", node.children)

    return [("", results.total), *(pair for facet in results.facets for pair in below(facet.name, facet.nodes))]


def contents(settings: Settings) -> dict[str, list[tuple]]:
    """All that reading and tagging wrote. Tags go by key, since their ids depend on when a run published."""
    with closing(Catalogue(Builds(settings).current()).sql) as sql:
        keys, names = dict(sql.execute("SELECT id, key FROM tags")), dict(sql.execute("SELECT id, name FROM names"))

        def rows(table: str) -> list[tuple]:
            return sql.execute(f"SELECT * FROM {table} ORDER BY 1, 2").fetchall()

        def mentions(packed: bytes) -> list[tuple]:
            return [(keys[tag], *span, names.get(kind)) for tag, *span, kind in struct.iter_unpack("4i", packed)]

        def scores(layer: str, packed: bytes | None) -> object:
            is_keyed = layer == SCORES_LAYER
            return [(keys[tag], *rest) for tag, *rest in struct.iter_unpack("iff", packed)] if is_keyed else packed

        return {table: rows(table) for table in ("documents", "contents", "vectors", "pending")} | {
            "tags": sorted(row[1:] for row in rows("tags")),
            "layers": [
                (number, layer, [(keys[abs(tag)], tag > 0) for tag in array("i", tags)], scores(layer, packed))
                for number, layer, tags, packed in rows("layers")
            ],
            "mentions": [(number, mentions(packed)) for number, packed in rows("mentions")],
            "statements": sorted((keys[one], how, keys[other], *rest) for one, how, other, *rest in rows("statements")),
        }


def installation(data: Path, source: Path, **settings: object) -> Settings:
    data.mkdir()
    (data / FILE_NAME).write_text("".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items()))
    Sources(load_settings(data)).add([source])
    return load_settings(data)


def cpu_seconds() -> tuple[float, float]:
    """Of this process, and of its children that have ended."""
    own, children = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return own.ru_utime + own.ru_stime, children.ru_utime + children.ru_stime


def time_stage(name: str, stage: Callable[[Run], None], settings: Settings, documents: int) -> None:
    before = cpu_seconds()
    with open_run(settings, Progress()) as run:
        stage(run)
        run.publish()
    own, workers = (1000 * (now - then) / documents for now, then in zip(cpu_seconds(), before, strict=True))
    print(f"CPU a document, {name}: coordinator {own:.2f} ms, workers {workers:.2f} ms")


def size_of(paths: Iterable[Path]) -> int:
    return sum(path.stat().st_size for path in paths if path.is_file())


def report_costs(local: Settings, documents: int) -> None:
    time_stage("text", partial(update_text, confirm_removal=False), local, documents)
    time_stage("terms and entities", update_tags, local, documents)
    time_stage("categories", label, local, documents)
    build = Builds(local).current()
    for name in "catalogue*", "lexicon/*", "engine/*", "generations/*/*":
        print(f"Bytes a document, {name}: {size_of(build.glob(name)) / documents:,.0f}")
    with closing((catalogue := Catalogue(build)).sql), tempfile.TemporaryDirectory() as scratch:
        started = time.process_time()
        write_arrays(catalogue, Path(scratch), 1)
        microseconds = 1e6 * (time.process_time() - started) / documents
        tracemalloc.start()
        write_arrays(catalogue, Path(scratch), 1)
        peak = tracemalloc.get_traced_memory()[1] / documents
        tracemalloc.stop()
    print(f"Publishing, a document: {microseconds:.0f} µs of CPU, {peak:,.0f} bytes at the peak")


def report_meaning(folder: Path, lines: list[bytes]) -> None:
    (source := folder / "sample.jsonl").write_bytes(b"\n".join(lines))
    settings = installation(folder / "sample", source, workers=1)
    reindex(settings, until="text")
    time_stage(f"meaning (on {len(lines):,})", update_meaning, settings, len(lines))
    stored = sum(len(starts) + len(vectors) for _, starts, vectors in contents(settings)["vectors"])
    mapped = size_of(Builds(settings).current().glob("generations/*/meanings.*"))
    print(f"Bytes a document, vectors: {stored / len(lines):,.0f} stored, {mapped / len(lines):,.0f} in arrays")


def answer(library: Library, request: Request) -> Results:
    with library.view(OWNER) as view:
        return search(view, request)


def draw_requests(texts: list[str], library: Library) -> list[Request]:
    """Of every form. Half have a filter from their own page."""
    chance, requests = random.Random(1), []
    while len(requests) < QUERIES:
        if len(words := re.findall(r"[a-z]{3,}", chance.choice(texts).lower())) > 3:
            at = chance.randrange(len(words) - 3)
            request = Request(chance.choice(_FORMS).format(*words[at : at + 3]), mode="keyword")
            keys = [node.key for facet in answer(library, request).facets for node in facet.nodes]
            requests.append(replace(request, filters=(chance.choice(keys),)) if keys and len(requests) % 2 else request)
    return requests


def report_agreement(moment: str, library: Library, expected: dict[Request, Results]) -> None:
    pairs, errors = [], 0
    for request, results in expected.items():
        try:
            pairs.append((results, answer(library, request)))
        except UnavailableError:
            errors += 1
    shown = [(dict(counts(one)), dict(counts(other))) for one, other in pairs]
    agreeing = [one[node] == other[node] for one, other in shown for node in one.keys() & other.keys()]
    shared = sum(len({hit.id for hit in one.hits} & {hit.id for hit in other.hits}) for one, other in pairs)
    print(
        f"{moment}: {errors} errors in {len(expected)} searches;"
        f" {sum(one.total == other.total for one, other in pairs)} have the embedded engine's total,"
        f" and {sum(one == other for one, other in shown)} its very facets;"
        f" {sum(agreeing):,} of {len(agreeing):,} counts that both show are equal;"
        f" {shared / max(1, sum(len(one.hits) for one, _ in pairs)):.1%} of first-page hits are the same"
    )


def start_nodes(first: ExitStack, second: ExitStack) -> list[str]:
    """The first is the cluster manager, and the one that searches go to: the worse one to lose."""
    port = free_port()
    shared = {"discovery.seed_hosts": [f"127.0.0.1:{port}"], "cluster.initial_cluster_manager_nodes": ["first"]}
    nodes = (first, {"node.name": "first", "transport.port": port}), (second, {"node.name": "second"})
    return [stack.enter_context(opensearch_node(1024, settings=shared | own, brief=True)) for stack, own in nodes]


def index_on_cluster(folder: Path, source: Path, urls: list[str]) -> Settings:
    with DaskCluster(folder) as dask:
        doomed, *_ = dask.add_workers(3)
        chosen = {"opensearch_url": ",".join(urls), "opensearch_shards": 3, "dask_scheduler": dask.address}
        settings = installation(folder / "cluster", source, meaning=False, opensearch_seconds=60, **chosen)
        with subprocess.Popen(command(settings.data, "reindex")) as run:
            while run.poll() is None and not (any(settings.data.glob("index/*/lexicon")) and dask.all_are_busy()):
                time.sleep(0.5)
            print("A Dask worker is killed during the run:", run.poll() is None)
            kill(doomed)
        if run.returncode:
            raise SystemExit("Indexing on the cluster failed.")
    return settings


def compare(local: Settings, folder: Path, source: Path, texts: list[str]) -> None:
    with ExitStack() as first, ExitStack() as second, ThreadPoolExecutor() as threads:
        urls = start_nodes(first, second)
        cluster = index_on_cluster(folder, source, urls)
        ours, theirs = contents(local), contents(cluster)
        for table, rows in ours.items():
            print(f"Dask, {table}: {len(rows):,} rows, {'the same as' if rows == theirs[table] else 'UNLIKE'} local")

        ask(f"{urls[0]}/_cluster/health?wait_for_status=green&timeout=100s")
        shards = ask(f"{urls[0]}/_cat/shards/searchapp-*?format=json&bytes=b")
        print("Shards:", ", ".join(sorted(f"{one['shard']}{one['prirep']} on {one['node']}" for one in shards)))
        ask(f"{urls[0]}/searchapp-*/_flush", "POST")
        store = ask(f"{urls[0]}/searchapp-*/_stats/store")["_all"]["primaries"]["store"]["size_in_bytes"]
        print(f"Bytes a document, OpenSearch without replicas: {store / len(texts):,.0f}")

        embedded, remote = Library(local), Library(cluster)
        expected = {request: answer(embedded, request) for request in draw_requests(texts, embedded)}
        totals = sorted(results.total for results in expected.values())
        print(f"Totals from {totals[0]} to {totals[-1]:,}, median {totals[len(totals) // 2]}")
        report_agreement("Two nodes", remote, expected)
        during = threads.submit(report_agreement, "While a node is killed", remote, expected)
        time.sleep(0.5)
        first.close()
        during.result()
        report_agreement("A new server, with the node left", Library(cluster), expected)


def main(data_sets: Path, folder: Path) -> None:
    source = data_sets / "reuters" / "all.jsonl.gz"
    lines = gzip.decompress(source.read_bytes()).splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    print(f"{len(lines):,} documents of {sum(map(len, texts)) / len(lines):,.0f} characters")
    local = installation(folder / "local", source, meaning=False)
    report_costs(local, len(lines))
    report_meaning(folder, lines[::MEANING_SAMPLE])
    compare(local, folder, source, texts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
