"""Running searchapp as its users do, and timing it."""

import gzip
import http.client
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import orjson
import psutil


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of all its processes together."""


class Call(NamedTuple):
    path: str
    body: bytes | None = None
    method: str = ""


class Client:
    """One kept-alive connection."""

    def __init__(self, url: str) -> None:
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=1800)

    def send(self, call: Call, media_type: str = "application/json") -> bytes:
        method = call.method or ("GET" if call.body is None else "POST")
        self._connection.request(method, call.path, call.body, {"Content-Type": media_type} if call.body else {})
        response = self._connection.getresponse()
        answer = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{call.path} gave {response.status}: {answer[:500]!r}")
        return answer

    def json(self, path: str, body: object = None, method: str = ""):
        return orjson.loads(self.send(Call(path, None if body is None else orjson.dumps(body), method)))

    def milliseconds(self, call: Call) -> float:
        started = time.perf_counter()
        self.send(call)
        return 1000 * (time.perf_counter() - started)


def read_corpus(file: Path) -> list[dict]:
    """JSON Lines, compressed or not."""
    with (gzip.open if file.suffix == ".gz" else open)(file, "rb") as lines:
        return list(map(orjson.loads, lines))


def write_folder(records: Path, folder: Path) -> Path:
    """Each record's text, as the file that its `path` names."""
    for record in read_corpus(records):
        (folder / record["path"]).parent.mkdir(parents=True, exist_ok=True)
        (folder / record["path"]).write_text(record["text"])
    return folder


def command(data: Path, *arguments: object) -> list[str]:
    return [sys.executable, "-m", "searchapp", "--data", str(data), *map(str, arguments)]


def output(data: Path, *arguments: object) -> bytes:
    return subprocess.run(command(data, *arguments), stdout=subprocess.PIPE, check=True).stdout


def seconds_of(line: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def usage(data: Path, *arguments: object) -> Usage:
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen(command(data, *arguments), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.returncode is None:
            peak = max(peak, megabytes(run.pid))
            with suppress(subprocess.TimeoutExpired):
                run.wait(0.5)
    if run.returncode:
        raise RuntimeError(f"{run.args} failed")
    return Usage(time.perf_counter() - started, peak)


def megabytes(process_id: int) -> float:
    """Of a process and its children; a page that they share counts once."""
    total = 0
    with suppress(psutil.Error):
        parent = psutil.Process(process_id)
        for process in (parent, *parent.children(recursive=True)):
            total += process.memory_full_info().pss
    return total / 2**20


@contextmanager
def serving(data: Path) -> Iterator[tuple[str, int]]:
    """The address and process id of a server."""
    with subprocess.Popen(command(data, "serve", "--port", 0), stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://[^/]+", server.stdout.readline())[0], server.pid
        finally:
            server.terminate()
