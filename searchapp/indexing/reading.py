"""Reading files in worker processes, so that no file can stop a run."""

import os
import resource
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_128

from searchapp.content.files import read_file
from searchapp.indexing.prepare import Location, prepare
from searchapp.records import Content, Problem, Reason
from searchapp.settings import Settings
from searchapp.storage.writer import Prepared
from searchapp.workers import WorkerLostError, Workers

INACCESSIBLE = "inaccessible"
_MEGABYTE = 2**20
_BATCH_FILES = 64
_BATCH_BYTES = 2 * _MEGABYTE
_WHOLLY_HASHED = 256 * _MEGABYTE
_OCR_PATIENCE = 50  # times the limit for reading; each page has a limit of its own


class Job(NamedTuple):
    location: Location
    size: int
    known_digest: str = ""
    """If the file still has this digest, it is not read again."""


class Reading(NamedTuple):
    digest: str
    documents: list[Prepared] | None
    """None for a file that has not changed."""


def read_files(
    jobs: Iterable[Job], settings: Settings, workers: Workers, *, ocr: bool = False
) -> Iterator[tuple[Job, Reading | WorkerLostError]]:
    """In batches, for speed. When a batch is lost, its files are read one by one to find the culprit."""
    read = partial(_read_batch, settings, ocr)
    seconds = settings.read_seconds * (_OCR_PATIENCE if ocr else 1)
    for batch, outcome in workers.attempt(read, _batches(jobs, 1 if ocr else _BATCH_FILES), seconds):
        if not isinstance(outcome, WorkerLostError):
            yield from zip(batch, outcome, strict=True)
        elif len(batch) == 1:
            yield batch[0], outcome
        else:
            for [job], alone in workers.attempt(read, ([job] for job in batch), seconds):
                yield job, alone if isinstance(alone, WorkerLostError) else alone[0]


def unread(location: Location, problem: Problem, settings: Settings) -> list[Prepared]:
    """A document that can still be found by its name."""
    return [prepare(Content(format="Other", problem=problem), location, settings.language)]


def _batches(jobs: Iterable[Job], most_files: int) -> Iterator[list[Job]]:
    batch: list[Job] = []
    size = 0
    for job in jobs:
        if batch and (len(batch) == most_files or size + job.size > _BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(job)
        size += job.size
    if batch:
        yield batch


def _read_batch(settings: Settings, ocr: bool, jobs: list[Job]) -> list[Reading]:
    with _memory_limit(settings.read_memory_mb * _MEGABYTE):
        return [_read(job, settings, ocr) for job in jobs]


def _read(job: Job, settings: Settings, ocr: bool) -> Reading:
    try:
        digest = file_digest(job.location.path)
    except OSError as error:
        problem = Problem(Reason.INACCESSIBLE, f"{error.strerror}. Let the indexing account read it.")
        known = job.known_digest == INACCESSIBLE
        return Reading(INACCESSIBLE, None if known else unread(job.location, problem, settings))
    if digest == job.known_digest:
        return Reading(digest, None)
    try:
        contents = read_file(Path(os.fsdecode(job.location.path)), settings, ocr)
        return Reading(digest, [prepare(content, job.location, settings.language, digest) for content in contents])
    except MemoryError:
        problem = Problem(Reason.TOO_LARGE, "It needs more memory than read_memory_mb allows.")
        return Reading(digest, unread(job.location, problem, settings))


def file_digest(path: bytes) -> str:
    """Of a huge file, such as a film, only the start, the size and the time."""
    with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
        status = os.fstat(file.fileno())
        if status.st_size > _WHOLLY_HASHED:
            return xxh3_128(file.read(_MEGABYTE) + b"%d %d" % (status.st_size, status.st_mtime_ns)).hexdigest()
        digest = xxh3_128()
        while block := file.read(_MEGABYTE):
            digest.update(block)
        return digest.hexdigest()


@contextmanager
def _memory_limit(size: int) -> Iterator[None]:
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (size if hard == resource.RLIM_INFINITY else min(size, hard), hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))
