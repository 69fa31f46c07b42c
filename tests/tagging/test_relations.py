import pytest

STATED = {
    "is-a": {("centrifugal pump", "is-a", "rotating machine")}
    | {(metal, "is-a", "metals") for metal in ("copper", "zinc", "nickel")},
    "part-of": {("impeller", "part-of", "centrifugal pump")},
    "synonym": {("gypsum board", "synonym", "drywall")},
    "used-for": {("limestone", "used-for", "cement")},
    "made-of": {("drive shaft", "made-of", "stainless steel")},
    "causes": {("salt water", "causes", "corrosion")},
    "located-in": {("Norvane Systems Inc", "located-in", "Ottawa")},
    "own-relation": {("heat pump", "replaces", "gas boiler")},
    "french-2": {("rouille", "causes", "fuites")},
    "negated": set(),
    "doubted": set(),
    "deed": set(),
    "heading": {("Antiviral drugs", "used-for", "influenza")},
    "not-the-effect": set(),
}


@pytest.mark.parametrize("document", STATED)
def test_a_document_states_what_it_affirms_and_nothing_else(office, document):
    assert office.relations(document) == STATED[document]


def test_a_relation_keeps_its_sentence_and_document(office):
    [relation] = office.profile("zinc").syntagmatic
    [evidence] = relation.evidence
    assert (evidence.id, evidence.sentence) == ("is-a", "We buy metals such as copper, zinc and nickel.")


def test_terms_that_stand_together_are_contextual_neighbours(office):
    assert [link.label for link in office.profile("wind turbine").contextual] == ["rotor blade"]
