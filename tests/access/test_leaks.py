"""An outsider asks every route about restricted documents, and learns nothing.

Routes are read from the application, so a new one is covered as soon as it exists.
"""

import html
import re
import shutil
from collections import defaultdict
from typing import NamedTuple
from urllib.parse import unquote_plus, urlencode

import pytest

from searchapp.analysis import words
from searchapp.retrieval.documents import export, show
from searchapp.storage.curation import Curation
from tests.access.office import Office
from tests.access.twins import CLOSED, Twins, build_twins, id_of

# Nothing in any open document resembles these.
SECRET_QUERIES = (
    *("zorblat", "zorb", "zorb*", "zorblet", "zorblat~1", "kryptonit", '"severance payout"', "XK-4471", "clandestine"),
    *("[Ottoline Farquhar: PERSON]", "author:marchbanks", "path:nightjar", "team:saboteurs", "date:1987", "type:eml"),
    *("category:nightjar", "category:night*", "category:embezzlement", "unobtainium", "bribe:gigantic", "bribe:>1"),
)
OPEN_QUERIES = ("", "pump station", "valve", "gate valve", "ZQT", "Vexley", "payout", "pump OR zorblat", "-zorblat")
STARTS = ("s", "k", "z", "i", "n", "o", "u", "e", "valve", "trust")
HIERARCHIES = (
    *({"organise": way} for way in ("kind", "topic", "entity-type", "folder", "categories")),
    {"order": "strength", "open": ["terms", "folder", "people", "organisations", "categories", "author", "team"]},
)
FACTS = ("folder", "type", "date", "author", "language", "team")


class Asked(NamedTuple):
    path: str
    values: dict
    method: str = "GET"

    def __str__(self):
        return f"{self.method} {self.path}?{urlencode(self.values, doseq=True)}"


class Visitor:
    def __init__(self, office, name):
        self.client, self._token = office.client(), office.token(name)

    def send(self, asked):
        where = "query_string" if asked.method == "GET" else "data"
        with self.client.open(asked.path, method=asked.method, headers=self._token, **{where: asked.values}) as answer:
            assert answer.status_code != 500, str(asked)
            answer.get_data()
            return answer


class Known(NamedTuple):
    """The ids of documents and the keys of tags."""

    ids: list
    keys: list


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    return build_twins(tmp_path_factory.mktemp("twins"))


@pytest.fixture(scope="module")
def open_words(twins):
    with twins.twin.view() as view:
        return {word for one in export(view) for word in words(f"{show(view, one['id'])} {one}")}


@pytest.fixture(scope="module")
def secret_words(twins, open_words):
    with twins.whole.view() as view:
        told = [f"{show(view, one['id'])} {one}" for one in export(view)]
    found = set(words(" ".join([*told, *(f"{edit.subject} {edit.value}" for edit in _edits(twins))]))) - open_words
    return {word for word in found if len(word) > 3 and (not word.isdigit() or word in ("1987", "4471"))}


@pytest.fixture(scope="module")
def known(twins, secret_words):
    """What is restricted, and what is open."""
    with twins.whole.view() as view, twins.twin.view() as open_view:
        ids, open_ids = ([one["id"] for one in export(each)] for each in (view, open_view))
        keys = view.catalogue.column("SELECT key FROM tags ORDER BY key")
    secret_keys = [key for key in keys if secret_words & set(words(key.partition(":")[2]))]
    subjects = [key for key in keys if key not in secret_keys and key.startswith(("term:", "entity:", "element:"))]
    return Known(sorted(set(ids) - set(open_ids)), secret_keys), Known(open_ids, [*subjects, "category:works"])


def _edits(twins):
    return Curation(twins.whole.settings).edits()


def everything_to_ask(office, known, queries, more=()):
    """Each route that reads, with every value that changes its answer."""
    visitor = Visitor(office, "ana")
    lists = [[{"q": query} for query in queries], [{"key": key, "q": "pump"} for key in known.keys], more]
    lists += [[{name: key} for key in known.keys[place::4]] for place, name in enumerate(("filter", "exclude", "open"))]
    lists += [[{"branch": key} for key in known.keys[3::4]]]
    for rule in visitor.client.application.url_map.iter_rules():
        if "GET" not in rule.methods or rule.endpoint == "static":
            continue
        assert rule.arguments <= {"document_id"}, f"Teach this test the arguments of {rule}"
        paths = [re.sub("<.*>", one, rule.rule) for one in known.ids] if rule.arguments else [rule.rule]
        for path in paths:
            yield Asked(path, {})
        if rule.arguments:
            yield from (Asked(paths[0], {"q": query}) for query in queries)
            continue
        plain = body(visitor.send(Asked(rule.rule, {})))
        for values in lists:
            if any(body(visitor.send(Asked(rule.rule, one))) != plain for one in [*values[:2], *values[-1:]]):
                yield from (Asked(rule.rule, one) for one in values)


def body(answer):
    """Without what differs by chance."""
    return re.sub(r'name="csrf_token" value="\w+"', "", answer.get_data().decode(errors="replace"))


def is_ignored(visitor, asked, answer):
    """Whether the answer is the one given without any values, but for repeating them in links."""

    def bare(one):
        text = unquote_plus(html.unescape(body(one)))
        for name, value in asked.values.items():
            text = text.replace(f"{name}={value}", "")
        return one.status_code, re.sub("[?&]", "", text)

    return bare(answer) == bare(visitor.send(Asked(asked.path, {})))


def words_of(answer):
    headers = " ".join(value for name, value in answer.headers if name in ("Location", "Content-Disposition"))
    return set(words(html.unescape(unquote_plus(f"{body(answer)} {headers}"))))


def test_asking_for_what_is_restricted_gets_the_answer_of_an_index_that_never_held_it(twins, known):
    insider, outsider, twin = Visitor(twins.whole, "ana"), Visitor(twins.whole, "eve"), Visitor(twins.twin, "eve")
    differing, told = [], set()
    for asked in everything_to_ask(twins.whole, known[0], SECRET_QUERIES):
        inside = insider.send(asked)  # first, to fill every cache
        ours, theirs = outsider.send(asked), twin.send(asked)
        if (ours.status_code, body(inside)) != (inside.status_code, body(ours)) and inside.status_code == 200:
            told.add(asked.path.split("/")[1 + asked.path.startswith("/api/")])
        # An answer that holds open documents holds their tags too, which the next test examines.
        is_about_nothing = ours.status_code >= 400 or (
            asked.values.keys() & {"q", "filter"} and "key" not in asked.values
        )
        is_unlike = is_about_nothing and body(ours) != body(theirs)
        if is_unlike and is_ignored(outsider, asked, ours) and is_ignored(twin, asked, theirs):
            continue
        if is_unlike or ours.status_code != theirs.status_code:
            differing.append(str(asked))
    assert not differing, "\n".join(differing)
    assert told >= {"search", "search.csv", "suggest", "document", "original", "around", "term", "why", "taxonomy.ttl"}


def test_no_answer_holds_a_word_that_only_restricted_documents_have(twins, known, secret_words):
    insider, outsider, twin = Visitor(twins.whole, "ana"), Visitor(twins.whole, "eve"), Visitor(twins.twin, "eve")
    more = [{"q": query, **way} for query in ("", "pump") for way in HIERARCHIES]
    more += [{"find_in": facet, "find": "t"} for facet in ("terms", "organisations")]
    more += [{"q": start} for start in STARTS]
    seen, wording, leaks = set(), set(), defaultdict(list)
    for asked in everything_to_ask(twins.whole, known[1], OPEN_QUERIES, more):
        seen |= words_of(insider.send(asked))
        if found := words_of(outsider.send(asked)) & secret_words - set(words(str(asked.values))) - wording:
            wording |= words_of(twin.send(asked))
            for word in found:
                leaks[word].append(str(asked))
    leaked = [f"{word} in {place}" for word in leaks.keys() - wording for place in leaks[word][:10]]
    assert not leaked, "\n".join(leaked)
    planted = {"zorblat", "ignatius", "severance", "unobtainium", "nightjar", "marchbanks", "purloined", "doctored"}
    assert planted | {"saboteurs", "1987", "laundering", "skulduggery", "clandestine"} <= seen
    assert not planted & wording


@pytest.mark.parametrize("query", [*OPEN_QUERIES, "pum*", "leak -ticket", "presure valve"])
def test_hits_and_counts_are_those_of_an_index_that_never_held_the_rest(twins, query):
    def facts(office):
        asked = Asked("/api/search", {"q": query, "mode": "keyword", "limit": 100, "open": FACTS})
        found = Visitor(office, "eve").send(asked).json
        hits = {hit["id"]: [hit[part] for part in ("snippet", "copies", "versions", "pinned")] for hit in found["hits"]}
        counts = {
            (node["key"], node["count"]) for one in found["facets"] if one["name"] in FACTS for node in one["nodes"]
        }
        return found["total"], found["correction"], hits, counts

    assert facts(twins.whole) == facts(twins.twin)


def test_changing_what_is_restricted_gets_the_answer_of_an_index_that_never_held_it(twins, known, tmp_path):
    copies = Twins(Office(tmp_path / "whole"), Office(tmp_path / "twin"))
    for office, copy in zip(twins, copies, strict=True):
        shutil.copytree(office.data, copy.data, dirs_exist_ok=True)
    outsider, twin = (Visitor(office, "eve") for office in copies)
    takeover, term, other = id_of(twins.whole, "takeover"), "term:severance-payout", "term:capital-budget"
    forms = [{"action": action, "subject": term, "value": "ORG"} for action in ("rename", "hide", "retype")]
    forms += [{"action": action, "subject": other, "value": term} for action in ("merge", "move")]
    forms += [{"action": action, "subject": "category:works", "value": takeover} for action in ("accept", "pin")]
    forms += [{"action": "accept", "subject": f"category:{CLOSED.lower()}", "value": known[1].ids[0]}]
    arguments = {"edit_id": [edit.id for edit in _edits(twins)], "name": ["skulduggery"]}
    for rule in outsider.client.application.url_map.iter_rules():
        if "POST" in rule.methods and "learn" not in rule.rule:
            paths = [re.sub("<.*>", str(one), rule.rule) for name in rule.arguments for one in arguments[name]]
            for asked in [Asked(path, {}, "POST") for path in paths] or [
                Asked(rule.rule, one, "POST") for one in forms
            ]:
                if not rule.rule.startswith(("/sign-", "/account")):  # these read no index, and are slow on purpose
                    ours, theirs = outsider.send(asked), twin.send(asked)
                    assert (ours.status_code, body(ours)) == (theirs.status_code, body(theirs)), str(asked)
    assert _edits(copies) == _edits(twins)


def test_every_route_turns_a_stranger_away(twins):
    stranger = twins.whole.client()
    for rule in stranger.application.url_map.iter_rules():
        answer = stranger.open(re.sub("<.*>", "1", rule.rule), method="GET" if "GET" in rule.methods else "POST")
        if rule.endpoint not in ("static", "monitoring.health", "sign_in.page", "sign_in.with_password"):
            assert answer.status_code == 401 or answer.location.startswith("/sign-in"), rule
