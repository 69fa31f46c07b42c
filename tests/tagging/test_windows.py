"""A corpus too large to be read whole, where the model sees only windows and the workers share the tasks."""

import random

import pytest

from searchapp.tagging.learning import READ_WHOLE_CHARACTERS
from tests.tagging.office import Tagged

THINGS = "crude oil", "wheat flour", "copper wire", "palm oil", "steel pipe", "jet fuel", "cocoa butter"
FIRMS = "Norvane Systems Inc", "Altrex Corp", "Brindle Mining Ltd", "Quorra Foods Inc"
PEOPLE = "Ana Ruiz", "Peter Lindqvist", "Maria Okafor"
PLACES = "Toronto", "Brazil", "Rotterdam", "Japan", "Texas"
VERBS = "bought", "sold", "shipped", "stored", "ordered", "tested", "delivered", "insured"
ENDS = "for them", "in March", "as before", "at once", "with us", "again", "on Friday", "but not for long", "by then"
SENTENCES = (
    "{firm} said that it had {verb} some {thing} {end}.",
    "It was in {place} that they {verb} {thing} {end}, and there will be more of it to come.",
    "According to {person}, they have {verb} 40 mln tonnes of {thing} {end}.",
    "They {verb} 12 mln dlrs of it {end}, which is more than they had {verb} before.",
)
FOOTER = "Printed on recycled paper by the office."


def story(draw):
    lists = {"thing": THINGS, "firm": FIRMS, "person": PEOPLE, "place": PLACES, "verb": VERBS, "end": ENDS}
    chosen = {name: draw.choice(words) for name, words in lists.items()}
    sentences = (
        draw.choice(SENTENCES).format(**chosen | {"verb": draw.choice(VERBS), "end": draw.choice(ENDS)})
        for _ in range(12)
    )
    return " ".join(sentences) + f"\n\n{FOOTER}"


@pytest.fixture(scope="module")
def texts():
    draw = random.Random(4)
    texts = {f"story-{number:03}": story(draw) for number in range(330)}
    assert sum(map(len, texts.values())) > READ_WHOLE_CHARACTERS
    return texts


@pytest.fixture(scope="module")
def market(tmp_path_factory, texts):
    return Tagged(tmp_path_factory.mktemp("market")).put(texts)


def test_the_terms_are_the_goods_and_not_the_units_or_the_footer(market):
    assert set(market.terms()) == set(THINGS)


def test_a_name_read_a_few_times_is_tagged_everywhere(market, texts):
    for names, type in ((FIRMS, "ORG"), (PEOPLE, "PERSON"), (PLACES, "PLACE")):
        for name in names:
            profile = market.profile(name)
            assert profile.type == type
            assert market.holders(profile.key) == [id for id, text in texts.items() if name in text]
            assert sum(vote.mentions for vote in profile.votes) < profile.documents / 3
    assert market.profile("Maria Okafor").votes


def test_two_workers_give_the_same_tags(market, texts, tmp_path, monkeypatch):
    monkeypatch.delenv("SEARCHAPP_WORKERS", raising=False)
    assert Tagged(tmp_path, "meaning = false\nworkers = 2\n").put(texts).export() == market.export()
