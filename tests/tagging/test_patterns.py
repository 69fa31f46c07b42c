import re
from pathlib import Path

import pytest

from searchapp.settings import Settings
from searchapp.tagging.entities.patterns import literals
from searchapp.tagging.language import load_language

LANGUAGES = {code: load_language(code, Settings(data=Path("nowhere"))) for code in ("en", "fr")}


def found(text, language="en", **own):
    patterns = {type: re.compile(pattern) for type, pattern in own.items()}
    return [(literal.type, literal.label) for literal in literals(text, LANGUAGES[language], patterns)]


@pytest.mark.parametrize(
    ("text", "type", "label"),
    [
        ("Ask Jo.Lee@Example.org.", "EMAIL", "jo.lee@example.org"),
        ("See https://www.example.org/a/b?c=1.", "URL", "example.org"),
        ("Call +1 613 555 0142.", "PHONE", "613-555-0142"),
        ("Call +44 20 7946 0958.", "PHONE", "+44 20 7946 0958"),
        ("Ottawa K1A 0B1", "POSTCODE", "K1A 0B1"),
        ("London SW1A 2AA", "POSTCODE", "SW1A 2AA"),
        ("Austin, TX 78701", "POSTCODE", "78701"),
        ("Certified to ISO9001:2015.", "STANDARD", "ISO 9001"),
        ("Acme (NYSE: ACM) rose.", "TICKER", "ACM"),
        ("It cost $4.5 million.", "MONEY", "$4.5 million"),
        ("Due on March 5, 2024.", "DATE", "2024-03-05"),
        ("Due on 2024-03-05.", "DATE", "2024-03-05"),
        ("Up 12.5 per cent.", "PERCENT", "12.5%"),
        ("Card 4111-1111-1111-1111.", "SENSITIVE", "card number"),
        ("Card 3782 822463 10005.", "SENSITIVE", "card number"),
        ("Number 078-05-1120.", "SENSITIVE", "national id"),
        ("Her SIN is 046 454 286.", "SENSITIVE", "national id"),
        ("Number AB 12 34 56 C.", "SENSITIVE", "national id"),
    ],
)
def test_a_form_gives_a_type_and_a_normal_label(text, type, label):
    assert found(text) == [(type, label)]


def test_french_dates_and_amounts():
    assert found("Le 1er août 2023, 12,5 % de 300 €.", "fr") == [
        ("DATE", "2023-08-01"),
        ("PERCENT", "12.5%"),
        ("MONEY", "300 €"),
    ]


@pytest.mark.parametrize(
    "text",
    ["Order 4111 1111 1111 1112", "Part 123456789", "On 31 February 2024", "In article <1993Apr5.1@example.org>"],
)
def test_lookalikes_are_left_alone(text):
    assert found(text) == []


@pytest.mark.parametrize("pattern", [r"\d{4}", r"card \d{4}", r"\d{4} now", r"card .* now"])
def test_no_other_pattern_quotes_part_of_a_card(pattern):
    assert found("Use card 4111 1111 1111 1111 now", CODE=pattern) == [("SENSITIVE", "card number")]
