"""The embedded engine: Tantivy."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import tantivy
from tantivy import FieldType, Occur

from searchapp.errors import UnavailableError
from searchapp.records import Mask, Numbers
from searchapp.storage.engines.protocol import (
    FETCHED_PER_NAMED,
    EngineReader,
    Found,
    Ranked,
    UnusableIndexError,
    check_complete,
    stored_fields,
)
from searchapp.storage.engines.queries import Boolean, Boost, Entry, Fuzzy, Near, Prefix, Query, Words

_WRITER_BYTES = 200_000_000
_MOST_SCORED = 2_000  # up to here, scoring every match is faster than a second pass for the best
_LISTED_SHARE = 1 / 12  # where more documents match, a bitmap is faster than a list
_MOST_ALTERNATIVES = 2_000  # a term set builds an automaton, which for a hundred terms takes six times as long
_FIRST, _SECOND = itemgetter(0), itemgetter(1)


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

    def search(self, query: Query, within: Mask) -> Found:
        query, most = self._pruned(query)
        allowed = int(np.count_nonzero(within))
        if allowed <= _MOST_ALTERNATIVES and allowed * FETCHED_PER_NAMED < most:
            every = self._top(query, max(allowed, 1), within.nonzero()[0].tolist())
        elif most <= _MOST_SCORED:
            every = self._top(query, max(most, 1), None).best(within, most)
        else:
            return super().search(query, within)
        return Found(_mask(every.numbers, within), every.best)

    def match(self, query: Query, within: Mask) -> Mask:
        query, most = self._pruned(query)
        if most > max(_MOST_SCORED, len(within) * _LISTED_SHARE):
            return super().match(query, within)
        hits = self._searcher.search(_translate(query), max(most, 1), count=False, order_by_field="number").hits
        numbers = np.fromiter(map(_FIRST, hits), np.int32, len(hits))
        return _mask(numbers[numbers < len(within)], within)

    def _pruned(self, query: Query) -> tuple[Query, int]:
        """Without the alternatives that no document meets, and the most matches it can have, by the dictionary."""
        match query:
            case Words(field, words):
                return query, min([self._searcher.doc_freq(field, word) for word in words])
            case Boolean((), (_, *_) as should, must_not):
                if not (possible := list(filter(_SECOND, map(self._pruned, should)))):
                    return query, 0
                if len(possible) == 1 and not must_not:
                    return possible[0]
                return Boolean((), tuple(map(_FIRST, possible)), must_not), sum(map(_SECOND, possible))
            case Boolean((_, *_) as must, should, must_not):
                needed = []
                for clause in must:
                    needed.append(self._pruned(clause))
                    if not needed[-1][1]:
                        return query, 0
                return Boolean(tuple(map(_FIRST, needed)), should, must_not), min(map(_SECOND, needed))
            case Boost(inner):
                return query, self._pruned(inner)[1]
        return query, self._searcher.num_docs

    def _top(self, query: Query, limit: int, among: list[int] | None) -> Ranked:
        translated = _translate(query) if among is None else _filtered(_translate(query), _numbered(among))
        hits = self._searcher.search(translated, limit, count=False).hits
        numbers = self._searcher.fast_field_values("number", list(map(_SECOND, hits)))
        return Ranked.of(numbers, map(_FIRST, hits))

    def _aggregate(self, query: Query, request: dict[str, Any], numbers: range | None) -> dict[str, Any]:
        translated = _translate(query)
        if numbers:
            span = tantivy.Query.range_query(_SCHEMA, "number", FieldType.Integer, numbers[0], numbers[-1])
            translated = _filtered(translated, span)
        return self._searcher.aggregate(translated, request)


def _mask(numbers: Numbers, within: Mask) -> Mask:
    found = np.zeros(len(within), np.bool_)
    found[numbers] = within.take(numbers)
    return found


def _numbered(numbers: list[int]) -> tantivy.Query:
    if len(numbers) > _MOST_ALTERNATIVES:
        return tantivy.Query.term_set_query(_SCHEMA, "number", numbers)
    term, should = tantivy.Query.term_query, Occur.Should
    return tantivy.Query.boolean_query([(should, term(_SCHEMA, "number", number, "basic")) for number in numbers])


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
