"""CPU time of tagging all of Reuters, beside spaCy's default pipeline."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import click
from threadpoolctl import threadpool_limits

from benchmarks.harness import output, read_corpus
from benchmarks.tagged import english_pipeline
from searchapp.indexing.run import open_run
from searchapp.indexing.tag_stage import update_tags
from searchapp.progress import Progress
from searchapp.records import TITLE_BREAK
from searchapp.settings import load_settings


@click.command()
@click.argument("data_sets", type=Path)
@click.option("--every", default=1, help="Give spaCy only every nth story, and scale its time by length.")
@click.option("--data", type=Path, help="Leave the index in this new data directory.")
def main(data_sets: Path, every: int, data: Path | None) -> None:
    file = data_sets / "reuters" / "all.jsonl.gz"
    with tempfile.TemporaryDirectory() as scratch:
        folder = data or Path(scratch)
        text, _ = _seconds(lambda: output(folder, "index", file, "--until", "text"))
        tags, waited = _seconds(lambda: _tag(folder))
        print(
            f"Tagging took {tags:.0f} CPU s, and kept {tags / waited:.1f} of {os.cpu_count()} cores busy.", flush=True
        )
        rest, _ = _seconds(lambda: output(folder, "reindex", "--until", "tags"))
    baseline = _pipeline_seconds(file, every)
    print(f"{'':20}{'CPU s':>7}{'share':>7}")
    for name, spent in {
        "spaCy's pipeline": baseline,
        "tagging stage": tags,
        "index --until tags": text + tags + rest,
    }.items():
        print(f"{name:20}{spent:7.0f}{spent / baseline:7.3f}")


def _tag(data: Path) -> None:
    with open_run(load_settings(data), Progress()) as run:
        update_tags(run)


def _pipeline_seconds(file: Path, every: int) -> float:
    """On one thread, which is its cheapest, and without loading the model."""
    texts, pipeline = (
        [record["title"] + TITLE_BREAK + record["text"] for record in read_corpus(file)],
        english_pipeline(),
    )
    with threadpool_limits(1):
        spent, _ = _seconds(lambda: sum(map(len, pipeline.pipe(texts[::every]))))
    return spent * sum(map(len, texts)) / sum(map(len, texts[::every]))


def _seconds(work: Callable[[], object]) -> tuple[float, float]:
    """Of CPU, in this process and its children together, and on the clock."""
    before = os.times()
    work()
    after = os.times()
    return sum(after[:4]) - sum(before[:4]), after.elapsed - before.elapsed


if __name__ == "__main__":
    main()
