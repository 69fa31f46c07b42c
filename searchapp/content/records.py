"""Record sources: one document a line or row."""

import gzip
from collections.abc import Iterator
from pathlib import Path

import orjson

from searchapp.content.dates import parse_date
from searchapp.content.text import clean, one_line
from searchapp.records import Content
from searchapp.settings import Settings


def is_json_lines(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson"))


def read_records(path: Path, settings: Settings) -> Iterator[Content]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            row = orjson.loads(line)
            yield Content(
                member=(str(row.pop("id", number)),),
                format="Record",
                title=one_line(row.pop("title", "")),
                text=clean(row.pop("text", "")),
                author=row.pop("author", ""),
                date=parse_date(row.pop("date", "")),
                readers=row.pop("readers", None),
                fields={k: list(map(str, v)) if isinstance(v, list) else [str(v)] for k, v in row.items()},
            )
