"""SKOS in Turtle and RDF/XML."""

import logging
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote
from xml.sax import SAXParseException

from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, Namespace, URIRef
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.term import Node

from searchapp.tagging.vocabularies.scheme import Concept, Label, Scheme, SchemeError, assemble

_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_RULE = URIRef("urn:searchapp:rule")

# rdflib logs a traceback for each ill-typed date or number, none of which matters to us.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


def syntax_of(path: Path) -> str:
    return {".ttl": "turtle", ".nt": "nt"}.get(path.suffix.lower(), "xml")


def read_graph(path: Path) -> Graph:
    data, syntax = path.read_bytes(), syntax_of(path)
    try:
        source = data if syntax == "xml" else data.decode("utf-8-sig")
        # A fixed base keeps relative URIs the same wherever the file is, and its path out of exports.
        return Graph().parse(data=source, format=syntax, publicID="http://searchapp.invalid/")
    except BadSyntax as error:
        raise SchemeError(f"{path}, line {error.lines + 1}", f"not valid Turtle ({error._why})") from None
    except SAXParseException as error:
        raise SchemeError(f"{path}, line {error.getLineNumber()}", f"not valid XML ({error.getMessage()})") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SchemeError(f"{path}, line {line}", "Turtle must be saved as UTF-8") from None
    except Exception as error:  # on a file that ends early, rdflib's parsers fail in many ways
        raise SchemeError(str(path), f"not valid SKOS, or cut short ({str(error)[:200]})") from None


def from_graph(graph: Graph, name: str, file: str) -> Scheme:
    links = {*graph.subject_objects(SKOS.broader), *((low, high) for high, low in graph.subject_objects(SKOS.narrower))}
    nodes = {*graph.subjects(RDF.type, SKOS.Concept)}
    # An end of a link is a concept even if untyped, unless it is a bare pointer into some other vocabulary.
    nodes |= {node for link in links for node in link if node not in nodes and _labels(graph, node, "prefLabel")}
    concepts = {str(node): _concept(graph, node) for node in nodes}
    for low, high in links:
        if low in nodes and high in nodes:
            concepts[str(low)].parents.append(str(high))
    return assemble(name, concepts, file, {id: f"{file}, <{id}>" for id in concepts})


def to_graph(scheme: Scheme) -> Graph:
    graph = Graph()
    root = URIRef(f"urn:searchapp:{quote(scheme.name)}")
    uris = {name: URIRef(f"{root}/{quote(concept.id, safe='')}") for name, concept in scheme.concepts.items()}
    graph.add((root, RDF.type, SKOS.ConceptScheme))
    graph.add((root, SKOS.prefLabel, Literal(scheme.name)))
    for name, concept in scheme.concepts.items():
        uri = uris[name]
        graph.add((uri, RDF.type, SKOS.Concept))
        graph.add((uri, SKOS.inScheme, root))
        for predicate, labels in (
            (SKOS.prefLabel, concept.preferred),
            (SKOS.altLabel, concept.alternative),
            (SKOS.hiddenLabel, concept.hidden),
            (SKOS.definition, concept.descriptions),
        ):
            for label in labels:
                graph.add((uri, predicate, Literal(label.text, lang=label.language or None)))
        for parent in concept.parents:
            graph.add((uri, SKOS.broader, uris[parent]))
            graph.add((uris[parent], SKOS.narrower, uri))
        if not concept.parents:
            graph.add((uri, SKOS.topConceptOf, root))
            graph.add((root, SKOS.hasTopConcept, uri))
        if concept.rule:
            graph.add((uri, _RULE, Literal(concept.rule)))
    return graph


def _concept(graph: Graph, node: Node) -> Concept:
    return Concept(
        str(node),
        preferred=_labels(graph, node, "prefLabel") or _literals(graph, [node], RDFS.label),
        alternative=_labels(graph, node, "altLabel"),
        hidden=_labels(graph, node, "hiddenLabel"),
        descriptions=_literals(graph, [node], SKOS.definition) + _literals(graph, [node], SKOS.scopeNote),
        rule=str(graph.value(node, _RULE) or ""),
        deprecated=str(graph.value(node, OWL.deprecated)).lower() == "true",
    )


def _labels(graph: Graph, node: Node, kind: str) -> list[Label]:
    extended = [label for label in graph.objects(node, _XL[kind]) if isinstance(label, URIRef | BNode)]
    return sorted({*_literals(graph, [node], SKOS[kind]), *_literals(graph, extended, _XL.literalForm)})


def _literals(graph: Graph, nodes: Sequence[Node], predicate: URIRef) -> list[Label]:
    values = (value for node in nodes for value in graph.objects(node, predicate) if isinstance(value, Literal))
    return sorted({Label(value.strip(), (value.language or "").lower()) for value in values if value.strip()})
