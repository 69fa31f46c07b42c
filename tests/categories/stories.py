"""Made-up documents on a few subjects, and the command line in this process."""

import json
import random

from click.testing import CliRunner

from searchapp.cli import main

WORDS = {
    "Baking": "flour oven yeast dough sourdough crust knead pastry butter loaf",
    "Sailing": "mast keel rudder harbour anchor spinnaker regatta hull tide mooring",
    "Chess": "bishop rook pawn gambit checkmate castling endgame knight grandmaster stalemate",
    "Gardens": "compost seedling mulch pruning trowel greenhouse perennial weeds hedge tulip",
}
FILLER = "we said that the week was long and people came to talk about other things with their friends"
THREE = ("Baking", "Sailing", "Chess")


def story(*subjects, seed=0):
    chance = random.Random(f"{subjects}{seed}")
    words = [word for subject in subjects for word in chance.choices(WORDS[subject].split(), k=9)]
    words += chance.choices(FILLER.split(), k=20)
    return " ".join(chance.sample(words, len(words)))


def records(*kinds, each=8, start=0):
    """A kind is a subject, or a tuple of any number of them."""
    kinds = [(kind,) if isinstance(kind, str) else kind for kind in kinds]
    return [
        {"id": f"{'+'.join(kind)}{seed}", "text": story(*kind, seed=seed), "labels": list(kind)}
        for kind in kinds
        for seed in range(start, start + each)
    ]


def unlabelled(rows):
    return [{name: value for name, value in row.items() if name != "labels"} for row in rows]


def save(site, rows, name="examples.jsonl"):
    (site.root / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return site.root / name


def invoke(site, *arguments):
    return CliRunner().invoke(main, ["--data", str(site.data), *map(str, arguments)], catch_exceptions=False)


def answer(site, *arguments):
    result = invoke(site, *arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def refusal(site, *arguments):
    result = invoke(site, *arguments)
    assert result.exit_code != 0
    return result.stderr


def train(site, rows, *options, name="examples.jsonl"):
    return answer(site, "train", save(site, rows, name), *options)


def classify(site, texts, *options):
    return answer(site, "classify", save(site, [{"text": text} for text in texts], "new.jsonl"), *options)


def labels(site, texts):
    return [sorted(result["labels"]) for result in classify(site, texts)]


def members(site, name):
    return site.found(filters=(f"category:{name}",))
