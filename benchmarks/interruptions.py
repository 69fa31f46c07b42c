"""Killing a run at random moments, and filling its disk, while a server answers searches.

python -m benchmarks.interruptions FOLDER   (as root, to mount a small file system)
"""

import os
import random
import shutil
import signal
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from benchmarks.harness import Client, command, output, seconds_of, serving

REINDEX = ("reindex", "--until", "tags")


@click.command()
@click.argument("folder", type=Path)
@click.option("--kills", default=30)
@click.option("--seed", default=0)
def main(folder: Path, kills: int, seed: int) -> None:
    chance = random.Random(seed)
    with tempfile.TemporaryDirectory() as name, _small_disk(Path(name, "disk")) as disk:
        drive, before, data = Path(name, "drive"), Path(name, "before"), disk / "data"
        _index_then_change(folder, drive, before, chance)
        shutil.copytree(before, data)
        seconds = seconds_of(command(data, *REINDEX))
        expected = output(data, "export")

        def trial(what: str, interrupt, points: list[float]) -> None:
            shutil.rmtree(data)
            shutil.copytree(before, data)
            with serving(data) as (url, _):
                totals = Counter(total for point in points for total in interrupt(data, Client(url), point))
            output(data, *REINDEX)
            verdict = "the same" if output(data, "export") == expected else "DIFFERENT"
            print(f"{len(points)} {what}: no search failed (totals {dict(totals)}); documents and tags {verdict}")

        for _ in range(kills // 5):  # a run resumes, so after a few kills little is left to interrupt
            trial("kills", _kill, sorted(chance.uniform(0, seconds) for _ in range(5)))
        trial("full disks", _fill_disk, [0, 1e5, 1e6, 3e6, 6e6])


def _index_then_change(folder: Path, drive: Path, data: Path, chance: random.Random) -> None:
    """Half of the files are added later; of the rest, some are deleted, edited or moved."""
    files = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    chance.shuffle(files)
    shutil.copytree(folder, drive)
    for file in files[::2]:
        (drive / file).unlink()
    output(data, "index", drive, "--until", "tags")
    for file in files[::2]:
        shutil.copy2(folder / file, drive / file)
    for deleted, edited, moved in zip(files[1::20], files[3::20], files[5::20], strict=False):
        (drive / edited).write_bytes((drive / deleted).read_bytes() + b" Edited.")
        (drive / deleted).unlink()
        (drive / moved).rename(drive / f"moved {moved.name}")


def _kill(data: Path, client: Client, seconds: float) -> Iterator[int]:
    end = time.monotonic() + seconds
    with subprocess.Popen(command(data, *REINDEX), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while time.monotonic() < end and run.poll() is None:
            yield _total(client)
            time.sleep(0.2)
        run.send_signal(signal.SIGKILL)
    yield _total(client)


def _fill_disk(data: Path, client: Client, room: float) -> Iterator[int]:
    filler = data.with_name("filler")
    with filler.open("wb", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(2**20))
    os.truncate(filler, filler.stat().st_size - int(room))
    run = subprocess.run(command(data, *REINDEX), capture_output=True, text=True, check=False)
    print(f"  {room / 1e6:.1f} MB free: exit {run.returncode}: {run.stderr.strip().splitlines()[-1]}")
    yield _total(client)
    filler.unlink()


def _total(client: Client) -> int:
    return client.json("/api/search?q=the&mode=keyword")["total"]


@contextmanager
def _small_disk(place: Path) -> Iterator[Path]:
    place.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=300m", "tmpfs", place], check=True)
    try:
        yield place
    finally:
        subprocess.run(["umount", "--lazy", place], check=True)


if __name__ == "__main__":
    main()
