"""What commands share: progress on standard error, results on standard output."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from searchapp.progress import Progress
from searchapp.retrieval.to_json import to_json

json_option = click.option("--json", "as_json", is_flag=True, help="Write one JSON value.")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_SECONDS_BETWEEN_LINES = 10


def echo_json(value: object) -> None:
    click.echo(to_json(value))


def plain(text: str) -> str:
    """A file's name or text must not drive the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """Bars with the time left on a terminal; elsewhere, a line now and then."""
    if not sys.stderr.isatty():
        yield _Lines()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.MofNCompleteColumn()
    with bars.Progress(
        *columns, bars.TimeRemainingColumn(elapsed_when_finished=True), console=Console(stderr=True)
    ) as shown:
        tasks: dict[str, bars.TaskID] = {}

        class Bars(Progress):
            def report(self, step: str, done: int, total: int | None) -> None:
                if step not in tasks:
                    tasks[step] = shown.add_task(plain(step), total=total)
                shown.update(tasks[step], completed=done, total=total)

        yield Bars()


class _Lines(Progress):
    def __init__(self) -> None:
        self._step, self._started, self._due = "", 0.0, 0.0

    def report(self, step: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if step != self._step:
            self._step, self._started, self._due = step, now, now + _SECONDS_BETWEEN_LINES
        if done and (done == total or now > self._due):
            self._due = now + _SECONDS_BETWEEN_LINES
            left = (
                f" of {total:,}, {(now - self._started) * (total - done) / done:.0f} s left"
                if total and total > done
                else ""
            )
            click.echo(f"{plain(step)}: {done:,}{left}", err=True)
