"""How many syntagmatic relations the corpora yield, and how many of a random hundred are right.

The judgements in relations.tsv are model-labelled: a relation is right if its sentence asserts it, both ends are whole,
and it tells something without the sentence. When the rules change, the draw changes: the relations that still
need judging are printed as rows to complete and add to that file.
"""

import csv
import tempfile
from collections import Counter, defaultdict
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import NamedTuple

import click
import xxhash

from benchmarks.harness import write_folder
from benchmarks.tagged import indexes_option, tagged
from searchapp.records import OWNER
from searchapp.retrieval.library import Library
from searchapp.retrieval.relations import evidence, stated
from searchapp.settings import load_settings

RECORDS = {"reuters": "all", "scifact": "corpus", "cranfield": "corpus", "cisi": "corpus"}
FOLDERS = "handbook-tts", "esdc-en-fr"
JUDGEMENTS = Path(__file__).with_suffix(".tsv")
DRAWN = 100
SEED = 1  # the draw with seed 0 was used to correct the rules

Triple = tuple[str, str, str]
"""The subject's key, the class and the object's key."""


class Found(NamedTuple):
    corpus: str
    document: str
    sentence: str


@click.command()
@click.argument("data_sets", type=Path)
@indexes_option
def main(data_sets: Path, indexes: Path | None) -> None:
    found: dict[Triple, Found] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for corpus in (*RECORDS, *FOLDERS):
            own = relations(_index(data_sets / corpus, indexes or Path(scratch)))
            print(f"{corpus:14}{len(own):6,}")
            found = own | found
    print(f"{'distinct':14}{len(found):6,}\n")
    _print_judged(found)


def relations(data: Path) -> dict[Triple, Found]:
    """Each with its first evidence."""
    found: dict[Triple, Found] = {}
    with Library(load_settings(data)).view(OWNER) as view:
        for one in stated(view, view.catalogue.column("SELECT DISTINCT subject FROM statements")):
            [subject], [object] = view.tags([one.subject]), view.tags([one.object])
            quoted = evidence(view, one)
            found.setdefault((subject.key, one.relation, object.key), Found(data.name, quoted.id, quoted.sentence))
    return found


def _index(data_set: Path, indexes: Path) -> Path:
    source = data_set / f"{RECORDS.get(data_set.name, 'docs')}.jsonl.gz"
    if data_set.name in FOLDERS:
        source = write_folder(source, indexes / f"{data_set.name}-files")
    return tagged(source, indexes / data_set.name)


def _draw(triples: list[Triple]) -> list[Triple]:
    """From each class in turn. The order is by hash, so that a small change in the rules changes little of the draw."""
    classes = defaultdict(list)
    for triple in sorted(triples, key=lambda triple: xxhash.xxh3_64_intdigest(" ".join(triple).encode(), SEED)):
        classes[triple[1]].append(triple)
    rounds = zip_longest(*(classes[name] for name in sorted(classes)))
    return list(islice(filter(None, chain.from_iterable(rounds)), DRAWN))


def _print_judged(found: dict[Triple, Found]) -> None:
    with JUDGEMENTS.open() as lines:
        rows = csv.DictReader(lines, delimiter="\t")
        judged = {(row["subject"], row["relation"], row["object"]): row["right"] == "yes" for row in rows}
    drawn, sizes = _draw(list(found)), Counter(triple[1] for triple in found)
    weighted = 0.0
    for name, size in sizes.most_common():
        verdicts = [judged.get(triple, False) for triple in drawn if triple[1] == name]
        weighted += size / len(found) * sum(verdicts) / len(verdicts)
        print(f"{name:14}{size:6,}   {sum(verdicts):2} of {len(verdicts):2} right")
    print(f"{sum(judged.get(triple, False) for triple in drawn)} of {len(drawn)} right (model-labelled)")
    print(f"{weighted:.2f} with each class weighted by its size")
    if unjudged := [triple for triple in drawn if triple not in judged]:
        print(f"\n{len(unjudged)} are not in {JUDGEMENTS.name}, and were counted as wrong:")
        for triple in unjudged:
            print("?", *triple, *found[triple], sep="\t")


if __name__ == "__main__":
    main()
