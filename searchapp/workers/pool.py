"""What the two kinds of worker pool have in common."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from searchapp.errors import SearchappError

Item = TypeVar("Item")
Result = TypeVar("Result")


class WorkerLostError(SearchappError):
    """The process died, or ran out of time, on one item."""


class Pool(Protocol):
    def size(self) -> int:
        """How many items it works on at once."""

    def submit(
        self, function: Callable[[Item], Result], item: Item, seconds: float | None
    ) -> Callable[[], Result | WorkerLostError]:
        """Call what it returns to wait for the outcome. The seconds count from when a process starts on the item."""

    def close(self) -> None: ...
