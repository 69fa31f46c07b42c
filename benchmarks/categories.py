"""Categories with default settings, through `train` and `classify`, beside a plain tf-idf LinearSVC."""

import random
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from click.testing import CliRunner

from benchmarks.harness import read_corpus
from searchapp.cli import main as searchapp
from searchapp.tagging.categories.measures import measure
from searchapp.tagging.categories.peers import PLAIN, judge_by_peers

Record = dict[str, Any]

FEW = 10


def read(path: Path) -> list[Record]:
    """With ids of our own, since those of 20 Newsgroups give the label away."""
    return [record | {"id": f"{path.name[:2]}{number}"} for number, record in enumerate(read_corpus(path))]


def write(path: Path, records: list[Record], *, labels: bool) -> str:
    fields = ("id", "title", "text", "labels")[: 3 + labels]
    path.write_bytes(b"\n".join(orjson.dumps({name: record[name] for name in fields}) for record in records))
    return str(path)


def run(data: Path, *arguments: str) -> str:
    """In this process and without workers, so that its CPU time is all of it."""
    runner = CliRunner(env={"SEARCHAPP_WORKERS": "1"})
    result = runner.invoke(searchapp, ["--data", str(data), *arguments], catch_exceptions=False)
    return sys.exit(result.output) if result.exit_code else result.stdout


def compare(name: str, training: list[Record], testing: list[Record], unlabelled: list[Record]) -> None:
    labels = sorted({label for record in training for label in record["labels"]})

    def matrix(records: list[Record]) -> Any:
        return np.array([[label in record["labels"] for label in labels] for record in records])

    def show(classifier: str, chosen: Any, scores: Any, note: str = "") -> None:
        found = measure(labels, matrix(testing), chosen, scores)
        print(f"{name:32}{classifier:12}{found.micro.f1:9.4f}{found.macro.f1:9.4f}{found.accuracy:9.4f}  {note}")

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        if unlabelled:
            run(folder / "data", "index", write(folder / "corpus.jsonl", unlabelled, labels=False), "--until", "text")
        started = time.process_time()
        run(folder / "data", "train", write(folder / "train.jsonl", training, labels=True))
        seconds = time.process_time() - started
        results = orjson.loads(
            run(folder / "data", "classify", write(folder / "test.jsonl", testing, labels=False), "--json")
        )
    scores, chosen = np.array([[one["scores"].get(label, 0) for label in labels] for one in results]), matrix(results)
    note = (
        f"trained in {seconds:.0f} CPU s; no label for {(~chosen.any(axis=1)).sum()}; its labels score"
        f" {scores[chosen].mean():.2f} on average, and {matrix(testing)[chosen].mean():.2f} are right"
    )
    show("searchapp", chosen, scores, note)
    texts = [[f"{record['title']}\n\n{record['text']}" for record in part] for part in (training, testing)]
    [(_, plain)] = judge_by_peers([PLAIN], texts[0], matrix(training), texts[1])
    show(PLAIN, plain.chosen, plain.scores)


def main(data_sets: Path, *only: str) -> None:
    reuters = read(data_sets / "reuters" / "train.jsonl.gz"), read(data_sets / "reuters" / "test.jsonl.gz")
    news, news_test = read(data_sets / "20news" / "train.jsonl.gz"), read(data_sets / "20news" / "test.jsonl.gz")
    by_group: dict[str, list[Record]] = {}
    for record in random.Random(0).sample(news, len(news)):
        by_group.setdefault(record["labels"][0], []).append(record)
    few = [record for records in by_group.values() for record in records[:FEW]]
    others = [record for records in by_group.values() for record in records[FEW:]]
    trials = {
        "reuters": ("Reuters-90", *reuters, []),
        "20news": ("20 Newsgroups", news, news_test, []),
        "few": (f"20 Newsgroups, {FEW} a class", few, news_test, others),
    }
    print(f"{'':44} Micro F1 Macro F1 Accuracy")
    for trial in only or trials:
        compare(*trials[trial])


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
