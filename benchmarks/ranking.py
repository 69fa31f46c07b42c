"""Ranking quality through /api/search: nDCG@10 on three judged collections, and staff searches of a handbook."""

import csv
import math
import random
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean
from urllib.parse import urlencode

import click

from benchmarks.harness import Client, output, read_corpus, serving, write_folder
from searchapp.analysis import words

TARGETS = {"cranfield": 0.44, "cisi": 0.45, "scifact": 0.74}
HANDBOOK = "handbook-tts"
SEARCHES = Path(__file__).with_name("handbook_searches.tsv")


@click.command()
@click.argument("data_sets", type=click.Path(exists=True, path_type=Path))
@click.option("--indexes", type=click.Path(path_type=Path), help="Keep the indexes here, and reuse those that are.")
@click.option("--only", multiple=True, type=click.Choice([*TARGETS, HANDBOOK]))
def main(data_sets: Path, indexes: Path | None, only: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name in only or (*TARGETS, HANDBOOK):
            data, source = Path(indexes or scratch) / name, data_sets / name / "corpus.jsonl.gz"
            if not data.exists():
                if name == HANDBOOK:
                    source = write_folder(data_sets / name / "docs.jsonl.gz", data.with_name("files") / name)
                output(data, "index", source)
            with serving(data) as (url, _):
                (report_handbook if name == HANDBOOK else report_collection)(Client(url), data_sets / name)


def report_collection(client: Client, folder: Path) -> None:
    queries, grades = judged_queries(folder)
    development = development_half(queries)
    parts = {"development": development, "held out": set(queries) - development, "all": set(queries)}
    for ranking, ask in ("default", hits), ("BM25", hits_of_any_word):
        scores = {key: ndcg([hit["id"] for hit in ask(client, text)], grades[key]) for key, text in queries.items()}
        figures = ", ".join(f"{part} {mean(scores[key] for key in keys):.3f}" for part, keys in parts.items())
        print(f"{folder.name}, {ranking}: {figures} ({len(queries)} queries, target {TARGETS[folder.name]})")


def report_handbook(client: Client, folder: Path) -> None:
    for ranking, ask in ("default", hits), ("BM25", hits_of_any_word):
        places = defaultdict(list)
        for number, search in enumerate(staff_searches()):
            place = place_of_answer([hit["path"] for hit in ask(client, search["query"])], search["answers"])
            for group in search["kind"], "held out" if number % 2 else "development", "all":
                places[group].append(place)
        for group, found in sorted(places.items()):
            print(
                f"handbook, {ranking}, {group}: {sum(map(bool, found))} in the top ten, {found.count(1)} first", end=""
            )
            print(f", of {len(found)}")

    pages = client.json("/api/search?limit=1000")["hits"]
    for field in "title", "name":
        for ranking, mode in ("default", "default"), ("BM25", "keyword"):
            firsts = [hits(client, page[field], mode)[:1] for page in pages]
            right = sum(
                hit[field].lower() == page[field].lower()
                for page, top in zip(pages, firsts, strict=True)
                for hit in top
            )
            print(f"handbook, {ranking}, exact {field} first: {right} of {len(pages)} ({right / len(pages):.1%})")


def hits(client: Client, query: str, mode: str = "default") -> list[dict]:
    return client.json("/api/search?" + urlencode({"q": query, "mode": mode}))["hits"]


def hits_of_any_word(client: Client, query: str) -> list[dict]:
    """The parser reads operators in the first 1,000 characters only, so a very long query loses its end."""
    return hits(client, " OR ".join(dict.fromkeys(words(query)))[:1000].removesuffix(" OR"), "keyword")


def judged_queries(folder: Path) -> tuple[dict[str, str], dict[str, dict[str, int]]]:
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for line in (folder / "qrels.tsv").read_text().splitlines()[1:]:
        query, document, grade = line.split("\t")
        if int(grade) > 0:
            grades[query][document] = int(grade)
    records = read_corpus(folder / "queries.jsonl.gz")
    return {record["id"]: record["text"] for record in records if record["id"] in grades}, grades


def development_half(queries: dict[str, str]) -> set[str]:
    """The only queries that a change of weights may be judged on."""
    return set(random.Random(0).sample(sorted(queries), len(queries) // 2))


def ndcg(found: list[str], grades: dict[str, int]) -> float:
    def gain(values: list[int]) -> float:
        return sum(value / math.log2(place + 2) for place, value in enumerate(values[:10]))

    return gain([grades.get(one, 0) for one in found]) / gain(sorted(grades.values(), reverse=True))


def staff_searches() -> list[dict[str, str]]:
    return list(csv.DictReader(SEARCHES.read_text().splitlines(), delimiter="\t"))


def place_of_answer(paths: list[str], answers: str) -> int:
    """From 1, or 0 if none is among them."""
    endings = tuple(f"/pages/{answer}" for answer in answers.split())
    return next((place for place, path in enumerate(paths, 1) if path.endswith(endings)), 0)


if __name__ == "__main__":
    main()
