"""The share of Reuters' (document, tag) pairs that is kept, of those found when the model reads everything."""

import tempfile
from collections import Counter
from pathlib import Path

import click
import orjson

from benchmarks.harness import output
from benchmarks.tagged import indexes_option, tagged

LEAST_DOCUMENTS = 3
BY_PATTERN = "measures", "contacts", "codes", "sensitive", "job titles"  # found without the model either way


@click.command()
@click.argument("data_sets", type=Path)
@indexes_option
def main(data_sets: Path, indexes: Path | None) -> None:
    file = data_sets / "reuters" / "all.jsonl.gz"
    with tempfile.TemporaryDirectory() as scratch:
        folder = indexes or Path(scratch)
        thorough = _pairs(tagged(file, folder / "reuters-read-whole", "read_everything = true\n"))
        found = _pairs(tagged(file, folder / "reuters"))
    documents = Counter(key for _, key in thorough)
    wanted = [pair for pair in thorough if documents[pair[1]] >= LEAST_DOCUMENTS]
    kinds = {
        "all tags": wanted,
        "terms": [pair for pair in wanted if pair[1].startswith("term:")],
        "names": [pair for pair in wanted if pair[1].startswith("entity:") and thorough[pair] not in BY_PATTERN],
    }
    for name, pairs in kinds.items():
        print(f"{name:10}{len(pairs):9,} pairs, {sum(pair in found for pair in pairs) / len(pairs):.3f} kept")


def _pairs(data: Path) -> dict[tuple[str, str], str]:
    """The facet of each document's terms and entities."""
    return {
        (document["id"], tag["key"]): tag["facet"]
        for document in map(orjson.loads, output(data, "export").splitlines())
        for tag in document["tags"]
        if tag["key"].startswith(("term:", "entity:"))
    }


if __name__ == "__main__":
    main()
