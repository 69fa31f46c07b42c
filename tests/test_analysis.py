import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from searchapp.analysis import detect_language, spans, stems, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Straße, Łódź, Søren", "strasse lodz soren"),
        ("XR-K4410B", "xr k 4410 b"),
        ("Canada's U.S. C++", "canada us c++"),
        ("東京都", "東 京 都"),
        ("hy\xadphen ﬁne Cafe\u0301", "hyphen fine cafe"),
        ("Αθήνα ёлка", "αθηνα елка"),
        ("ｶﾞ か\u3099 \u1112\u1161\u11ab ＡＢ１", "ガ が 한 ab 1"),
        ("Acme™ 5½", "acme 5"),
    ],
)
def test_words_are_folded(text, expected):
    assert words(text) == expected.split()


def test_stems_follow_the_language():
    assert stems("chevaux", "fr") == stems("cheval", "fr")
    assert stems("running", "en") == ["run"]


def test_the_language_is_detected_or_else_the_default():
    assert detect_language("Le congé parental est accordé à tous les employés\x00 de la coopérative.", "en") == "fr"
    assert detect_language("42", "de") == "de"


@settings(derandomize=True, max_examples=300)
@given(st.text() | st.text("aBsS.'’,-(C+#é1字_\xad/ "))
def test_highlighting_sees_the_words_that_are_indexed(text):
    assert " ".join(word for _, _, word, _ in spans(text, "en")).split() == words(text)


def test_a_list_of_names_has_no_language_of_its_own():
    names = "Rossi Bianchi Romano Colombo Ricci Marino Greco Bruno Gallo Conti De Luca Costa"
    assert detect_language(names, "en") == "en"


@pytest.mark.parametrize("forms", ["employé employée employees employés", "financier financière financieres"])
def test_french_genders_share_a_stem(forms):
    assert len(set(stems(forms, "fr"))) == 1
