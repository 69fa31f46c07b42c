"""How indexing grows with the files, and what a run costs when none has changed.

python -m benchmarks.indexing CORPUS.jsonl
"""

import os
import tempfile
from pathlib import Path

import click

from benchmarks.harness import command, read_corpus, seconds_of, usage

_FILES_A_FOLDER = 100


@click.command()
@click.argument("corpus", type=Path)
@click.option("--until", default="text", type=click.Choice(["text", "tags"]))
def main(corpus: Path, until: str) -> None:
    records = read_corpus(corpus)
    with tempfile.TemporaryDirectory() as scratch:
        sizes = {"one": records[:1], "tenth": records[::10], "all": records}
        data = {name: Path(scratch, name, "data") for name in sizes}
        drives = {name: _write_files(some, Path(scratch, name, "drive")) for name, some in sizes.items()}
        os.sync()
        used = {name: usage(data[name], "index", drives[name], "--until", until) for name in sizes}
        for name in ("tenth", "all"):
            print(f"{len(sizes[name]):,} files: {used[name].seconds:.1f} s, {used[name].megabytes:,.0f} MB")
        print(f"Ten times the files take {used['all'].seconds / used['tenth'].seconds:.1f} times as long.")

        start_up, unchanged = (_quickest(command(data[name], "reindex", "--until", until)) for name in ("one", "all"))
        find = _quickest(["find", str(drives["all"]), "-printf", "%s %T@\n"])
        print(f"Nothing changed: {unchanged:.2f} s, of which start-up {start_up:.2f} s; find {find:.2f} s.")
        print(f"Beyond start-up that is {(unchanged - start_up) / find:.1f} times find.")

        (drives["all"] / "0" / "0.txt").write_text("The harbour master has changed this file.")
        print(f"One file changed: {seconds_of(command(data['all'], 'reindex', '--until', until)):.1f} s.")


def _write_files(records: list[dict], drive: Path) -> Path:
    for number, record in enumerate(records):
        folder = drive / str(number // _FILES_A_FOLDER)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.txt").write_text(f"{record['title']}\n\n{record['text']}")
    return drive


def _quickest(line: list[str]) -> float:
    return min(seconds_of(line) for _ in range(3))


if __name__ == "__main__":
    main()
