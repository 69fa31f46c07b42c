"""Each feature's time through the API, the pages and the command line, on any indexes.

python -m benchmarks.features DATA...
"""

import statistics
import time
from pathlib import Path
from urllib.parse import quote

import click

from benchmarks.harness import Call, Client, command, seconds_of, serving

_STARTING_SECONDS = 5  # a new server loads its models in the background
_KEYWORDS = "/api/search?mode=keyword&q={word}"
REQUESTS = {
    "API: keyword search": _KEYWORDS,
    "API: default search": "/api/search?q={word}",
    "API: a question": "/api/search?q=what+is+known+about+{term}+and+why+does+it+matter",
    "API: a typo": "/api/search?q={word}x",
    "API: prefix": _KEYWORDS + "*",
    "API: in context": "/api/search?q=[{term}:+{word}]",
    "API: no query": "/api/search",
    "API: by kind": _KEYWORDS + "&organise=kind",
    "API: by topic": _KEYWORDS + "&organise=topic",
    "API: by entity type": _KEYWORDS + "&organise=entity-type",
    "API: by strength": _KEYWORDS + "&order=strength",
    "API: find in a facet": _KEYWORDS + "&find_in=terms&find=s",
    "API: suggestions": "/api/suggest?q={start}",
    "API: similar documents": "/api/around/{id}",
    "API: CSV export": "/api/search.csv?q={word}",
    "API: SKOS export": "/api/taxonomy.ttl?q={word}",
    "Page: first": "/",
    "Page: search": "/search?q={word}",
    "Page: browse": "/browse",
    "Page: document": "/document/{id}?q={word}",
    "Page: term": "/term?key={key}",
    "Page: curation": "/curate/readings",
    "Page: administration": "/admin",
}
COMMANDS = ["--help", "search {word}", "show {id}", "terms", "term {term}", "status", "export"]


@click.command()
@click.argument("data", type=Path, nargs=-1)
def main(data: tuple[Path, ...]) -> None:
    columns = list(map(_milliseconds, data))
    print(f"{'Median ms, and times the keyword search':40}" + "".join(f"{one.name:>20}" for one in data))
    for feature in columns[0]:
        cells = (f"{times[feature]:11,.1f}{times[feature] / times['API: keyword search']:8.1f}×" for times in columns)
        print(f"{feature:40}" + "".join(cells))


def _milliseconds(data: Path) -> dict[str, float]:
    times = {}
    with serving(data) as (url, _):
        time.sleep(_STARTING_SECONDS)
        client = Client(url)
        subjects = [_subject(client, term) for term in client.json("/api/terms?limit=100")[::10]]
        for feature, path in REQUESTS.items():
            calls = [Call(path.format(**{name: quote(one[name], safe="") for name in one})) for one in subjects]
            client.send(calls[0])
            times[feature] = statistics.median(map(client.milliseconds, calls))
    for line in COMMANDS:
        arguments = [argument.format(**subjects[0]) for argument in line.split()]
        times[f"Command: {line.split()[0]}"] = 1000 * seconds_of(command(data, *arguments))
    return times


def _subject(client: Client, term: dict) -> dict[str, str]:
    word = term["label"].split()[-1]
    [hit] = client.json(f"/api/search?limit=1&filter={quote(term['key'])}")["hits"]
    return {"term": term["label"], "key": term["key"], "word": word, "start": word[:4], "id": hit["id"]}


if __name__ == "__main__":
    main()
