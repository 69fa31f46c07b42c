"""A throwaway OpenSearch node on loopback, for tests and benchmarks."""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

PROGRAM_VARIABLE = "OPENSEARCH_PROGRAM"
_NOBODY = 65534
_START_SECONDS = 240
_NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def find_program() -> str | None:
    return shutil.which(os.environ.get(PROGRAM_VARIABLE) or "opensearch")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def ask(url: str, method: str = "GET", body: object = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)
    with _NO_PROXY.open(request, timeout=120) as response:
        return json.load(response)


@contextmanager
def opensearch_node(
    heap_mb: int = 512, *, settings: Mapping[str, object] | None = None, brief: bool = False
) -> Iterator[str]:
    """The URL of a node that is killed, and its data deleted, when the block ends.

    Without `discovery.seed_hosts` among its settings it stands alone. A `brief` node skips the JVM's optimising
    compiler: it starts sooner and runs slower, so never time one.
    """
    if not (found := find_program()):
        raise SystemExit(f"OpenSearch is not installed. Put opensearch on PATH, or its path in {PROGRAM_VARIABLE}.")
    program, port = Path(found).resolve(), free_port()
    chosen = {
        "network.host": "127.0.0.1",
        "http.port": port,
        "transport.port": free_port(),
        "cluster.routing.allocation.disk.threshold_enabled": False,
        **(settings or {}),
    }
    if "discovery.seed_hosts" not in chosen:
        chosen["discovery.type"] = "single-node"
    with tempfile.TemporaryDirectory(prefix="opensearch-") as folder:
        home = Path(folder)
        _furnish(home, program.parent.parent, chosen)
        options = f"-Xms{heap_mb}m -Xmx{heap_mb}m" + " -XX:TieredStopAtLevel=1 -XX:-AlwaysPreTouch" * brief
        with _running(program, home, options) as process:
            url = f"http://127.0.0.1:{port}"
            _wait_for(url, process, home / "output.txt")
            yield url


def _furnish(home: Path, installed: Path, settings: Mapping[str, object]) -> None:
    """A home of its own, since OpenSearch writes there and the installation may be shared."""
    for name in ("agent", "bin", "lib", "modules"):
        shutil.copytree(installed / name, home / name, copy_function=_link_or_copy)
    shutil.copytree(installed / "config", home / "config")
    (home / "config" / "opensearch.yml").write_text(json.dumps(settings))
    for name in ("logs", "plugins", "tmp"):
        (home / name).mkdir()
    if os.geteuid() == 0:
        for path in (home, home / "config", home / "logs", home / "plugins", home / "tmp"):
            os.chown(path, _NOBODY, _NOBODY)


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)


@contextmanager
def _running(program: Path, home: Path, java_options: str) -> Iterator[subprocess.Popen[bytes]]:
    javas = [program.parents[1] / "jdk", *(folder / "lib" / "jvm" for folder in program.parents[3:4])]  # tar, conda
    java = next((str(folder) for folder in javas if (folder / "bin" / "java").exists()), os.environ.get("JAVA_HOME"))
    environment = {
        "PATH": os.defpath,
        "OPENSEARCH_JAVA_HOME": java or "",
        "OPENSEARCH_JAVA_OPTS": java_options,
        "OPENSEARCH_TMPDIR": str(home / "tmp"),
    }
    # It refuses to run as root.
    account: dict[str, Any] = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    with (home / "output.txt").open("wb") as output:
        process = subprocess.Popen(
            [home / "bin" / "opensearch"],
            cwd=home,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            process_group=0,
            **account,
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _wait_for(url: str, process: subprocess.Popen[bytes], output: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            ask(f"{url}/_cluster/health?wait_for_status=yellow&timeout=5s")
            return
        time.sleep(0.2)
    raise RuntimeError(f"OpenSearch did not start:\n{output.read_text()[-3000:]}")
