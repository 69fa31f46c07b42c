"""What the tagging benchmarks share."""

import gzip
from functools import cache
from pathlib import Path

import orjson
import spacy

from searchapp.settings import Settings
from searchapp.tagging.models import find_model


def records(file: Path) -> list[dict]:
    return [orjson.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()]


@cache
def english_pipeline() -> spacy.Language:
    """spaCy's default pipeline, with the model that searchapp uses."""
    return spacy.load(find_model("en_core_web_sm", Settings(data=Path())))
