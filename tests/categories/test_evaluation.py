import pytest

from searchapp.tagging.categories.evaluation import cross_validation
from searchapp.tagging.categories.examples import Example
from searchapp.tagging.categories.scheme import model_file
from searchapp.tagging.categories.texts import as_text
from tests.categories.stories import THREE, answer, invoke, records, refusal, save, story, train


def test_figures_on_a_held_out_file(site):
    wrong = {"text": story("Chess", seed=70), "labels": ["Baking"]}
    test = save(site, [*records(*THREE, each=3, start=50), wrong], "test.jsonl")
    found = answer(site, "evaluate", save(site, records(*THREE)), "--test", test)
    baking, chess = found["categories"]["Baking"], found["categories"]["Chess"]
    assert (baking["examples"], baking["precision"], baking["recall"]) == (4, 1, 0.75)
    assert (chess["precision"], chess["recall"]) == (0.75, 1)
    assert found["micro"]["f1"] == found["accuracy"] == pytest.approx(0.9)
    assert found["macro"]["f1"] == pytest.approx((6 / 7 + 6 / 7 + 1) / 3)
    assert found["categories"]["Sailing"]["auc"] == 1
    assert not model_file(site.settings).exists()


def test_stored_examples_are_compared_with_peers_and_plotted(site):
    train(site, records(*THREE, ("Baking", "Chess")))
    found = answer(site, "evaluate", "--folds", 2, "--compare", "--plot", site.root / "curve.png")
    assert list(found["compared"]) == ["Plain SVM", "Naive Bayes", "k-NN", "Rocchio", "Neural network"]
    assert all(peer["macro"]["auc"] > 0.9 for peer in found["compared"].values())
    assert found["curve"][0]["examples"] < found["curve"][-1]["examples"] == 16
    assert found["curve"][-1]["micro_f1"] == found["micro"]["f1"] > 0.9
    assert (site.root / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_labels_that_the_text_does_not_explain_score_no_better_than_chance(site):
    """They would score well if indexed copies of the test documents leaked their labels."""
    rows = [row | {"labels": ["ab"[n % 2]]} for n, row in enumerate(records("Chess", each=60))]
    site.index_records(rows)
    assert answer(site, "evaluate", save(site, rows), "--folds", 2)["accuracy"] < 0.7


def test_the_table_names_each_category_and_both_averages(site):
    lines = invoke(site, "evaluate", save(site, records(*THREE)), "--folds", 2).stdout.splitlines()
    assert [line.split()[0] for line in lines[:6]] == ["Category", "Baking", "Chess", "Sailing", "Micro", "Macro"]


def test_each_example_is_tested_once_and_never_against_its_copy():
    rows = records(*THREE)
    examples = [Example(as_text(str(n), row["text"], "en"), tuple(row["labels"])) for n, row in enumerate(rows * 2)]
    splits = cross_validation(examples, 4)
    assert sorted(one for split in splits for one in split.testing) == sorted(examples)
    for training, testing in splits:
        assert not {one.text.digest for one in training} & {one.text.digest for one in testing}
        assert len({one.labels for one in testing}) == 3


def test_what_cannot_be_evaluated_is_refused(site):
    assert "no stored examples" in refusal(site, "evaluate")
    assert "5 folds need" in refusal(site, "evaluate", save(site, records(*THREE, each=1)))
    assert ".png" in refusal(site, "evaluate", site.root / "examples.jsonl", "--plot", site.root / "curve.doc")
