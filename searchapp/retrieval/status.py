"""The state of the whole index: for its owner and administrators only."""

import datetime
from collections import Counter
from dataclasses import dataclass

import numpy as np

from searchapp.access.accounts import is_sign_in_set_up
from searchapp.access.gates import UnknownGate, gates_of
from searchapp.content.sources import Sources
from searchapp.settings import Settings
from searchapp.storage.documents import Stage, shown_path
from searchapp.storage.generation import Generation
from searchapp.storage.snapshots import Snapshots

HIDDEN = "hidden from everyone"


@dataclass(slots=True)
class FileProblem:
    path: str
    reason: str
    detail: str


@dataclass(slots=True)
class Status:
    documents: int
    files: int
    sources: list[str]
    generation: int
    published: datetime.datetime
    waiting: dict[str, int]
    """How many documents each later stage has still to do."""
    problems: list[FileProblem]


def status(settings: Settings) -> Status:
    with Snapshots(settings).pin() as (catalogue, generation):
        unread = catalogue.documents(catalogue.column("SELECT number FROM documents WHERE reason != ''"))
        problems = [FileProblem(document.path, document.reason, document.detail) for document in unread]
        problems += [
            FileProblem(shown_path(path), *rest) for path, *rest in catalogue.sql.execute("SELECT * FROM problems")
        ]
        problems += _hidden(generation) if is_sign_in_set_up(settings) and not settings.public else []
        stages = [stage for stage in Stage if settings.meaning or stage is not Stage.MEANING]
        return Status(
            documents=int(generation.columns.live.sum()),
            files=catalogue.value("SELECT count(*) FROM files"),
            sources=[source.path for source in Sources(settings).all()],
            generation=generation.number,
            published=datetime.datetime.fromtimestamp(int(catalogue.state("published")), datetime.UTC),
            waiting={
                stage.value: catalogue.value("SELECT count(*) FROM pending WHERE stage = ?", stage) for stage in stages
            },
            problems=sorted(problems, key=lambda problem: (problem.reason, problem.path)),
        )


def _hidden(generation: Generation) -> list[FileProblem]:
    """Documents whose permissions cannot be determined, by cause."""
    documents = np.bincount(generation.columns.rule[generation.columns.live])
    hidden: Counter[UnknownGate] = Counter()
    for rule_id, rule in generation.manifest.rules.items():
        hidden.update({gate: int(documents[int(rule_id)]) for gate in gates_of(rule) if isinstance(gate, UnknownGate)})
    remedy = "Name who may read them under [readers] in the settings, and reindex."
    return [
        FileProblem(gate.mount or "Some folders", HIDDEN, f"Nobody finds {count:,} documents: {gate.cause}. {remedy}")
        for gate, count in hidden.items()
    ]
