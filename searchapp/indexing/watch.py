"""Lets any process watch a run, and ask it to stop."""

import fcntl
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from searchapp.errors import SearchappError
from searchapp.progress import Progress
from searchapp.settings import Settings
from searchapp.storage.kept import RUNTIME, runtime_folder

_STATE, _ALIVE, _CANCEL = "run-1.json", "run.lock", "run.cancel"
_SECONDS_BETWEEN_RECORDS = 0.5
_MOST_FAILURES = 20


class CancelledError(SearchappError):
    pass


@dataclass
class RunState:
    started: float
    updated: float
    outcome: Literal["running", "finished", "cancelled", "failed"] = "running"
    step: str = "Starting"
    step_started: float = 0.0
    done: int = 0
    total: int | None = None
    failures: list[str] = field(default_factory=list)
    is_cancelling: bool = False

    @property
    def seconds_left(self) -> float | None:
        """Of this step."""
        if not (self.total and 0 < self.done < self.total):
            return None
        return (self.updated - self.step_started) * (self.total - self.done) / self.done


class Recorder(Progress):
    def __init__(self, folder: Path, shown: Progress) -> None:
        self.state = RunState(time.time(), time.time())
        self._folder, self._shown = folder, shown

    def report(self, step: str, done: int, total: int | None) -> None:
        self._shown.report(step, done, total)
        state, now = self.state, time.time()
        if step != state.step or done < state.done:
            state.step, state.step_started = step, now
        elif now < state.updated + _SECONDS_BETWEEN_RECORDS and done != total:
            return
        state.done, state.total = done, total
        self.save()
        if (self._folder / _CANCEL).exists():
            raise CancelledError("An administrator cancelled the run. The next one resumes it.")

    def save(self) -> None:
        self.state.updated = time.time()
        draft = self._folder / f"{_STATE}.draft"
        draft.write_text(json.dumps(asdict(self.state) | {"failures": self.state.failures[:_MOST_FAILURES]}))
        draft.replace(self._folder / _STATE)


@contextmanager
def recording(settings: Settings, shown: Progress) -> Iterator[Recorder]:
    """For the holder of the writers' lock."""
    folder = runtime_folder(settings.data)
    recorder = Recorder(folder, shown)
    state = recorder.state
    (folder / _CANCEL).unlink(missing_ok=True)
    with (folder / _ALIVE).open("w") as alive:
        fcntl.flock(alive, fcntl.LOCK_EX)
        recorder.save()
        try:
            yield recorder
            state.outcome = "finished"
        except (CancelledError, KeyboardInterrupt):
            state.outcome = "cancelled"
            raise
        except Exception as error:
            state.outcome, state.failures = "failed", [str(error) or repr(error), *state.failures]
            raise
        finally:
            recorder.save()


def latest_run(settings: Settings) -> RunState | None:
    folder = settings.data / RUNTIME
    if not (folder / _STATE).exists():
        return None
    with (folder / _ALIVE).open("w") as alive:
        try:
            fcntl.flock(alive, fcntl.LOCK_SH | fcntl.LOCK_NB)
            is_alive = False
        except BlockingIOError:
            is_alive = True
        try:
            state = RunState(**json.loads((folder / _STATE).read_bytes()))
        except ValueError:  # the power failed while it was written
            return None
    if state.outcome == "running" and not is_alive:
        state.outcome, state.failures = "failed", ["Its process was stopped from outside. The next run resumes it."]
    state.is_cancelling = state.outcome == "running" and (folder / _CANCEL).exists()
    return state


def cancel_run(settings: Settings) -> None:
    """It stops when it next reports; what it has published stays."""
    (runtime_folder(settings.data) / _CANCEL).touch()
