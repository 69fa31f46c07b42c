"""Reading a taxonomy from a file of any supported format, and writing it as SKOS."""

from pathlib import Path
from typing import TYPE_CHECKING

from searchapp.errors import SearchappError
from searchapp.tagging.vocabularies.csv_files import read_csv
from searchapp.tagging.vocabularies.scheme import Scheme, SchemeError
from searchapp.tagging.vocabularies.yaml_files import read_yaml

if TYPE_CHECKING:
    from rdflib import Graph

SKOS_SUFFIXES = (".ttl", ".nt", ".rdf", ".xml", ".owl")
_READERS = {".yaml": read_yaml, ".yml": read_yaml, ".csv": read_csv, ".tsv": read_csv}
SUFFIXES = (*SKOS_SUFFIXES, *_READERS)
MOST_MEGABYTES = 200


def read_scheme(path: Path, name: str) -> Scheme:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise SearchappError(f"{path} is no taxonomy by its name. Give one that ends in {', '.join(SUFFIXES)}.")
    try:
        if path.stat().st_size > MOST_MEGABYTES << 20:
            raise SchemeError(str(path), f"it is larger than {MOST_MEGABYTES} MB")
        data = path.read_bytes()
    except OSError as error:
        raise SchemeError(str(path), f"it cannot be read ({error.strerror})") from None
    if suffix in SKOS_SUFFIXES:
        from searchapp.tagging.vocabularies import skos

        return skos.from_graph(skos.read_graph(path), name, str(path))
    import chardet

    text = data.decode(
        chardet.detect(data, prefer_superset=True, max_bytes=len(data) + 1)["encoding"] or "utf-8", "replace"
    )
    return _READERS[suffix](text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), name, str(path))


def as_graph(path: Path, name: str) -> "Graph":
    """A file that is SKOS already keeps every statement, also those that searchapp has no use for."""
    from searchapp.tagging.vocabularies import skos

    return skos.read_graph(path) if path.suffix.lower() in SKOS_SUFFIXES else skos.to_graph(read_scheme(path, name))
