"""The embedded engine: Tantivy."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import tantivy
from tantivy import FieldType, Occur

from searchapp.errors import UnavailableError
from searchapp.records import Numbers
from searchapp.storage.engines.protocol import EngineReader, Ranked, UnusableIndexError, check_complete, stored_fields
from searchapp.storage.engines.queries import Boolean, Boost, Entry, Fuzzy, Near, Prefix, Query, Words

_WRITER_BYTES = 200_000_000
_MOST_LISTED = 8_000  # past this many matches, a bitmap is faster than a list


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("number", indexed=True, fast=True)
    builder.add_integer_field("bit", fast=True)
    builder.add_integer_field("generation", fast=True)
    for field in Entry._fields:
        detail = "basic" if field.endswith("words") else "position"
        builder.add_text_field(field, tokenizer_name="whitespace", index_option=detail)
    return builder.build()


_SCHEMA = _schema()


class TantivyEngine:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def reader(self, generation: int, documents: int) -> "TantivyReader":
        try:
            index = tantivy.Index.open(str(self._folder))
            index.config_reader("manual")
        except ValueError as error:
            raise UnusableIndexError(f"Cannot open the index ({error})") from error
        searcher = index.searcher()
        check_complete(searcher.num_docs, documents)
        return TantivyReader(searcher)

    def check(self, generation: int, documents: int) -> None:
        if generation:
            self.reader(generation, documents)

    def writer(self) -> "TantivyWriter":
        self._folder.mkdir(exist_ok=True)
        for leftover in self._folder.glob(".tmp*"):  # of a killed run
            leftover.unlink()
        with _writing():
            return TantivyWriter(tantivy.Index(_SCHEMA, str(self._folder)).writer(_WRITER_BYTES, num_threads=1))

    def go_live(self) -> None:
        pass


class TantivyWriter:
    def __init__(self, writer: tantivy.IndexWriter) -> None:
        self._writer = writer

    def add(self, number: int, generation: int, entry: Entry) -> None:
        with _writing():
            self._writer.add_json(orjson.dumps(stored_fields(number, generation, entry)).decode())

    def delete(self, numbers: list[int]) -> None:
        for number in numbers:
            self._writer.delete_documents_by_term("number", number)

    def delete_after(self, generation: int) -> None:
        later = tantivy.Query.range_query(_SCHEMA, "generation", FieldType.Integer, generation + 1)
        self._writer.delete_documents_by_query(later)

    def commit(self) -> None:
        with _writing():
            self._writer.commit()

    def close(self) -> None:
        with suppress(ValueError):  # a failed merge loses nothing
            self._writer.wait_merging_threads()


class TantivyReader(EngineReader):
    def __init__(self, searcher: tantivy.Searcher) -> None:
        self._searcher = searcher

    def _few(self, query: Query) -> Numbers | None:
        if (most := self._most_matches(query)) > _MOST_LISTED:
            return None
        hits = self._searcher.search(_translate(query), max(most, 1), count=False, order_by_field="number").hits
        return np.array([number for number, _ in hits], dtype=np.int32)

    def _most_matches(self, query: Query) -> int:
        """An upper bound, from the dictionary alone."""
        match query:
            case Words(field, words):
                return min(self._searcher.doc_freq(field, word) for word in words)
            case Boolean(must, should) if must or should:
                return min(map(self._most_matches, must)) if must else sum(map(self._most_matches, should))
            case Boost(inner):
                return self._most_matches(inner)
        return self._searcher.num_docs

    def _top(self, query: Query, limit: int, among: list[int] | None) -> Ranked:
        translated = _translate(query)
        if among is not None:
            translated = _filtered(translated, tantivy.Query.term_set_query(_SCHEMA, "number", among))
        hits = self._searcher.search(translated, limit, count=False).hits
        numbers = self._searcher.fast_field_values("number", [address for _, address in hits])
        return Ranked.of(numbers, (score for score, _ in hits))

    def _aggregate(self, query: Query, request: dict[str, Any], numbers: range | None) -> dict[str, Any]:
        translated = _translate(query)
        if numbers:
            span = tantivy.Query.range_query(_SCHEMA, "number", FieldType.Integer, numbers[0], numbers[-1])
            translated = _filtered(translated, span)
        return self._searcher.aggregate(translated, request)


def _filtered(query: tantivy.Query, condition: tantivy.Query) -> tantivy.Query:
    return query.and_must_match(tantivy.Query.const_score_query(condition, 0))


def _translate(query: Query) -> tantivy.Query:
    match query:
        case Words(field, (word,)):
            return tantivy.Query.term_query(_SCHEMA, field, word, "basic" if field.endswith("words") else "freq")
        case Words(field, words, 0):
            return tantivy.Query.phrase_query(_SCHEMA, field, list(words))
        case Words():
            return _translate(query.as_pairs())
        case Near(field, first, second, distance, slop) if first != second:
            return tantivy.Query.phrase_query(_SCHEMA, field, [(0, first), (distance, second)], slop)
        case Near(field, word, _, distance, slop):  # given slop, Tantivy would take one occurrence for both
            gaps = range(max(1, distance - slop), distance + slop + 1)
            twice = (tantivy.Query.phrase_query(_SCHEMA, field, [(0, word), (gap, word)]) for gap in gaps)
            return tantivy.Query.disjunction_max_query(list(twice))
        case Prefix(field, start):
            return tantivy.Query.fuzzy_term_query(_SCHEMA, field, start, distance=0, prefix=True)
        case Fuzzy(field, word, distance):
            return tantivy.Query.fuzzy_term_query(_SCHEMA, field, word, distance)
        case Boost(inner, factor):
            return tantivy.Query.boost_query(_translate(inner), factor)
        case Boolean(must, should, must_not):
            groups = (Occur.Must, must), (Occur.Should, should), (Occur.MustNot, must_not)
            clauses = [(occur, _translate(clause)) for occur, group in groups for clause in group]
            if not must and not should:
                clauses.append((Occur.Must, tantivy.Query.const_score_query(tantivy.Query.all_query(), 0)))
            return tantivy.Query.boolean_query(clauses)


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except ValueError as error:  # Tantivy's one exception, for a full disk too
        cause = " ".join(str(error).split())
        raise UnavailableError(f"Cannot write the index ({cause}). Check the disk's free space and reindex.") from error
