"""What permissions cost a search: python -m benchmarks.permissions DATA_DIRECTORY

It works on a copy of the index, whose documents it divides at random among folders with different permissions.
"""

import random
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
import orjson
from werkzeug.test import EnvironBuilder, run_wsgi_app

from searchapp.access.accounts import Account, Accounts
from searchapp.access.gates import ModeGate, rule_of
from searchapp.access.passwords import hash_password
from searchapp.access.sessions import Sessions
from searchapp.analysis import words
from searchapp.indexing.run import open_run
from searchapp.progress import Progress
from searchapp.records import OWNER
from searchapp.retrieval.library import Library
from searchapp.settings import Settings, load_settings
from searchapp.web.app import create_app

RULES = 5000
GROUPS = range(60_000, 60_150)
OWN_GROUPS = 100
UNRESTRICTED = "unrestricted"
# Every rule admits one of the first hundred groups, so the first person gets the very results of the unrestricted one.
PEOPLE = {"all": GROUPS[:OWN_GROUPS], "part": GROUPS[-OWN_GROUPS:]}
ROUTES = {
    "keyword API": lambda text: ("/api/search", {"q": text, "mode": "keyword"}),
    "search page": lambda text: ("/search", {"q": text}),
    "suggestions": lambda text: ("/api/suggest", {"q": text[:4]}),
}

Ask = Callable[[str, dict[str, str]], tuple[float, bytes]]


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--queries", default=150)
@click.option("--rounds", default=3)
@click.option("--seed", default=0)
def main(data: Path, queries: int, rounds: int, seed: int) -> None:
    chance = random.Random(seed)
    with tempfile.TemporaryDirectory() as scratch:
        shared, personal = load_settings(Path(scratch, "shared")), load_settings(Path(scratch, "personal"))
        shutil.copytree(data / "index", shared.data / "index")
        _divide(shared, chance)
        personal.data.mkdir()
        (personal.data / "index").symlink_to(shared.data / "index")
        askers = {UNRESTRICTED: _asker(personal)} | {name: _asker(shared, _sign_in(shared, name)) for name in PEOPLE}
        for name, ask in askers.items():
            print(f"{name:14}may read {orjson.loads(ask('/api/search', {})[1])['total']:,} documents")
        texts = _queries(shared, chance, queries)
        print(f"\nCPU time of {len(texts)} queries, with the ratio to an unrestricted user's")
        for route, call in ROUTES.items():
            _report(route, _milliseconds(askers, list(map(call, texts)), rounds, chance))


def _divide(settings: Settings, chance: random.Random) -> None:
    """Each rule is that of a folder with an owner and an ACL of two groups."""

    def rule() -> str:
        groups = frozenset((chance.choice(GROUPS[:OWN_GROUPS]), chance.choice(GROUPS[:OWN_GROUPS])))
        return rule_of([ModeGate(frozenset([chance.randrange(1000, 1500)]), frozenset(), groups, frozenset(), False)])

    with open_run(settings, Progress()) as run:
        rules = [run.writer.tags.name_id(rule()) for _ in range(RULES)]
        rows = [(chance.choice(rules), number) for number in run.corpus.numbers()]
        run.writer.sql.executemany("UPDATE documents SET rule = ? WHERE number = ?", rows)
        run.publish()


def _sign_in(settings: Settings, name: str) -> str:
    account = Account(name, groups=tuple(map(str, PEOPLE[name])), password=hash_password("never typed again"))
    Accounts(settings).add(account)
    return Sessions(settings).begin(name, account.password)


def _asker(settings: Settings, session: str = "") -> Ask:
    """Calls the whole application without a server, whose own time would flatter the ratio."""
    app, headers = create_app(settings), {"Cookie": f"searchapp={session}"} if session else {}

    def ask(path: str, values: dict[str, str]) -> tuple[float, bytes]:
        request = EnvironBuilder(path, query_string=values, headers=headers, environ_base={"REMOTE_ADDR": "127.0.0.1"})
        environ, started = request.get_environ(), time.process_time()
        chunks, status, _ = run_wsgi_app(app, environ, buffered=True)
        seconds = time.process_time() - started
        if not status.startswith("200"):
            raise RuntimeError(f"{path} gave {status}")
        return 1000 * seconds, b"".join(chunks)

    return ask


def _queries(settings: Settings, chance: random.Random, count: int) -> list[str]:
    """Words of random documents, from rare to nearly everywhere. One query in four has two."""
    with Library(settings).view(OWNER) as view:
        texts = view.catalogue.texts(chance.choices(np.flatnonzero(view.readable).tolist(), k=count))
        found = [sorted({word for word in words(text.content) if word.isalpha()}) for text in texts]
    return [" ".join(chance.choices(some, k=chance.choice((1, 1, 1, 2)))) for some in found if some]


def _milliseconds(askers: dict[str, Ask], calls: list, rounds: int, chance: random.Random) -> dict[str, list[float]]:
    """All requests of a round are shuffled together, so that a busy spell hits everyone. The first round warms."""
    turns = [(name, call) for name in askers for call in calls]
    times: dict[str, list[float]] = {name: [] for name in askers}
    for is_counted in [False] + [True] * rounds:
        for name, call in chance.sample(turns, len(turns)):
            times[name] += [askers[name](*call)[0]] * is_counted
    return times


def _report(route: str, times: dict[str, list[float]]) -> None:
    print(f"\n{route:14}{'median':>17}{'95th':>17}")
    base = np.percentile(times[UNRESTRICTED], [50, 95])
    for name, measured in times.items():
        figures = zip(np.percentile(measured, [50, 95]), base, strict=True)
        print(f"{name:14}" + "".join(f"{ours:8.2f} ms {ours / theirs:5.2f}" for ours, theirs in figures), flush=True)


if __name__ == "__main__":
    main()
