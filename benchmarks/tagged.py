"""What the tagging benchmarks share."""

from functools import cache
from pathlib import Path

import click
import spacy

from benchmarks.harness import output
from searchapp.settings import FILE_NAME, Settings
from searchapp.tagging.models import find_model


@cache
def english_pipeline() -> spacy.Language:
    """spaCy's default pipeline, with the model that searchapp uses."""
    return spacy.load(find_model("en_core_web_sm", Settings(data=Path())))


indexes_option = click.option("--indexes", type=Path, help="Keep the indexes in this folder, and reuse those in it.")


def tagged(source: Path, data: Path, settings: str = "") -> Path:
    """A data directory with the source indexed up to its tags. One that has them is only brought up to date."""
    data.mkdir(parents=True, exist_ok=True)
    (data / FILE_NAME).write_text(settings)
    output(data, "index", source, "--until", "tags")
    return data
