"""A real installation in a temporary folder, for tests to fill, index and search."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from functools import cached_property

from searchapp.content.sources import Sources
from searchapp.indexing.reindex import reindex
from searchapp.records import OWNER
from searchapp.retrieval.library import Library
from searchapp.retrieval.request import Request
from searchapp.retrieval.search import search
from searchapp.settings import FILE_NAME, load_settings


class Site:
    def __init__(self, root, settings="meaning = false\nworkers = 1\n"):
        self.root, self.data, self.drive = root, root / "data", root / "drive"
        self.data.mkdir(parents=True, exist_ok=True)
        self.drive.mkdir(exist_ok=True)
        (self.data / FILE_NAME).write_text(settings)

    @property
    def settings(self):
        return load_settings(self.data)

    @cached_property
    def library(self):
        return Library(self.settings)

    def write(self, files):
        """Put files, given as {path: text or bytes}, on the drive."""
        for name, content in files.items():
            path = self.drive / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def index(self, files=None, until="text"):
        self.write(files or {})
        Sources(self.settings).add([self.drive])
        return self.reindex(until=until)

    def index_records(self, records, until="text", name="records.jsonl"):
        (self.root / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        Sources(self.settings).add([self.root / name])
        return self.reindex(until=until)

    def reindex(self, until="text", **options):
        return reindex(self.settings, until=until, **options)

    def view(self, reader=OWNER):
        return self.library.view(reader)

    def search(self, query="", reader=OWNER, **options):
        with self.view(reader) as view:
            return search(view, Request(query, **options))

    def found(self, query="", **options):
        """The sorted file names, or record ids, of all keyword hits."""
        hits = self.search(query, **{"mode": "keyword", "limit": 1000} | options).hits
        return sorted(hit.name or hit.id for hit in hits)

    def command(self, *arguments):
        return [sys.executable, "-m", "searchapp", "--data", str(self.data), *map(str, arguments)]

    def run(self, *arguments, **options):
        return subprocess.run(self.command(*arguments), capture_output=True, text=True, check=False, **options)

    @contextmanager
    def serving(self, *arguments, **options):
        """The address of a real server, without a final slash."""
        command = self.command("serve", "--port", 0, *arguments)
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as server:
            try:
                yield re.search(r"http://[^/]+", server.stdout.readline())[0]
            finally:
                server.terminate()


def nodes_of(nodes):
    """Every node of a hierarchy."""
    for node in nodes:
        yield node
        yield from nodes_of(node.children)


def facet_of(results, name):
    return next(facet for facet in results.facets if facet.name == name)
