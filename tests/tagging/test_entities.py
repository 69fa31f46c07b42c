import json

from tests.support import facet_of, nodes_of
from tests.tagging.office import SECRETS


def test_a_person_is_one_entity_however_written(office):
    assert office.tags("ruiz-1")["entity:ana-ruiz"].type == "PERSON"
    assert set(office.profile("Ana Ruiz").variants) == {"Ana Ruiz", "Ruiz", "Ruiz, Ana"}
    assert "entity:ruiz" not in office.tags("ruiz-1")


def test_a_body_and_its_acronym_are_one_entity(office):
    tag = office.tags("bank-2")["entity:bank-of-canada"]
    assert (tag.label, tag.type, tag.mentions) == ("Bank of Canada", "ORG", ["BoC"])
    assert "entity:canada" not in office.tags("bank-1")


def test_a_company_goes_on_by_its_first_word(office):
    assert office.tags("located-in")["entity:norvane-systems"].mentions == ["Norvane Systems Inc", "Norvane"]


def test_a_name_mistyped_once_keeps_its_majority_type_and_shows_the_odd_reading(office):
    for name, usual, odd, document in (
        ("Wendy Marsh", "PERSON", "ORG", "marsh-odd"),
        ("Carter Holt", "ORG", "PERSON", "holt-odd"),
    ):
        profile = office.profile(name)
        most, least = profile.votes
        assert (most.type, least.type, least.mentions, least.evidence.id) == (usual, odd, 1, document)
        assert profile.type == office.tags(document)[profile.key].type == usual


def test_places_nest_as_country_state_and_city(office):
    assert [link.label for link in office.profile("Toronto").broader] == ["Ontario"]
    assert [link.label for link in office.profile("Ontario").broader] == ["Canada"]
    assert office.holders("entity:canada") == ["located-in", "travel-1"]
    assert office.holders("entity:texas") == office.holders("entity:united-states") == ["travel-2"]


def test_a_place_goes_by_its_full_name(office):
    tag = office.tags("travel-2")["entity:united-kingdom"]
    assert (tag.label, tag.mentions) == ("United Kingdom", ["U.K."])


def test_a_word_list_adds_a_type_and_a_facet(office):
    tag = office.tags("drugs")["entity:paracetamol"]
    assert (tag.type, tag.mentions) == ("DRUGS", ["Tylenol"])
    drugs = facet_of(office.search("nurse"), "drugs")
    assert {node.label for node in nodes_of(drugs.nodes)} == {"paracetamol", "ibuprofen"}


def test_patterns_become_tags_and_the_user_can_add_one(office):
    assert {tag.type: tag.label for tag in office.tags("contact").values() if tag.type} == {
        "EMAIL": "help@example.org",
        "PHONE": "613-555-0142",
        "DATE": "2024-03-05",
        "TICKET": "TCK-20417",
    }


def test_ids_and_cards_mark_the_document_but_never_become_labels(office):
    marks = [tag for tag in office.tags("payroll").values() if tag.type]
    assert {tag.label for tag in marks} == {"card number", "national id"}
    shown = json.dumps(office.export()) + repr([office.profile(tag.key) for tag in marks])
    shown += repr([tag.mentions for tag in marks]) + repr(office.search("paid").facets)
    assert not [part for secret in SECRETS for part in (secret[:4], secret[-4:]) if part in shown]
