"""How long work reports on itself, without knowing who is watching."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


class Progress:
    """Reports nothing. A terminal or a page overrides `report`, and may raise there to cancel the work."""

    def report(self, step: str, done: int, total: int | None) -> None:
        pass

    def track(self, items: Iterable[Item], step: str, total: int | None) -> Iterator[Item]:
        done = 0
        if total != 0:
            self.report(step, done, total)
        for done, item in enumerate(items, 1):
            yield item
            self.report(step, done, total)
        if done and done != total:
            self.report(step, done, done)
