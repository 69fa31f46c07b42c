"""Indexes to time searches on: python -m benchmarks.speed.corpora CORPUS.jsonl FOLDER

Makes FOLDER/all, FOLDER/thousand, and FOLDER/long, whose documents are runs of the corpus's, 5,000 words each.
"""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import click
import numpy as np
import orjson

from benchmarks.harness import output, read_corpus
from searchapp.indexing.passages import passages
from searchapp.settings import load_settings
from searchapp.storage.builds import Builds
from searchapp.storage.documents import Stage
from searchapp.storage.writer import Writer
from searchapp.tagging.meaning import encoder

_EMBEDDED = 1000
_LONG_DOCUMENTS = 300
_LONG_WORDS = 5000


@click.command()
@click.argument("corpus", type=Path)
@click.argument("folder", type=Path)
def main(corpus: Path, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    records = read_corpus(corpus)
    for name, some in {"thousand": records[:: len(records) // 1000], "long": _long(records)}.items():
        (folder / f"{name}.jsonl").write_bytes(b"\n".join(map(orjson.dumps, some)))
    for name, source in {"thousand": folder / "thousand.jsonl", "long": folder / "long.jsonl", "all": corpus}.items():
        if not (folder / name).exists():
            output(folder / name, "index", source, "--until", "tags")
            lend_vectors(folder / name)


def lend_vectors(data: Path) -> None:
    """Each passage gets a slightly shifted copy of one of a thousand real vectors. They are as costly to search as its
    own would be, and far cheaper to make, but they rank nonsensically."""
    settings, chance = load_settings(data), np.random.default_rng(0)
    with closing(Writer(settings, Builds(settings).current())) as writer:
        catalogue = writer.catalogue
        documents = catalogue.documents(catalogue.pending(Stage.MEANING))
        cut = [passages(one.title, catalogue.content(one).text, []) for one in documents]
        texts = [passage.text for own in cut for passage in own]
        real = encoder(settings.meaning_model).encode(texts[:: 1 + len(texts) // _EMBEDDED])
        for document, own in zip(documents, cut, strict=True):
            vectors = chance.choice(real, len(own)) + chance.normal(0, 0.02, (len(own), real.shape[1]))
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
            writer.set_vectors(document.number, [passage.start for passage in own], vectors)
            writer.finish(Stage.MEANING, document.number)
        writer.set_state("meaning_model", settings.meaning_model)
        writer.publish()


def _long(records: list[dict]) -> Iterator[dict]:
    remaining = iter(records)
    for first in islice(remaining, _LONG_DOCUMENTS):
        text = first["text"]
        while len(text.split()) < _LONG_WORDS:
            text += "\n\n" + next(remaining)["text"]
        yield first | {"text": text}


if __name__ == "__main__":
    main()
