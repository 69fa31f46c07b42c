"""Our documents and queries in OpenSearch's terms, chosen so that it finds what the embedded engine finds."""

from collections.abc import Iterator, Sequence
from typing import Any

from searchapp.storage.engines.queries import Boolean, Boost, Entry, Fuzzy, Near, Prefix, Query, Words

Json = dict[str, Any]

MOST_CLAUSES = 1000  # a cluster allows 1,024 in a query, at whatever depth
_ANY_WORD = "_"  # the analysis never makes this word
_BM25_SCALE = 2.2  # k1 + 1, which Lucene leaves out and Tantivy keeps

ANALYSIS = {
    "tokenizer": {"spaces": {"type": "whitespace", "max_token_length": 8000}},
    "filter": {"gaps": {"type": "stop", "stopwords": [_ANY_WORD]}},
    "analyzer": {"default": {"type": "custom", "tokenizer": "spaces", "filter": ["gaps"]}},
}
MAPPINGS = {
    "dynamic": "strict",
    "_source": {"enabled": False},
    "properties": {
        "number": {"type": "integer"},
        "bit": {"type": "long", "index": False},
        "generation": {"type": "integer"},
    }
    | {
        # Tantivy leaves one position between strings.
        field: {"type": "text"} | ({"index_options": "docs"} if "words" in field else {"position_increment_gap": 1})
        for field in Entry._fields
    },
}


def translate(query: Query) -> Json:
    match query:
        case Words(field, (word,)):
            return {"term": {field: {"value": word, "boost": _BM25_SCALE}}}
        case Words(field, words, 0):
            return {"match_phrase": {field: {"query": " ".join(words), "boost": _BM25_SCALE}}}
        case Words():
            return translate(query.as_pairs())
        case Near(field, first, second, distance, slop):
            phrase = " ".join((first, *[_ANY_WORD] * (distance - 1), second))
            return {"match_phrase": {field: {"query": phrase, "slop": slop, "boost": _BM25_SCALE}}}
        case Prefix(field, start):
            return {"prefix": {field: {"value": start, "rewrite": "constant_score"}}}
        case Fuzzy(field, word, distance):
            # Any other rewrite keeps only the 50 nearest words of each shard.
            return {"fuzzy": {field: {"value": word, "fuzziness": distance, "rewrite": "constant_score"}}}
        case Boost(inner, factor):
            return {"bool": {"must": translate(inner), "boost": float(factor)}}  # NumPy's floats are not JSON
        case Boolean(must, should, must_not):
            groups = {"must": must, "should": should, "must_not": must_not}
            clauses: Json = {occur: list(map(translate, group)) for occur, group in groups.items() if group}
            return {"bool": clauses if must or should else clauses | {"filter": {"match_all": {}}}}


def clause_count(query: Query) -> int:
    match query:
        case Words(_, (_, _, *_), slop) if slop:
            return clause_count(query.as_pairs())
        case Boost(inner, _):
            return clause_count(inner)
        case Boolean(must, should, must_not):
            return sum(map(clause_count, must + should + must_not)) + (not must and not should)
    return 1


def fitting_groups(queries: Sequence[Query]) -> Iterator[tuple[Query, ...]]:
    """As many in a row as fit in one request; a query too large for any stands alone."""
    group: list[Query] = []
    size = 0
    for query in queries:
        count = clause_count(query)
        if group and size + count > MOST_CLAUSES:
            yield tuple(group)
            group, size = [], 0
        group.append(query)
        size += count
    if group:
        yield tuple(group)
