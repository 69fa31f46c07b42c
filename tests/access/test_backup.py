import json
import subprocess
import zipfile

import pytest

from searchapp.access.audit import audit_log
from searchapp.indexing.lock import writers_lock
from searchapp.storage.backup import MANIFEST
from searchapp.storage.curation import Action, Curation
from tests.access.office import Office, names_found

OWN_FILES = {"taxonomies/mine/scheme.yaml": "a: b", "categories/examples.json": '{"format": 1}', "notes é.txt": "x"}


@pytest.fixture
def archive(office):
    for name, text in OWN_FILES.items():
        (office.data / name).parent.mkdir(parents=True, exist_ok=True)
        (office.data / name).write_text(text)
    Curation(office.settings).add(Action.SYNONYM, "soup", "broth")
    office.add_account("ana")
    assert office.cli("backup", office.root / "backup.zip").exit_code == 0
    return office.root / "backup.zip"


def contents(office):
    files = (path for path in office.data.rglob("*") if path.is_file() and "writer." not in path.name)
    return {path: path.read_bytes() for path in files if not path.name.endswith(("-shm", "-wal"))}


def test_a_backup_restored_elsewhere_has_everything_and_searches_at_once(office, archive, tmp_path):
    other = Office(tmp_path)
    assert other.cli("restore", archive).exit_code == 0
    for name in *OWN_FILES, "curation.json", "sources.json", "accounts.json", "settings.toml":
        assert (other.data / name).read_bytes() == (office.data / name).read_bytes()
    assert names_found(other.signed_in("ana")) == ["menu.txt"]
    assert other.reindex() == [] and other.found() == office.found()
    assert archive.stat().st_mode & 0o077 == 0


def test_a_running_server_follows_a_restore_which_can_itself_be_undone(office, archive):
    client = office.signed_in("ana")
    office.index({"later.txt": "The canteen closes."})
    (office.data / "later.json").write_text("{}")
    office.cli("users", "add", "ben", "--no-password")
    assert names_found(client) == ["later.txt", "menu.txt"]

    assert office.cli("restore", archive).exit_code == 0
    assert names_found(client) == ["menu.txt"]
    assert not (office.data / "later.json").exists() and "ben" not in office.cli("users").output

    [replaced] = (office.data / "backups").iterdir()
    office.cli("restore", replaced)
    assert (office.data / "later.json").exists() and "ben" in office.cli("users").output
    actions = [entry["action"] for entry in audit_log(office.settings).newest_first()]
    assert actions == ["restore", "restore", "users add", "/sign-in", "backup"]


def rewritten(archive, changes):
    with zipfile.ZipFile(archive) as old:
        members = {name: old.read(name) for name in old.namelist()} | changes
    with zipfile.ZipFile(archive, "w") as new:
        for name, content in members.items():
            if content is not None:
                new.writestr(name, content)


def flip_a_byte(archive):
    rewritten(archive, {})
    archive.write_bytes(archive.read_bytes().replace(b"broth", b"brotx"))


def test_a_bad_archive_is_refused_and_nothing_changes(office, archive):
    whole, before = archive.read_bytes(), contents(office)
    outside = {MANIFEST: json.dumps({"format": 1, "files": ["../outside"]}), "../outside": "x"}
    for spoil, message in (
        (lambda: archive.write_bytes(whole[: len(whole) // 2]), "damaged"),
        (lambda: archive.write_bytes(b""), "damaged"),
        (lambda: flip_a_byte(archive), "damaged"),
        (lambda: rewritten(archive, {MANIFEST: None}), "not a backup"),
        (lambda: rewritten(archive, {"curation.json": None}), "damaged"),
        (lambda: rewritten(archive, outside), "damaged"),
        (lambda: rewritten(archive, {MANIFEST: '{"format": 1, "files": []}'}), "damaged"),
        (lambda: rewritten(archive, {MANIFEST: '{"format": 99}'}), "Upgrade searchapp"),
        (lambda: rewritten(archive, {"accounts.json": '{"format": 99}'}), "format 99"),
        (lambda: rewritten(archive, {"categories/examples.json": '{"format": 99}'}), "format 99"),
        (lambda: rewritten(archive, {"settings.toml": "= ="}), "settings"),
        (lambda: rewritten(archive, {"index/restored/catalogue.sqlite": "x" * 5000}), "Cannot open the index"),
    ):
        archive.write_bytes(whole)
        spoil()
        done = office.cli("restore", archive)
        assert done.exit_code == 1 and message in done.stderr.splitlines()[-1], done.output
        assert contents(office) == before


def test_a_backup_waits_for_a_reindex_unless_it_leaves_the_index_out(office):
    with writers_lock(office.settings):
        assert office.cli("backup", office.root / "small.zip", "--without-index").exit_code == 0
        waiting = subprocess.Popen(office.command("backup", office.root), stderr=subprocess.PIPE, text=True)
        assert "Waiting" in waiting.stderr.readline()
    waiting.communicate()
    assert waiting.returncode == 0 and len(list(office.root.glob("searchapp-*.zip"))) == 1


def test_a_backup_overwrites_nothing_else_and_is_never_indexed(office):
    (office.root / "thesis.zip").write_text("precious")
    for target in office.root / "thesis.zip", office.drive / "b.zip", office.data / "b.zip", office.root / "no/b.zip":
        assert office.cli("backup", target).exit_code == 1
    assert (office.root / "thesis.zip").read_text() == "precious"


def test_a_missing_folder_does_not_become_one_backup_that_each_next_overwrites(office, tmp_path):
    result = office.cli("backup", tmp_path / "nightly")
    assert result.exit_code == 1 and "not a folder" in result.output
    assert not (tmp_path / "nightly").exists()
