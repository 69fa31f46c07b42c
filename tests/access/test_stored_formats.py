"""What each release wrote still opens. keep_format.py makes the archives."""

import json
import sqlite3
from contextlib import closing
from importlib.metadata import version

import pytest

from searchapp.access.audit import audit_log
from searchapp.content.sources import Sources
from tests.access.keep_format import STORED, fill
from tests.access.office import Office, names_found
from tests.support import nodes_of

CURRENT = STORED / f"searchapp-{version('searchapp')}.zip"


def restored(archive, folder):
    office = Office(folder)
    done = office.cli("restore", archive)
    assert done.exit_code == 0, done.output
    return office


def check_all_is_there(office):
    ana, eve = office.signed_in("ana"), {"headers": {"Authorization": (office.data / "token.txt").read_text()}}
    assert names_found(ana, '"salary"') == ["salaries.txt"] and names_found(office.client(), '"salary"', **eve) == []
    assert office.client().get("/api/document/t2", **eve).status_code == 404
    assert ana.get("/api/document/t2").json["text"] == "A hydrant is stolen."
    assert ana.get("/api/search?q=help").json["hits"][0]["id"] == "t1"
    assert ana.get("/api/term?key=term:pump-station").json["label"] == "pumping works"
    assert "budget.txt" in names_found(ana, "how does the town finance its spending")
    labels = {node.label for facet in office.search().facets for node in nodes_of(facet.nodes)}
    assert {"Works", "Money", "Fittings"} <= labels
    assert "invoices.txt" in office.found("category:money")


@pytest.mark.parametrize("archive", sorted({CURRENT, *STORED.glob("*.zip")}), ids=lambda path: path.stem)
def test_a_data_directory_of_each_release_searches_and_can_be_reindexed(archive, tmp_path):
    office = restored(archive, tmp_path)
    check_all_is_there(office)
    assert {"name": "eve"} in [entry["details"] for entry in audit_log(office.settings).newest_first()]

    for source in Sources(office.settings).all():
        Sources(office.settings).remove(source.path)
    fill(office)
    office.write({"new.txt": "Crews mended the pressure valve of the pump station."})
    assert office.reindex(until=None, confirm_removal=True) == []
    check_all_is_there(office)
    assert "new.txt" in office.found("category:works")


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("accounts.json", "users"),
        ("sources.json", "sources"),
        ("curation.json", "export"),
        ("categories/examples.json", "train"),
        ("index/*/catalogue.sqlite", "export"),
        ("index/*/catalogue.sqlite", "reindex"),
    ],
)
def test_a_newer_format_is_refused_and_left_alone(name, command, tmp_path):
    office = restored(CURRENT, tmp_path)
    [file] = office.data.glob(name)
    if file.suffix == ".json":
        file.write_text(json.dumps(json.loads(file.read_text()) | {"format": 99}))
    else:
        with closing(sqlite3.connect(file)) as sql:
            sql.execute("PRAGMA user_version = 99")
    before = file.read_bytes()
    done = office.cli(command)
    assert done.exit_code == 1 and "format 99" in done.stderr and "Upgrade searchapp" in done.stderr, done.output
    assert file.read_bytes() == before
