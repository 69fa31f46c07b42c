import pytest

from searchapp.retrieval.suggestions import suggest
from searchapp.storage.curation import Action, Curation


def suggested(site, typed, limit=8):
    with site.view() as view:
        return suggest(view, typed, limit)


@pytest.mark.parametrize(
    ("typed", "label", "kind"),
    [
        ("flood b", "flood barrier", "term"),
        ("BARRI", "flood barrier", "term"),
        ("jord", "Jordan Whitlock", "person"),
        ("jörd", "Jordan Creek", "place"),
        ("governa", "Governance", "category"),
    ],
)
def test_any_word_of_a_label_is_completed_and_each_suggestion_finds_something(built_demo, typed, label, kind):
    found = suggested(built_demo, typed)
    assert (label, kind) in [(one.label, one.kind) for one in found]
    assert all(built_demo.search(one.query, limit=0).total for one in found)


def test_the_most_widely_held_come_first(built_demo):
    assert [one.label for one in suggested(built_demo, "flood b", 1)] == ["flood barrier"]


def test_earlier_words_stay_in_the_query(built_demo):
    assert suggested(built_demo, "type:pdf cost flood b")[0].query == 'type:pdf cost "flood barrier"'


@pytest.mark.parametrize("typed", ["", " ", "?", "xqzv", "flood " * 100])
def test_nothing_completes_nonsense(built_demo, typed):
    assert suggested(built_demo, typed) == []


def test_a_renamed_term_goes_by_its_new_label(demo):
    Curation(demo.settings).add(Action.RENAME, "term:flood-barrier", "surge wall")
    assert [one.key for one in suggested(demo, "surge wa")] == ["term:flood-barrier"]
    assert "term:flood-barrier" not in [one.key for one in suggested(demo, "flood b")]
    assert demo.search(suggested(demo, "surge wa")[0].query).total
