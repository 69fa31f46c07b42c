import gzip
import json
import zipfile

import numpy as np
import pytest

from searchapp.tagging.categories.scheme import model_file
from tests.categories.stories import (
    THREE,
    answer,
    classify,
    invoke,
    labels,
    records,
    refusal,
    save,
    story,
    train,
    unlabelled,
)

NEW = [story(subject, seed=99) for subject in THREE]
RIGHT = [[subject] for subject in THREE]


def test_classify_keeps_the_order_and_ids_of_its_input(site):
    assert train(site, records(*THREE))["single_label"]
    rows = unlabelled(records("Chess", "Baking", each=1, start=50))
    results = answer(site, "classify", save(site, rows, "new.jsonl"))
    assert [(one["id"], one["labels"]) for one in results] == [("Chess50", ["Chess"]), ("Baking50", ["Baking"])]
    assert all(0.5 < one["scores"][one["labels"][0]] <= 1 for one in results)


def test_single_label_examples_give_one_label(site):
    train(site, records(*THREE))
    [given] = labels(site, [story("Baking", "Chess")])
    assert given in (["Baking"], ["Chess"])


def test_multi_label_examples_give_several_labels_or_none(site):
    assert not train(site, records(*THREE, ("Baking", "Sailing"), ()))["single_label"]
    assert labels(site, [story("Baking", "Chess"), story(seed=99), NEW[1]]) == [["Baking", "Chess"], [], ["Sailing"]]


def test_text_that_shares_no_word_with_the_examples_gets_no_label(site):
    train(site, records(*THREE))
    assert labels(site, ["", "zzyzx qwfp", "完全不同"]) == [[], [], []]


def test_each_label_names_the_words_that_earned_it(site):
    train(site, records(*THREE))
    [result] = classify(site, ["We said the Rooks and a pawn came to talk"], "--explain")
    assert set(result["words"]["Chess"][:2]) == {"Rooks", "pawn"}


@pytest.mark.parametrize(
    "options",
    [
        "--features words --weighting dfr --kernel pmi",
        "--features characters --kernel random-indexing",
        "--kernel none --selection chi-square --keep 30",
        "--selection information --keep 30",
        "--selection odds-ratio --keep 30",
        "--selection frequency --keep 60",
    ],
)
def test_every_recipe_learns(site, options):
    train(site, records(*THREE), *options.split())
    assert labels(site, NEW) == RIGHT


def test_character_features_read_misspelt_words(site):
    train(site, records(*THREE), "--features", "characters")
    assert labels(site, ["the checkmatte by a grandmastr", "the spinaker at the regata"]) == [["Chess"], ["Sailing"]]


def test_the_kernel_carries_a_label_to_words_that_only_the_index_has(site):
    """The examples never say `zugzwang`; unlabelled documents use it beside words that they do say."""
    rare = {"Chess": "zugzwang", "Baking": "brioche", "Sailing": "halyard"}
    corpus = [row | {"text": f"{row['text']} {rare[row['labels'][0]]}"} for row in records(*THREE, start=20)]
    site.index_records(unlabelled(corpus))

    def favourites(*options):
        """For each category, the words that give it its highest score."""
        train(site, records(*THREE), *options)
        scores = {word: classify(site, [f"the {word}"])[0]["scores"] for word in rare.values()}
        best = {label: max(one[label] for one in scores.values()) for label in rare}
        return {label: [word for word in scores if scores[word][label] == best[label]] for label in rare}

    assert favourites() == {label: [word] for label, word in rare.items()}
    assert favourites("--kernel", "none") == {label: list(rare.values()) for label in rare}


def test_one_example_a_class_is_enough_with_an_index(site):
    site.index_records(unlabelled(records(*THREE, each=20, start=20)))
    train(site, records(*THREE, each=1))
    assert labels(site, NEW) == RIGHT


def test_adding_a_category_trains_only_it_and_leaves_earlier_scores(site):
    train(site, records(*THREE))
    before = classify(site, NEW)
    report = train(site, records("Gardens"), name="more.jsonl")
    assert (report["trained"], report["categories"]) == (["Gardens"], 4)
    for old, new in zip(before, classify(site, NEW), strict=True):
        assert old["labels"] == new["labels"]
        assert old["scores"].items() <= new["scores"].items()
    assert labels(site, [story("Gardens", seed=99)]) == [["Gardens"]]


def test_a_file_replaces_its_own_examples_and_can_be_forgotten(site):
    train(site, records("Baking", "Gardens"))
    assert train(site, records(*THREE))["categories"] == 3
    assert answer(site, "train", "--forget", site.root / "examples.jsonl")["categories"] == 0
    assert not model_file(site.settings).exists()
    assert labels(site, ["The budget, the invoices and this year's taxes"]) == [["Finance"]]


def test_training_twice_gives_the_same_scores(site):
    train(site, records(*THREE, ("Baking", "Chess")))
    before = classify(site, NEW)
    answer(site, "train")
    assert classify(site, NEW) == before


def test_the_model_holds_only_plain_arrays(site):
    train(site, records(*THREE))
    with zipfile.ZipFile(model_file(site.settings)) as archive:
        arrays = [np.load(archive.open(name), allow_pickle=False) for name in archive.namelist()]
    assert arrays
    assert {array.dtype.kind for array in arrays} <= set("fiu")


def test_a_damaged_model_is_reported_and_made_again_from_the_examples(site):
    train(site, records(*THREE))
    model_file(site.settings).write_bytes(b"PK broken")
    assert "Run: searchapp train" in refusal(site, "classify", site.root / "examples.jsonl")
    answer(site, "train")
    assert labels(site, NEW) == RIGHT


def as_csv(rows, separator=","):
    lines = [("Title", "Body", "Category"), *(("Café", row["text"], row["labels"][0]) for row in rows)]
    return "".join(separator.join(line) + "\r\n" for line in lines)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bom.csv", as_csv(records(*THREE)).encode("utf-8-sig")),
        ("titled.csv", ("Our examples\r\n\r\n" + as_csv(records(*THREE), ";")).encode("cp1252")),
        ("wide.tsv", as_csv(records(*THREE), "\t").encode("utf-16")),
        ("packed.jsonl.gz", gzip.compress("\n".join(map(json.dumps, records(*THREE))).encode())),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_examples_as_people_save_them(site, name, content):
    (site.root / name).write_bytes(content)
    assert answer(site, "train", site.root / name)["examples"] == 24
    assert labels(site, NEW) == RIGHT


def test_spellings_of_one_label_are_one_category(site):
    rows = records(*THREE)
    for row, spelling in zip(rows, ["baking", " BAKING ", "Baking.", "Ｂａｋｉｎｇ"], strict=False):
        row["labels"] = spelling
    assert train(site, rows)["trained"] == ["Baking", "Chess", "Sailing"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "holds no records"),
        ([{"text": "flour"}], "has no labels"),
        ([{"text": "flour", "labels": []}], "Label some"),
        ([{"path": "gone.txt", "labels": ["a"]}], '"gone.txt" is not in the index'),
        ([{"text": "flour", "labels": ["?"]}, {"text": "mast", "labels": ["b"]}], "needs a letter or a digit"),
        ([{"text": "flour", "labels": ["a/b"]}, {"text": "mast", "labels": ["a.b"]}], "too alike"),
        (records("Chess"), "nothing to tell it from"),
    ],
)
def test_bad_examples_are_refused_and_change_nothing(site, rows, message):
    assert message in refusal(site, "train", save(site, rows))
    assert "no examples yet" in refusal(site, "train")


def test_a_broken_line_is_named(site):
    (site.root / "bad.jsonl").write_text('{"text": "flour", "labels": ["a"]}\n{"text": \n')
    assert "Line 2" in refusal(site, "train", site.root / "bad.jsonl")


def test_without_the_meaning_model_words_alone_are_used(site):
    (site.data / "settings.toml").write_text(f'workers = 1\nmeaning_model = "{site.root}/no/model"\n')
    result = invoke(site, "train", save(site, records(*THREE)))
    assert "Trained on words alone" in result.stderr
    assert labels(site, NEW) == RIGHT


def test_meaning_reaches_words_that_no_example_has(site):
    (site.data / "settings.toml").write_text("workers = 1\n")
    train(site, records(*THREE))
    texts = ["The bakery sells warm bread and cakes", "The yacht and other boats crossed the sea"]
    assert [max(one["scores"], key=one["scores"].get) for one in classify(site, texts)] == ["Baking", "Sailing"]
