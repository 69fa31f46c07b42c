"""Latency and memory at ten times the documents, made by repeating an indexed corpus and its tags.

python -m benchmarks.million CORPUS.jsonl DATA
"""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import click
import numpy as np
import orjson

from benchmarks.harness import Client, megabytes, output, read_corpus, serving
from benchmarks.speed.workload import draw_queries
from searchapp.settings import load_settings
from searchapp.storage.builds import Builds
from searchapp.storage.writer import METADATA_LAYER, Writer

_COPY_TAGS = f"""INSERT INTO layers SELECT copy.number, layer, tags, scores FROM documents AS copy
                 JOIN documents AS original ON original.id = substr(copy.id, length('copy 1 ') + 1)
                 JOIN layers ON layers.number = original.number AND layer != '{METADATA_LAYER}'
                 WHERE copy.id LIKE 'copy _ %'"""


@click.command()
@click.argument("corpus", type=Path)
@click.argument("data", type=Path)
@click.option("--keep", type=Path, help="A data directory in which to keep the large index between runs.")
def main(corpus: Path, data: Path, keep: Path | None) -> None:
    records = read_corpus(corpus)
    with tempfile.TemporaryDirectory() as scratch:
        large = keep or Path(scratch, "data")
        if not large.exists():
            repeat(records, data, large)
        with serving(data) as (small_url, small_id), serving(large) as (large_url, large_id):
            calls = [asked.call() for asked in draw_queries(records, Client(small_url), seed=0, count=200)]
            for url, server in (small_url, small_id), (large_url, large_id):
                rounds = [list(map(Client(url).milliseconds, calls)) for _ in range(8)]  # some reach each process
                median, slow = np.percentile(rounds[4:], [50, 95])
                documents, memory = Client(url).json("/api/search")["total"], megabytes(server)
                print(f"{documents:9,} documents: median {median:.1f} ms, 95th {slow:.1f} ms, {memory:,.0f} MB")


def repeat(records: list[dict], data: Path, large: Path) -> None:
    shutil.copytree(data, large)
    with (large / "copies.jsonl").open("wb") as copies:
        for copy in range(1, 10):
            copies.writelines(orjson.dumps(one | {"id": f"copy {copy} {one['id']}"}) + b"\n" for one in records)
    output(large, "index", copies.name, "--until", "text")
    settings = load_settings(large)
    with closing(Writer(settings, Builds(settings).current())) as writer:
        writer.sql.execute(_COPY_TAGS)
        writer.publish()


if __name__ == "__main__":
    main()
