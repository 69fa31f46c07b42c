"""Do public SKOS vocabularies load, and survive export and import? The baseline is rdflib's reading of the original."""

import sys
import tempfile
import time
from pathlib import Path

from rdflib import RDF, SKOS, Graph
from rdflib.compare import isomorphic

from benchmarks.categories import run
from searchapp.settings import load_settings
from searchapp.tagging.vocabularies.library import Library


def main(data_sets: Path) -> None:
    for original in sorted(path for path in data_sets.glob("skos-*/*") if path.suffix in (".ttl", ".rdf")):
        graph = Graph().parse(original)
        with tempfile.TemporaryDirectory() as temporary:
            data, started = Path(temporary), time.process_time()
            run(data, "taxonomies", "add", str(original), "--name", "first")
            seconds, library = time.process_time() - started, Library(load_settings(data))
            concepts = library.load(library.file("first"), "first").concepts
            links = sum(len(concept.parents) for concept in concepts.values())
            alternatives = sum(len(concept.alternative) for concept in concepts.values())
            patterns = (None, RDF.type, SKOS.Concept), (None, SKOS.broader, None), (None, SKOS.altLabel, None)
            stated = [len(list(graph.triples(pattern))) for pattern in patterns]
            print(
                f"{original.name}: {len(concepts):,} concepts, {links:,} broader links, {alternatives:,} alternative"
                f" labels in {seconds:.1f} CPU s (rdflib counts {stated})"
            )
            for syntax in ("ttl", "rdf"):
                exported = data / f"{syntax}.{syntax}"
                run(data, "taxonomies", "export", "first", str(exported))
                run(data, "taxonomies", "add", str(exported))
                is_same = library.load(library.file(syntax), syntax).concepts == concepts
                is_whole = isomorphic(graph, Graph().parse(exported))
                print(f"  as .{syntax}: same concepts {is_same}; same {len(graph):,} statements {is_whole}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
