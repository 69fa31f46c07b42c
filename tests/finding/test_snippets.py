import random

import pytest

from searchapp.analysis import spans, stems
from searchapp.retrieval.snippets import Highlighter
from searchapp.retrieval.tree import Phrase

FILLER = "Nothing of note happened on the quay that day. " * 12


def highlighted(text, *sought):
    snippet = Highlighter(map(Phrase, sought)).snippet(text, "en")
    return [snippet.text[start:end] for start, end in snippet.highlights]


@pytest.mark.parametrize(
    ("text", "sought", "expected"),
    [
        (
            f"One ferry. {FILLER} The ferries were late, late again. {FILLER} Late.",
            ["ferry", "late"],
            "ferries late late",
        ),
        (f"It was late. {FILLER} The ferry left. {FILLER}", ["ferry", "late"], "ferry"),
        (f"A ferry, a second ferry and the ferry's crew. {FILLER} Ferry.", ["ferry"], "ferry ferry ferry"),
        ("Within the inn, in rain; XR4in", ["in"], "in in"),
        ("Made in the U.S, the U.S.A. and the US", ["us"], "U.S US"),
    ],
)
def test_the_snippet_is_the_first_passage_with_most_of_the_query(text, sought, expected):
    assert highlighted(text, *sought) == expected.split()


def test_headings_and_list_items_do_not_run_together():
    text = "Please do not\n\nFill a pool\n\nWash a\ncar.\n\nThank you"
    assert (
        Highlighter([Phrase("please")]).snippet(text, "en").text
        == "Please do not · Fill a pool · Wash a car. Thank you"
    )


def test_marks_are_those_of_reading_every_word():
    chance = random.Random(0)
    written = "Ferries ferry's un-FERRIED café Cafés İstanbul K4410B 4410 C++ c# R.A.D.A.R. radar ключи 水 a in inn"
    written += " ＮＴＴ ２０２４ ｶﾒﾗ 10k\u2126 \u212b 5ℓ ﬁle n/a U.S"
    for _ in range(30):
        text = "".join(
            chance.choice(written.split()) + chance.choice([" ", " ", ", ", "\n", "/", " (", "—", "\u3000"])
            for _ in range(700)
        )
        asked = [word for _, _, word, _ in chance.sample(list(spans(text, "en")), 2)]
        wanted = stems(" ".join(asked), "en")
        expected = [(start, end) for start, end, _, stem in spans(text, "en") if stem in wanted]
        assert [mark[:2] for mark in Highlighter(map(Phrase, asked)).marks(text, "en")] == expected, asked
