"""CPU time of tagging all of Reuters beside spaCy's default pipeline, and the tags kept beside reading everything."""

import os
import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path

import click
import orjson
from threadpoolctl import threadpool_limits

from benchmarks.harness import output
from benchmarks.tagged import english_pipeline, records
from searchapp.records import TITLE_BREAK
from searchapp.settings import FILE_NAME

LEAST_DOCUMENTS = 3
BY_PATTERN = "measures", "contacts", "codes", "sensitive", "job titles"  # found without the model either way

Pairs = set[tuple[str, str, str]]
"""Document, tag and facet."""


@click.command()
@click.argument("data_sets", type=Path)
@click.option("--spacy-seconds", type=float, help="Take the baseline from an earlier run on this machine.")
def main(data_sets: Path, spacy_seconds: float | None) -> None:
    file = data_sets / "reuters" / "all.jsonl.gz"
    baseline = spacy_seconds or pipeline_seconds(file)
    with tempfile.TemporaryDirectory() as scratch:
        data, thorough = Path(scratch, "data"), Path(scratch, "thorough")
        text, _ = _seconds(data, "index", file, "--until", "text")
        shutil.copytree(data, thorough)
        tags, waited = _seconds(data, "reindex", "--until", "tags")
        print(f"{'':28}{'CPU s':>7}{'share':>7}")
        for name, spent in (("spaCy's pipeline", baseline), ("tagging stage", tags), ("text and tags", text + tags)):
            print(f"{name:28}{spent:7.0f}{spent / baseline:7.2f}", flush=True)
        print(f"Tagging kept {tags / waited:.1f} of {os.cpu_count()} cores busy.", flush=True)
        (thorough / FILE_NAME).write_text("read_everything = true\n")
        print(f"Tagging with read_everything took {_seconds(thorough, 'reindex', '--until', 'tags')[0]:.0f} CPU s.")
        print_kept(pairs(data), pairs(thorough))


def pipeline_seconds(file: Path) -> float:
    """On one thread, which is its cheapest, and without loading the model."""
    texts, pipeline = [record["title"] + TITLE_BREAK + record["text"] for record in records(file)], english_pipeline()
    with threadpool_limits(1):
        started = time.process_time()
        for _ in pipeline.pipe(texts):
            pass
        return time.process_time() - started


def pairs(data: Path) -> Pairs:
    return {
        (document["id"], tag["key"], tag["facet"])
        for document in map(orjson.loads, output(data, "export").splitlines())
        for tag in document["tags"]
        if tag["key"].startswith(("term:", "entity:"))
    }


def print_kept(found: Pairs, thorough: Pairs) -> None:
    documents, kept = Counter(key for _, key, _ in thorough), {(id, key) for id, key, _ in found}
    wanted = [pair for pair in thorough if documents[pair[1]] >= LEAST_DOCUMENTS]
    kinds = {
        "all tags": wanted,
        "terms": [pair for pair in wanted if pair[1].startswith("term:")],
        "names": [pair for pair in wanted if pair[1].startswith("entity:") and pair[2] not in BY_PATTERN],
    }
    for name, chosen in kinds.items():
        print(f"{name:10}{len(chosen):9,} pairs, {sum(pair[:2] in kept for pair in chosen) / len(chosen):.3f} kept")


def _seconds(data: Path, *arguments: object) -> tuple[float, float]:
    """Of CPU, in the command and its workers together, and on the clock."""
    before = os.times()
    output(data, *arguments)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), after.elapsed - before.elapsed


if __name__ == "__main__":
    main()
