"""Whoosh's own index and parser are the reference for what a query matches."""

import random
import warnings

import pytest

from tests.support import Site

with warnings.catch_warnings(action="ignore"):
    from whoosh import analysis, fields, qparser
    from whoosh.filedb.filestore import RamStorage

# No two share a stem, so the reference needs no stemmer.
WORDS = [
    "bank",
    "barn",
    "bark",
    "cart",
    "card",
    "carp",
    "dam",
    "damp",
    "fish",
    "fist",
    "pump",
    "pulp",
    "river",
    "rival",
]


def sentence(chance, length):
    return " ".join(chance.choices(WORDS, k=length))


def random_query(chance, depth):
    if not depth or chance.random() < 0.2:
        word = chance.choice(WORDS)
        leaf = chance.choice(
            [word, word, word[: chance.randint(1, 3)] + "*", f'"{sentence(chance, chance.randint(2, 3))}"']
        )
        return chance.choice(["", "", "", "title:"]) + leaf
    parts = [random_query(chance, depth - 1) for _ in range(chance.randint(2, 3))]
    if chance.random() < 0.3:
        return f"(({parts[0]}) NOT ({parts[1]}))"
    text = chance.choice([" ", " AND ", " OR "]).join(parts)
    return f"({text})" if chance.random() < 0.8 else text


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    chance = random.Random(1)
    records = [
        {"id": f"r{number}", "title": sentence(chance, 2), "text": sentence(chance, chance.randint(1, 14))}
        for number in range(150)
    ]
    site = Site(tmp_path_factory.mktemp("whoosh"))
    site.index_records(records)
    text = fields.TEXT(analyzer=analysis.SpaceSeparatedTokenizer())
    reference = RamStorage().create_index(fields.Schema(id=fields.STORED(), title=text, text=text))
    with reference.writer() as writer:
        for record in records:  # a bare word searches the title too, and no phrase runs on from it
            writer.add_document(**record | {"text": f"{record['title']} 0 {record['text']}"})
    return site, reference


@pytest.mark.parametrize("seed", range(3))
def test_boolean_phrase_and_prefix_queries_match_the_same_documents(indexes, seed):
    site, reference = indexes
    chance, parser = random.Random(seed), qparser.QueryParser("text", reference.schema)
    sizes = set()
    with reference.searcher() as searcher:
        for _ in range(120):
            query = random_query(chance, 2)
            matches = parser.parse(query, normalize=False).docs(searcher)
            expected = sorted(searcher.stored_fields(number)["id"] for number in matches)
            assert site.found(query) == expected, query
            sizes.add(len(expected))
    assert len(sizes) > 30
