import pytest

from searchapp.records import Content
from searchapp.retrieval.snippets import Highlighter
from searchapp.retrieval.tree import Phrase

FILLER = "Nothing of note happened on the quay that day. " * 12


def highlighted(text, *sought):
    snippet = Highlighter(map(Phrase, sought)).snippet(Content(text=text), "en")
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
    ],
)
def test_the_snippet_is_the_first_passage_with_most_of_the_query(text, sought, expected):
    assert highlighted(text, *sought) == expected.split()


def test_headings_and_list_items_do_not_run_together():
    content = Content(text="Please do not\n\nFill a pool\n\nWash a\ncar.\n\nThank you")
    assert (
        Highlighter([Phrase("please")]).snippet(content, "en").text
        == "Please do not · Fill a pool · Wash a car. Thank you"
    )
