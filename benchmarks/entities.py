"""F1 on WikiGold over each document's set of (mention, type), beside plain en_core_web_sm."""

import tempfile
from pathlib import Path

import click
import orjson

from benchmarks.harness import output, read_corpus
from benchmarks.tagged import english_pipeline
from searchapp.records import OWNER
from searchapp.retrieval.documents import show
from searchapp.retrieval.library import Library
from searchapp.settings import load_settings

TYPES = "PERSON", "ORG", "PLACE"
SAME_TYPES = {"PER": "PERSON", "LOC": "PLACE", "GPE": "PLACE", "FAC": "PLACE"}

Found = set[tuple[str, str, str]]


@click.command()
@click.argument("data_sets", type=Path)
def main(data_sets: Path) -> None:
    file = data_sets / "wikigold" / "docs.jsonl.gz"
    texts = {record["id"]: record["text"] for record in read_corpus(file)}
    gold = _normal(
        (record["id"], record["text"][entity["start"] : entity["end"]], entity["type"])
        for record in read_corpus(file)
        for entity in record["entities"]
    )
    plain = _normal(
        (id, entity.text, entity.label_) for id, text in texts.items() for entity in english_pipeline()(text).ents
    )
    print(f"{'':16}{'precision':>10}{'recall':>8}{'F1':>7}   F1 by type")
    for name, found in (("searchapp", _tagged(texts)), ("en_core_web_sm", plain)):
        by_type = ", ".join(f"{type} {_scores(_only(found, type), _only(gold, type))[2]:.3f}" for type in TYPES)
        print("{:16}{:10.3f}{:8.3f}{:7.3f}   {}".format(name, *_scores(found, gold), by_type))


def _tagged(texts: dict[str, str]) -> Found:
    """From the texts alone: the file's other field holds the answers."""
    with tempfile.TemporaryDirectory() as scratch:
        data, source = Path(scratch, "data"), Path(scratch, "texts.jsonl")
        source.write_bytes(b"\n".join(orjson.dumps({"id": id, "text": text}) for id, text in texts.items()))
        output(data, "index", source, "--until", "tags")
        with Library(load_settings(data)).view(OWNER) as view:
            return _normal(
                (id, mention, tag.type) for id in texts for tag in show(view, id).tags for mention in tag.mentions or ()
            )


def _normal(mentions) -> Found:
    typed = ((id, text.lower().removeprefix("the "), SAME_TYPES.get(type, type)) for id, text, type in mentions)
    return {mention for mention in typed if mention[2] in TYPES}


def _only(found: Found, type: str) -> Found:
    return {mention for mention in found if mention[2] == type}


def _scores(found: Found, gold: Found) -> tuple[float, float, float]:
    right = len(found & gold)
    return right / len(found), right / len(gold), 2 * right / (len(found) + len(gold))


if __name__ == "__main__":
    main()
