import json

import pytest

from searchapp.settings import Settings
from searchapp.tagging.knowledge import Knowledge


def test_inflections_and_hyphens_are_one_term(office):
    terms = office.terms()
    assert set(terms["wind turbine"].variants) == {"wind turbine", "wind turbines", "wind-turbine"}
    assert terms["wind turbine"].documents == 3
    assert office.holders("term:pretax-profit") == ["profit-1", "profit-2"]


def test_a_term_may_hold_of(office):
    assert office.terms()["rate of return"].documents == 1


def test_an_acronym_is_a_variant_even_where_it_is_not_defined(office):
    assert "PPA" in office.terms()["power purchase agreement"].variants
    assert office.holders("term:power-purchase-agreement") == ["acronym-1", "acronym-2"]


def test_an_acronym_stands_for_the_longest_phrase_that_fits(office):
    assert office.profile("EEP").label == "export enhancement program"


def test_the_end_of_a_name_is_no_term(office):
    assert [key for key in office.tags("agency") if "drug" in key] == ["entity:food-and-drug-administration"]


def test_repeated_generic_phrases_are_no_terms(office):
    assert not {"previous year", "current level"} & set(office.terms())


def test_french_gets_terms_without_a_model(office):
    assert office.holders("language:fr") == ["french-1", "french-2"]
    assert set(office.terms()["plan de formation"].variants) == {"plan de formation", "plans de formation"}
    assert {key for key in office.tags("french-2") if key.startswith("term:") and "-" in key} == {
        "term:plan-de-formation",
        "term:securite-informatique",
    }


def test_the_term_command_shows_variants_and_the_three_relations(office):
    shown = office.run("term", "centrifugal pumps").stdout
    assert "Variants: centrifugal pump" in shown
    assert "Conceptual: water pump" in shown
    assert "Contextual: rotor blade" in office.run("term", "wind turbine").stdout
    assert "centrifugal pump [is-a] rotating machine\n  “A centrifugal pump is a rotating machine.”" in shown


def test_the_terms_command_lists_the_best_first(office):
    terms = json.loads(office.run("terms", "--limit", 5, "--json").stdout)
    assert len(terms) == 5
    assert terms == sorted(terms, key=lambda term: -term["score"])


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "subsidiaries", "subsidiary"),
        ("en", "analyses", "analysis"),
        ("en", "organisation", "organization"),
        ("en", "co-operation", "cooperation"),
        ("fr", "réseaux", "réseau"),
    ],
)
def test_forms_of_a_word_share_a_key(tmp_path, language, one, other):
    first, second = Knowledge(Settings(data=tmp_path)).passage(f"{one} {other}", language).bases
    assert first == second
