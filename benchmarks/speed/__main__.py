"""The same page from searchapp and its peers, in one run: python -m benchmarks.speed CORPUS.jsonl DATA"""

import os
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import click
import numpy as np
import orjson

from benchmarks.harness import Call, Client, command, read_corpus, seconds_of, serving
from benchmarks.opensearch_node import opensearch_node
from benchmarks.speed.peers import (
    OpenSearch,
    meilisearch,
    meilisearch_call,
    order_meilisearch_facets,
    whoosh_milliseconds,
)
from benchmarks.speed.workload import Query, Workload, workload

PARTS = ("load", "search", "significant", "meilisearch", "whoosh", "throughput")
OURS = "searchapp, keyword API"
CLIENTS = 16
ROUNDS = 5
WARMING_ROUNDS = 40  # the JVM goes on compiling for thousands of requests

Calls = dict[str, tuple[str, list[Call]]]
"""By contender: its address, and its call for each query."""


@click.command()
@click.argument("corpus", type=Path)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--only", multiple=True, type=click.Choice(PARTS))
@click.option("--queries", default=200)
@click.option("--seed", default=0)
def main(corpus: Path, data: Path, only: tuple[str, ...], queries: int, seed: int) -> None:
    parts = only or PARTS
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        opensearch = OpenSearch(stack.enter_context(opensearch_node(heap_mb=4096)))
        ours, _ = stack.enter_context(serving(data))
        work = workload(corpus, data, Client(ours), seed, queries)
        opensearch.load("tagged", work.documents, work.facets)
        opensearch.merge("tagged")
        calls: Calls = {
            OURS: (ours, [asked.call() for asked in work.queries]),
            "OpenSearch, terms": (opensearch.url, [opensearch.call(asked, work.facets) for asked in work.queries]),
        }
        hits = _compare_totals(calls)
        _milliseconds(calls, WARMING_ROUNDS)

        if "search" in parts:
            pages = [asked.call("/search", "default") for asked in work.queries]
            starts = [Query(asked.text[:4]).call("/api/suggest") for asked in work.queries]
            times = _report(calls | {"searchapp, page": (ours, pages), "searchapp, suggestions": (ours, starts)})
            _by_hits(hits, *(times[name] for name in calls))
        if "throughput" in parts:
            _throughput(calls, data)
        if "significant" in parts:
            significant = [opensearch.call(asked, work.facets, "significant_terms") for asked in work.queries]
            _report({OURS: calls[OURS], "OpenSearch, significant_terms": (opensearch.url, significant)}, rounds=1)
        if "load" in parts:
            _load(corpus, scratch / "text", opensearch)
        if "meilisearch" in parts:
            with meilisearch(work) as url:
                theirs = [meilisearch_call(asked, work.facets) for asked in work.queries]
                for order in ("alpha", "count"):
                    order_meilisearch_facets(url, order)
                    _report({OURS: calls[OURS], f"Meilisearch, facets by {order}": (url, theirs)})
        if "whoosh" in parts:
            _whoosh(work, calls)


def _compare_totals(calls: Calls) -> np.ndarray:
    ours, theirs = ([orjson.loads(Client(url).send(call)) for call in listed] for url, listed in calls.values())
    totals = np.array([(a["total"], b["hits"]["total"]["value"]) for a, b in zip(ours, theirs, strict=True)])
    hits = ", ".join(f"{value:,.0f}" for value in np.percentile(totals[:, 0], [0, 50, 100]))
    ratio = np.median(totals[:, 1] / totals[:, 0])
    print(f"{len(totals)} queries. Fewest, median and most hits: {hits}. OpenSearch finds {ratio:.2f} times as many.")
    return totals[:, 0]


def _by_hits(hits: np.ndarray, ours: list[float], theirs: list[float]) -> None:
    digits = np.minimum(np.log10(hits).astype(int), 4)
    for size in np.unique(digits):
        mine, other = (np.median(np.reshape(times, (-1, len(hits)))[:, digits == size]) for times in (ours, theirs))
        print(f"{sum(digits == size):4} queries from {10**size:6,} hits: {mine:5.1f} ms, OpenSearch {other:5.1f} ms")


def _milliseconds(calls: Calls, rounds: int) -> dict[str, list[float]]:
    """The contenders take turns by round, so that each runs warm and a slow spell of the machine hits all."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(rounds):
        for name, (url, listed) in calls.items():
            times[name] += map(Client(url).milliseconds, listed)
    return times


def _report(calls: Calls, rounds: int = ROUNDS) -> dict[str, list[float]]:
    _milliseconds(calls, 1)
    _print(times := _milliseconds(calls, rounds))
    return times


def _print(times: dict[str, list[float]]) -> None:
    print(f"\n{'':32}{'median':>10}{'95th':>10}   as multiples of ours")
    ours = np.percentile(times[OURS], [50, 95])
    for name, measured in times.items():
        median, slow = np.percentile(measured, [50, 95])
        print(f"{name:32}{median:7.1f} ms{slow:7.1f} ms{median / ours[0]:8.2f}{slow / ours[1]:8.2f}", flush=True)


def _throughput(calls: Calls, data: Path) -> None:
    print(f"\n{CLIENTS} clients")
    for name, (url, listed) in calls.items():
        answered, failed = _under_load(url, listed)
        print(f"{name:32}{answered:7.0f} a second, {failed} errors")
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / "data"
        subprocess.run(["cp", "-r", data, copy], check=True)
        rebuild = command(copy, "reindex", "--full", "--until", "text")
        with serving(copy) as (url, _), subprocess.Popen(rebuild, stdout=subprocess.DEVNULL) as run:
            spells = [_under_load(url, calls[OURS][1]) for _ in iter(lambda: run.poll() is None, False)]
    answered, failed = np.mean([rate for rate, _ in spells]), sum(errors for _, errors in spells)
    print(f"{'searchapp, during a rebuild':32}{answered:7.0f} a second, {failed} errors", flush=True)


def _under_load(url: str, calls: list[Call], seconds: float = 15) -> tuple[float, int]:
    with ProcessPoolExecutor(CLIENTS) as pool:
        end = time.time() + seconds
        turns = [calls[place::CLIENTS] + calls for place in range(CLIENTS)]
        answered, failed = np.sum(list(pool.map(_keep_asking, [url] * CLIENTS, turns, [end] * CLIENTS)), axis=0)
    return answered / seconds, failed


def _keep_asking(url: str, calls: list[Call], end: float) -> tuple[int, int]:
    client, answered, failed = Client(url), 0, 0
    while time.time() < end:
        try:
            client.send(calls[(answered + failed) % len(calls)])
            answered += 1
        except (OSError, RuntimeError):
            client, failed = Client(url), failed + 1
    return answered, failed


def _load(corpus: Path, data: Path, opensearch: OpenSearch) -> None:
    """OpenSearch has loaded the corpus once already, so its code is warm."""
    theirs = opensearch.load("plain", read_corpus(corpus), {})
    opensearch.drop("plain")
    os.sync()
    ours = seconds_of(command(data, "index", corpus, "--until", "text"))
    print(f"\nLoading the text: searchapp {ours:.1f} s, OpenSearch {theirs:.1f} s, {theirs / ours:.2f} times ours")


def _whoosh(work: Workload, calls: Calls) -> None:
    tenth = whoosh_milliseconds(work.documents[::10], work.facets, work.queries)
    _print(_milliseconds({OURS: calls[OURS]}, 1) | {"Whoosh, a tenth of the documents": tenth})


if __name__ == "__main__":
    main()
