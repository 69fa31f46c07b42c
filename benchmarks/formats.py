"""Are the phrases known to be in files of every format found by a phrase search, and encrypted files reported?

The baseline is what a search of the files' raw bytes finds.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import orjson
from click.testing import CliRunner

from searchapp.analysis import words
from searchapp.cli import main as searchapp
from searchapp.content import ocr


def main(data_sets: Path) -> None:
    folder = (data_sets / "formats" / "files").resolve()
    expected = [orjson.loads(line) for line in (folder.parent / "expected.jsonl").read_bytes().splitlines()]
    phrases, found, in_bytes = Counter[str](), Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as data:

        def run(*arguments: str) -> str:
            runner = CliRunner(env={"SEARCHAPP_MEANING": "false"})
            result = runner.invoke(searchapp, ["--data", data, *arguments], catch_exceptions=False)
            if result.exit_code:
                sys.exit(result.output)
            return result.stdout

        run("index", str(folder))
        for file in expected:
            path = folder / file["file"]
            for phrase in file["contains"]:
                answer = orjson.loads(run("search", f'"{phrase}"', "--mode=keyword", "--limit=100", "--json"))
                hits = answer["hits"]
                returned = [place for hit in hits for place in (hit, *hit["copies"]) if path.name in place["path"]]
                # A near-copy is listed under the newest whether or not it has the phrase, so its text is checked.
                folded = (other for hit in hits for other in hit["versions"] if path.name in other["path"])
                shown = (orjson.loads(run("show", other["id"], "--json")) for other in folded)
                is_found = bool(returned) or any(_plain(phrase) in _plain(f"{s['title']} {s['text']}") for s in shown)
                phrases[path.suffix] += 1
                found[path.suffix] += is_found
                in_bytes[path.suffix] += phrase.encode().lower() in path.read_bytes().lower()
                if not is_found:
                    print(f"Missed in {path.name}: {phrase}")
        problems = orjson.loads(run("status", "--json"))["problems"]

    print(f"\n{'':8}{'phrases':>8}{'found':>8}{'raw bytes':>11}")
    for suffix in sorted(phrases):
        print(f"{suffix:8}{phrases[suffix]:8}{found[suffix]:8}{in_bytes[suffix]:11}")
    print(f"{'all':8}{phrases.total():8}{found.total():8}{in_bytes.total():11}")
    print(f"{'':16}{found.total() / phrases.total():8.1%}{in_bytes.total() / phrases.total():11.1%}")
    encrypted = {file["file"] for file in expected if file["outcome"] == "encrypted"}
    reported = {Path(problem["path"]).name for problem in problems if problem["reason"] == "encrypted"}
    print(f"\nEncrypted: {len(encrypted & reported)} of {len(encrypted)} reported, {len(reported - encrypted)} wrongly")
    print(f"Tesseract: {'installed' if ocr.is_installed() else 'missing'}")


def _plain(text: str) -> str:
    return f" {' '.join(words(text))} "


if __name__ == "__main__":
    main(Path(sys.argv[1]))
