"""What every engine must do. The reference is a plain reading of each query, in Python."""

import random
from contextlib import closing
from itertools import product

import numpy as np
import pytest
from rapidfuzz.distance import OSA

from searchapp.storage.engines import embedded, open_engine, protocol
from searchapp.storage.engines.protocol import UnusableIndexError
from searchapp.storage.engines.queries import Boolean, Boost, Entry, Fuzzy, Near, Prefix, Words
from tests.engines.sites import site_on

WORDS = [
    "a",
    "ab",
    "ba",
    "abc",
    "bank",
    "barn",
    "bnak",
    "banks",
    "pump",
    "ключ",
    "клюв",
    "水",
    "𠮷田",
    "f:x",
    "=en",
    "3.5",
]
SIZE = 400
EVERY = np.ones(SIZE, bool)


def entry(*strings):
    return Entry(list(strings), [], [], [], list(strings), [])


def word(text):
    return Words("text", (text,))


def new_engine(url, folder):
    site = site_on(url, folder, opensearch_shards=3)
    (build := site.data / "index" / "build").mkdir(parents=True)
    return open_engine(site.settings, build)


def write(engine, generation, entries, deleted=()):
    with closing(engine.writer()) as writer:
        for number, one in entries.items():
            writer.add(number, generation, one)
        writer.delete(list(deleted))
        writer.commit()


def found(reader, query, within=EVERY):
    return np.flatnonzero(reader.match(query, within)).tolist()


@pytest.fixture
def engine(engine_url, tmp_path):
    return new_engine(engine_url, tmp_path)


@pytest.fixture(scope="module")
def filled(engine_url, tmp_path_factory):
    chance = random.Random(1)
    entries = {
        number: entry(*(" ".join(chance.choices(WORDS, k=chance.randint(1, 6))) for _ in range(chance.randint(1, 2))))
        for number in chance.sample(range(SIZE), 350)
    }
    engine = new_engine(engine_url, tmp_path_factory.mktemp("filled"))
    write(engine, 1, entries)
    return engine.reader(1, len(entries)), dict(sorted(entries.items()))


def matches(query, strings):
    tokens = " | ".join(strings).split()
    match query:
        case Words(_, words, slop) if not slop or len(words) == 1:
            return any(tuple(tokens[at : at + len(words)]) == words for at in range(len(tokens)))
        case Words():
            return matches(query.as_pairs(), strings)
        case Near(_, first, second, distance, slop):
            pairs = product(*([at for at, token in enumerate(tokens) if token == one] for one in (first, second)))
            return any(one != other and abs(other - one - distance) <= slop for one, other in pairs)
        case Prefix(_, start):
            return any(token.startswith(start) for token in tokens)
        case Fuzzy(_, sought, distance):
            return any(OSA.distance(token, sought) <= distance for token in tokens if token != "|")
        case Boost(inner, _):
            return matches(inner, strings)
        case Boolean(must, should, must_not):
            wanted = must or not should or any(matches(one, strings) for one in should)
            return wanted and all(matches(one, strings) for one in must) and not matches_any(must_not, strings)


def matches_any(queries, strings):
    return any(matches(one, strings) for one in queries)


def random_query(chance, depth):
    if depth and chance.random() < 0.7:
        groups = (tuple(random_query(chance, depth - 1) for _ in range(chance.choice(n))) for n in ([0, 1, 2],) * 3)
        return Boost(Boolean(*groups), chance.choice([0, 1, 2]))
    one = chance.choice(WORDS)
    return chance.choice(
        [
            word(one),
            Words("text", tuple(chance.choices(WORDS, k=2))),
            Words("text", tuple(chance.choices(WORDS[:5], k=chance.randint(2, 4))), chance.randint(1, 5)),
            Prefix("words", one[: chance.randint(1, 3)]),
            Fuzzy("words", one, chance.randint(1, 2)),
        ]
    )


@pytest.mark.parametrize(("depth", "few"), [(0, SIZE), (2, SIZE), (2, 0)])
def test_queries_match_and_rank_exactly_the_allowed_documents_that_they_describe(filled, depth, few, monkeypatch):
    reader, entries = filled
    monkeypatch.setattr(embedded, "_MOST_SCORED", few)
    monkeypatch.setattr(embedded, "_MOST_ALTERNATIVES", few)
    chance, sizes = random.Random(depth), set()
    for _ in range(150):
        query, share = random_query(chance, depth), chance.choice([0.02, 0.5, 1])
        within = np.array([chance.random() < share for _ in range(SIZE)])
        expected = [number for number, one in entries.items() if within[number] and matches(query, one.text)]
        assert found(reader, query, within) == expected, query
        ranked = reader.rank(query, within, SIZE)
        assert sorted(ranked.numbers) == expected, query
        assert list(ranked.scores) == sorted(ranked.scores, reverse=True)
        together = reader.search(query, within)
        assert list(np.flatnonzero(together.documents)) == expected, query
        best = together.rank(EVERY, 5)
        assert set(best.numbers) <= set(expected)
        assert list(best.scores) == pytest.approx(list(ranked.scores[:5]), rel=1e-4), query
        sizes.add(len(expected))
    assert len(sizes) > 30


def test_a_query_with_more_clauses_than_a_cluster_takes(filled):
    reader, entries = filled
    absent = tuple(word(f"w{n}") for n in range(1100))
    for query in (
        Boolean(should=(word("pump"), *absent, word("barn"))),
        Boolean(must=(word("pump"),), must_not=(*absent, word("barn"))),
        Boolean(must=(Boolean(should=(*absent, word("pump"))), Boolean(should=(word("barn"), *absent)))),
    ):
        expected = [number for number, one in entries.items() if matches(query, one.text)]
        assert expected
        assert found(reader, query) == sorted(reader.rank(query, EVERY, SIZE).numbers) == expected


def test_an_index_too_large_for_one_bitmap_or_one_list_of_names(filled, monkeypatch):
    reader, entries = filled
    odd = np.arange(SIZE) % 2 == 1
    best = reader.rank(word("pump"), odd, 20)
    monkeypatch.setattr(embedded, "_MOST_SCORED", 0)
    monkeypatch.setattr(protocol, "_BITMAP_SPAN", 2 * protocol.WORD_BITS)
    monkeypatch.setattr(protocol, "MOST_RANKED", 20)
    monkeypatch.setattr(protocol, "MOST_NAMED", 70)
    assert found(reader, Boolean()) == list(entries)
    assert list(reader.rank(word("pump"), odd, 20).scores) == pytest.approx(list(best.scores))


def test_scores_are_bm25_over_all_shards(engine):
    texts = {0: "pump", 60: "pump pump valve", 120: "pump valve valve valve", 180: "valve", 240: "dam", 300: "dam"}
    write(engine, 1, {number: entry(text) for number, text in texts.items()})
    ranked = engine.reader(1, 6).rank(Boost(word("pump"), 3), EVERY, 10)
    idf = np.log(1 + (6 - 3 + 0.5) / (3 + 0.5))
    bm25 = [
        idf * 2.2 * uses / (uses + 1.2 * (0.25 + 0.75 * length / (11 / 6))) for uses, length in [(1, 1), (2, 3), (1, 4)]
    ]
    assert list(ranked.numbers) == [0, 60, 120]
    assert list(ranked.scores) == pytest.approx([3 * score for score in bm25], rel=1e-4)


def test_a_prefix_or_misspelling_finds_every_one_of_many_words(engine):
    write(engine, 1, {n: entry(f"part{chr(0x4E00 + n)}") for n in range(2000)})
    reader, within = engine.reader(1, 2000), np.ones(2000, bool)
    assert reader.match(Prefix("words", "part"), within).all()
    assert reader.match(Fuzzy("words", "partx", 1), within).all()


def test_a_reader_keeps_to_its_generation(engine):
    write(engine, 1, {0: entry("old"), 1: entry("old")})
    first = engine.reader(1, 2)
    write(engine, 2, {2: entry("new")})
    assert found(first, Boolean()) == [0, 1]
    assert found(engine.reader(2, 3), Boolean()) == [0, 1, 2]


def test_a_deleted_number_can_be_given_again(engine):
    write(engine, 1, {0: entry("old"), 1: entry("old")})
    write(engine, 2, {}, deleted=[0, 7])
    write(engine, 3, {0: entry("new")})
    reader = engine.reader(3, 2)
    assert (found(reader, word("old")), found(reader, word("new"))) == ([1], [0])


def test_what_an_interrupted_run_wrote_is_deleted(engine):
    write(engine, 1, {0: entry("kept")})
    write(engine, 2, {number: entry("unpublished") for number in range(1, SIZE)})
    with closing(engine.writer()) as writer:
        writer.delete_after(1)
        writer.add(1, 2, entry("again"))
        writer.commit()
    reader = engine.reader(2, 2)
    assert (found(reader, Boolean()), found(reader, word("unpublished"))) == ([0, 1], [])


def test_an_index_that_is_missing_or_lacks_documents_is_refused(engine):
    engine.check(0, 0)
    with pytest.raises(UnusableIndexError, match="reindex --full"):
        engine.check(1, 1)
    write(engine, 1, {0: entry("one")})
    engine.check(1, 1)
    with pytest.raises(UnusableIndexError, match="lacks"):
        engine.reader(1, 2)
