"""Is the first view of the generated hierarchy small, far-reaching and meaningful?

The baseline is the same number of the results' commonest compound terms and names, in a flat list. Labels are judged
by hierarchy_labels.tsv, which is model-labelled; any that it lacks are printed, and count as bad.
"""

import csv
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import click
import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS

from benchmarks.harness import output, write_folder
from searchapp.records import OWNER, Mask
from searchapp.retrieval.facets.nodes import Node
from searchapp.retrieval.library import Library
from searchapp.retrieval.ranking import find
from searchapp.retrieval.request import Request
from searchapp.retrieval.search import search
from searchapp.retrieval.selection import Selection
from searchapp.retrieval.view import View
from searchapp.settings import load_settings

QUERIES = {"reuters": 8, "20news": 8, "handbook": 4}
FEWEST_HITS = 100
VERDICTS = Path(__file__).with_name("hierarchy_labels.tsv")


@click.command()
@click.argument("data_sets", type=Path)
@click.option("--keep", type=Path, help="A folder in which to keep the indexes between runs.")
@click.option("--seed", default=10)
def main(data_sets: Path, keep: Path | None, seed: int) -> None:
    with VERDICTS.open() as file:
        verdicts = {(row["query"], row["label"]): row["verdict"] for row in csv.DictReader(file, delimiter="\t")}
    judged, rows = Counter[str](), []
    with tempfile.TemporaryDirectory() as scratch:
        for name, count in QUERIES.items():
            with Library(load_settings(_index(name, data_sets, keep or Path(scratch)))).view(OWNER) as view:
                for query in _queries(view, count, random.Random(seed)):
                    request = Request(query, mode="keyword")
                    hits, branches = find(view, request).documents, search(view, request).facets[0].nodes
                    nodes = list(_every(branches))
                    reach = _reach(view, hits, [node.key for node in nodes])
                    rows.append((len(nodes), reach, _reach(view, hits, _commonest(view, hits, len(nodes)))))
                    print(f"{name:9}{query:14}{hits.sum():6,} hits {len(nodes):3} nodes, reaching {reach:.0%}")
                    judged.update(verdicts.get((query, node.label), "unjudged") for node in nodes)
                    for branch in branches:
                        if any((query, node.label) not in verdicts for node in _every([branch])):
                            print("    " + " | ".join(node.label for node in _every([branch])))
    sizes, ours, flat = zip(*rows, strict=True)
    print(f"\nAt most {max(sizes)} nodes. Mean reach {mean(ours):.1%}; of the commonest terms {mean(flat):.1%}.")
    print("Labels: " + ", ".join(f"{verdict} {count / judged.total():.1%}" for verdict, count in judged.most_common()))


def _index(name: str, data_sets: Path, folder: Path) -> Path:
    if not (folder / name).exists():
        sources = {
            "reuters": lambda: data_sets / "reuters" / "all.jsonl.gz",
            "20news": lambda: data_sets / "20news" / "train.jsonl.gz",
            "handbook": lambda: write_folder(data_sets / "handbook-tts" / "docs.jsonl.gz", folder / "handbook-tts"),
        }
        output(folder / name, "index", sources[name](), "--until", "tags")
    return folder / name


def _queries(view: View, count: int, chance: random.Random) -> Iterator[str]:
    """Words of titles, since those are what people look for, with enough hits."""
    titles = " ".join(view.catalogue.column("SELECT DISTINCT title FROM documents")).lower()
    uses = Counter(word for word in re.findall(r"\b[a-z]{4,}\b", titles) if word not in STOP_WORDS)
    words = sorted(word for word, _ in uses.most_common(500))
    chance.shuffle(words)
    for word in words:
        if count and find(view, Request(word, mode="keyword")).documents.sum() >= FEWEST_HITS:
            count -= 1
            yield word


def _every(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from _every(node.children)


def _reach(view: View, hits: Mask, keys: list[str]) -> float:
    """The share of the hits under any node that holds at most half of them."""
    under = (Selection(view, Request(filters=(key,))).among(hits).documents for key in keys)
    return np.any([mask for mask in under if 2 * mask.sum() <= hits.sum()], axis=0).sum() / hits.sum()


def _commonest(view: View, hits: Mask, count: int) -> list[str]:
    table = view.taxonomy.table
    held, _ = table.by_document.gather(np.flatnonzero(hits))
    return [tag.key for tag in view.tags(np.argsort(-np.bincount(held[table.is_subject[held]]))[:count])]


if __name__ == "__main__":
    main()
