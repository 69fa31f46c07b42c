"""Precision of `searchapp terms` against ACTER's multi-word terms, beside frequency-ranked spaCy noun chunks."""

import csv
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import click
import orjson

from benchmarks.harness import output, read_corpus
from benchmarks.tagged import english_pipeline

DOMAINS = "corp", "wind", "fr/corp"


@click.command()
@click.argument("data_sets", type=Path)
def main(data_sets: Path) -> None:
    english = defaultdict(list)
    print(f"{'':26}{'K':>6}{'at 100':>9}{'at K':>7}   noun chunks")
    for domain in DOMAINS:
        folder = data_sets / "acter" / domain
        golds = {"terms": _gold(folder, "Named_Entity"), "terms and names": _gold(folder)}
        with tempfile.TemporaryDirectory() as data:
            output(Path(data), "index", folder / "texts.jsonl.gz", "--until", "tags")
            terms = orjson.loads(output(Path(data), "terms", "--limit", max(map(len, golds.values())), "--json"))
        chunks = [] if domain.startswith("fr") else _noun_chunks(folder / "texts.jsonl.gz")
        for name, gold in golds.items():
            figures = _precisions([term["variants"] for term in terms], gold)
            if chunks:
                figures += _precisions(chunks, gold)
                english[name].append(figures)
            print(f"{domain:10}{name:16}{len(gold):6}  " + "".join(f"{figure:7.3f}" for figure in figures))
    for name, rows in english.items():
        print(f"{'English':10}{name:24}" + "".join(f"{mean(column):7.3f}" for column in zip(*rows, strict=True)))


def _gold(folder: Path, left_out: str = "") -> set[str]:
    with (folder / "terms.tsv").open() as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {row["term"] for row in rows if " " in row["term"] and row["label"] != left_out}


def _precisions(ranked: list[list[str]], gold: set[str]) -> list[float]:
    """At 100 and at K. A gold term counts once, and a list that ends early loses the places that it leaves empty."""
    left, right = set(gold), []
    for variants in ranked:
        match = next((spelling for variant in variants if (spelling := variant.lower()) in left), None)
        left.discard(match)
        right.append(match is not None)
    return [sum(right[:cut]) / cut for cut in (100, len(gold))]


def _noun_chunks(file: Path) -> list[list[str]]:
    """Of several words, without their determiners; inflections count together."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for doc in english_pipeline().pipe(record["text"] for record in read_corpus(file)):
        for chunk in doc.noun_chunks:
            start = next((token.i for token in chunk if not token.is_stop and not token.is_punct), chunk.end)
            words = doc[start : chunk.end]
            if len(words.text.split()) > 1:
                spellings[words.lemma_.lower()][" ".join(words.text.split())] += 1
    return [list(variants) for variants in sorted(spellings.values(), key=Counter.total, reverse=True)]


if __name__ == "__main__":
    main()
