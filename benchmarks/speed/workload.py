"""The documents, tags and queries that every contender gets."""

import math
import random
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import orjson

from benchmarks.harness import Call, Client, output, read_corpus

_WORD = re.compile(r"\b[a-z]{2,}\b")
_FEWEST_HITS = 10


class Query(NamedTuple):
    text: str
    facet: str = ""
    tag: str = ""
    """The filter, if there is one."""

    def call(self, path: str = "/api/search", mode: str = "keyword") -> Call:
        return Call(f"{path}?{urlencode({'q': self.text, 'mode': mode} | ({'filter': self.tag} if self.tag else {}))}")


class Workload(NamedTuple):
    documents: list[dict]
    facets: dict[str, int]
    """The field of each facet on searchapp's page, with the number of values shown there."""
    queries: list[Query]


def field_of(facet: str) -> str:
    return "tags_" + re.sub(r"\W", "_", facet)


def workload(corpus: Path, data: Path, client: Client, seed: int, count: int) -> Workload:
    shown = {field_of(facet["name"]): 60 if facet["name"] == "terms" else 6 for facet in _page(client, "")["facets"]}
    documents = {record["id"]: record for record in read_corpus(corpus)}
    for exported in map(orjson.loads, output(data, "export").splitlines()):
        tags = defaultdict(list)
        for tag in exported["tags"]:
            tags[field_of(tag["facet"])].append(tag["key"])
        documents[exported["id"]] |= {field: keys for field, keys in tags.items() if field in shown}
    listed = list(documents.values())
    return Workload(listed, shown, draw_queries(listed, client, seed, count))


def draw_queries(documents: list[dict], client: Client, seed: int, count: int) -> list[Query]:
    """First words are log-uniform in frequency, from ten hits to nearly all. One query in four has a second word, and
    up to half a filter, so most queries have few hits."""
    chance = random.Random(seed)
    texts = [set(_WORD.findall(document["text"].lower())) for document in documents]
    holders = Counter(word for text in texts for word in text)
    by_frequency = sorted(holders, key=lambda word: (holders[word], word))
    queries = {by_frequency[-1]: Query(by_frequency[-1])}
    while len(queries) < count:
        wanted = math.exp(chance.uniform(math.log(_FEWEST_HITS), math.log(holders[by_frequency[-1]])))
        place = bisect_left(by_frequency, wanted, key=holders.__getitem__)
        text = by_frequency[place - chance.randrange(5)]
        if chance.random() < 1 / 4:
            beside = chance.choice([words for words in texts if text in words])
            text += " " + chance.choice(sorted(beside))
        page = _page(client, text)
        if page["total"] >= _FEWEST_HITS:
            query = Query(text, *_a_filter(page, chance)) if chance.random() < 1 / 2 else Query(text)
            queries.setdefault(text, query)
    return list(queries.values())


def _a_filter(page: dict, chance: random.Random) -> tuple[str, ...]:
    """Of the tags that documents have themselves, since the peers know no hierarchy."""
    leaves = [
        (field_of(facet["name"]), node["key"])
        for facet in page["facets"]
        for top in facet["nodes"]
        for node in top["children"] or [top]
        if node["key"].startswith("term:" if facet["name"] == "terms" else "entity:")
        and facet["name"] in ("terms", "people", "organisations")
        and "|" not in node["key"]
        and node["count"] >= _FEWEST_HITS
    ]
    return chance.choice(leaves) if leaves else ()


def _page(client: Client, text: str) -> dict:
    return client.json(Query(text).call().path)
