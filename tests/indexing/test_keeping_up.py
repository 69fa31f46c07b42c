import io
import os
import random
import shutil
import zipfile

import pytest

from searchapp.access import mounts
from searchapp.content.sources import Sources
from searchapp.indexing import reading
from searchapp.indexing.lock import BusyError, writers_lock
from searchapp.indexing.reindex import reindex
from searchapp.progress import Progress
from searchapp.retrieval.documents import export, show
from searchapp.retrieval.status import status
from tests.support import Site, facet_of, nodes_of


def only_id(site, query):
    [hit] = site.search(query, mode="keyword").hits
    return hit.id


def problems(site):
    return {os.path.basename(problem.path): problem.reason for problem in status(site.settings).problems}


def test_additions_edits_and_deletions_show_after_reindex(site):
    site.index({"a.txt": "apples", "old/b.txt": "bananas", "c.txt": "cherries"})
    site.write({"a.txt": "apricots", "d.txt": "dates"})
    shutil.rmtree(site.drive / "old")
    site.reindex()
    assert [site.found(word) for word in ("apples", "apricots", "bananas", "dates")] == [[], ["a.txt"], [], ["d.txt"]]
    assert "old" not in {node.label for facet in site.search().facets for node in nodes_of(facet.nodes)}


def test_unchanged_and_moved_files_are_not_read_again(site, monkeypatch):
    site.index({"old/a.txt": "apples", "b.txt": "bananas"})
    generation = status(site.settings).generation
    monkeypatch.setattr(reading.Workers, "_pool", None)
    site.reindex()
    assert status(site.settings).generation == generation
    (site.drive / "old").rename(site.drive / "new")
    site.reindex()
    assert site.search("apples").hits[0].path.endswith("new/a.txt")


def test_an_edit_that_keeps_size_and_time_is_noticed(site):
    site.index({"a.txt": "apples"})
    before = (site.drive / "a.txt").stat()
    site.write({"a.txt": "grapes"})
    os.utime(site.drive / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    site.reindex()
    assert site.found("grapes") == ["a.txt"]


def test_an_id_survives_edits_moves_and_rebuilds(site):
    site.index({"a.txt": "apples", "b.txt": "bananas"})
    first = only_id(site, "apples")
    site.write({"a.txt": "apples and pears"})
    site.reindex()
    (site.drive / "a.txt").rename(site.drive / "renamed.txt")
    site.reindex()
    site.write({"a.txt": "newcomer"})
    site.reindex()
    newcomer = only_id(site, "newcomer")
    assert only_id(site, "apples") == first != newcomer

    shutil.copy(site.drive / "renamed.txt", site.drive / "as-from-another-drive.txt")
    (site.drive / "renamed.txt").unlink()
    site.reindex(full=True)
    shutil.rmtree(site.data / "index")
    site.reindex()
    assert (only_id(site, "apples"), only_id(site, "newcomer")) == (first, newcomer)


@pytest.mark.parametrize("is_missing", [True, False])
def test_a_failed_mount_removes_nothing_until_confirmed(site, is_missing):
    site.index({"a.txt": "apples"})
    shutil.rmtree(site.drive)
    if not is_missing:
        site.drive.mkdir()
    for arguments in ([], ["--full"]):
        result = site.run("reindex", "--until", "text", *arguments)
        assert result.returncode == 1
        assert "--confirm-removal" in result.stderr
        assert site.found("apples") == ["a.txt"]
    assert site.reindex(confirm_removal=True) == []
    assert site.found("apples") == []


def test_a_folder_that_cannot_be_listed_keeps_its_documents(site, monkeypatch):
    site.index({"locked/a.txt": "apples", "b.txt": "bananas"})
    scandir = os.scandir

    def refusing(path):  # the tests may run as root, whom no mode keeps out
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    [failure] = site.reindex()
    assert "locked: Permission denied" in failure
    assert site.found("apples") == ["a.txt"]


def test_every_file_is_accounted_for_and_found_by_name(site):
    (site.root / "secret.txt").write_text("outside")
    (site.drive / "link.txt").symlink_to(site.root / "secret.txt")
    (site.drive / "loop").symlink_to(site.drive)
    os.mkfifo(site.drive / "pipe.txt")
    site.index(
        {"blank.txt": "", "~$draft.docx": "lock", "site_plan.dwg": "x", "broken.pdf": "%PDF-1.4 no", "ok.txt": "a"}
    )
    assert problems(site) == {
        "blank.txt": "empty",
        "site_plan.dwg": "unsupported",
        "broken.pdf": "damaged",
        "link.txt": "unsupported",
        "pipe.txt": "unsupported",
    }
    assert (site.found("site plan"), site.found("outside")) == (["site_plan.dwg"], [])
    assert site.search().total == 4


def test_a_name_that_is_not_utf8_is_found(site):
    site.index({os.fsdecode(b"caf\xe9/men\xfa.txt"): "tortilla"})
    assert site.found("tortilla") == ["men\ufffd.txt"]


def test_a_file_that_outlasts_its_time_fails_alone(tmp_path):
    site = Site(tmp_path, "meaning = false\nworkers = 1\nread_seconds = 4\n")
    site.index({"a.txt": "apples", "slow.md": "*a* [b](c) `d`\n\n" * 2_500_000, "z.txt": "zucchini"})
    assert problems(site) == {"slow.md": "damaged"}
    assert site.found("apples OR zucchini OR slow") == ["a.txt", "slow.md", "z.txt"]


def test_raising_a_limit_reads_refused_files(tmp_path):
    site = Site(tmp_path, "meaning = false\nworkers = 1\nmax_file_mb = 1\n")
    site.index({"big.txt": "filler " * 200_000 + "needle"})
    assert problems(site) == {"big.txt": "too large"}
    Site(tmp_path).reindex()
    assert site.found("needle") == ["big.txt"]


def test_exclusions_and_removed_sources(site):
    site.index({"Archive/a.txt": "apples", "b.log": "apples too", "c.txt": "apples three"})
    site.index_records([{"id": "r", "text": "apples"}])
    Sources(site.settings).add([site.drive], exclude=["archive/", "*.LOG"])
    site.reindex()
    assert site.found("apples") == ["c.txt", "r"]
    assert site.run("sources", "remove", "drive").returncode == 0
    assert site.found("apples") == ["r"]


def test_overlapping_sources_index_a_file_once(site):
    site.write({"inner/a.txt": "apples"})
    Sources(site.settings).add([site.drive / "inner"])
    site.reindex()
    site.index()
    [hit] = site.search("apples").hits
    assert (hit.trail, hit.copies) == ("drive/inner/a.txt", [])


def test_members_link_to_their_container_and_leave_with_it(site):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("docs/inner.txt", "walnuts")
    site.index({"box.zip": packed.getvalue(), "other.txt": "x"})
    with site.view() as view:
        assert show(view, only_id(site, "walnuts")).container.path.endswith("box.zip")
    (site.drive / "box.zip").unlink()
    site.reindex()
    assert site.found("walnuts") == []


def test_a_second_writer_is_told_who_holds_the_lock(site):
    site.index({"a.txt": "apples"})
    with writers_lock(site.settings), pytest.raises(BusyError, match=f"process {os.getpid()} "):
        site.reindex()


def test_a_rebuild_replaces_a_damaged_index(site):
    site.index({"a.txt": "apples"})
    [catalogue] = site.data.glob("index/*/catalogue.sqlite")
    catalogue.write_bytes(b"rubbish" * 1000)
    assert "reindex --full" in site.run("search", "apples").stderr
    site.reindex(full=True)
    assert site.found("apples") == ["a.txt"]
    assert len(list(site.data.glob("index/*/catalogue.sqlite"))) == 1


def test_the_old_index_serves_while_a_rebuild_runs(site):
    site.index({"a.txt": "apples"})
    site.write({"a.txt": "grapes"})
    seen = []

    class Searching(Progress):
        def report(self, step, done, total):
            seen.append(site.found("apples"))

    reindex(site.settings, Searching(), until="text", full=True)
    assert seen == [["a.txt"]] * len(seen) != []
    assert site.found("grapes") == ["a.txt"]


def test_a_pinned_view_outlives_later_generations(site):
    site.index({"a.txt": "apples", "b.txt": "bananas"})
    with site.view() as view:
        before = list(export(view))
        for turn in range(3):
            site.index({"a.txt": f"version {turn}"})
        assert list(export(view)) == before
        assert {text.content[-6:] for text in view.catalogue.texts([0, 1])} == {"apples", "ananas"}


def test_disk_use_stays_bounded_over_many_updates(site):
    def size():
        return sum(path.stat().st_size for path in site.data.rglob("*") if path.is_file())

    site.index({f"0/{number}.txt": f"document {number}" for number in range(20)})
    sizes = []
    for turn in range(60):
        (site.drive / str(turn)).rename(site.drive / str(turn + 1))
        site.reindex()
        sizes.append(size())
    assert max(sizes[30:]) < 1.2 * max(sizes[:30])
    with site.view() as view:
        assert len(view.readable) <= 40


WORDS = ["anchor", "bridge", "canal", "dyke", "estuary", "ferry"]


def snapshot(site):
    def described(query):
        results = site.search(query, mode="keyword", limit=1000, opened=("folder", "type", "date"))
        places = sorted(sorted([hit.path, *(copy.path for copy in hit.copies)]) for hit in results.hits)
        return places, sorted((node.key, node.count) for facet in results.facets for node in nodes_of(facet.nodes))

    return [described(query) for query in ["", *WORDS]]


@pytest.mark.parametrize("seed", range(2))
def test_an_updated_index_equals_a_fresh_one(site, seed):
    chance = random.Random(seed)

    def any_path():
        folder = site.drive.joinpath(*chance.choices("ab", k=chance.randrange(3)))
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{chance.choice(WORDS)}{chance.randrange(3)}.{chance.choice(['txt', 'md', 'bin'])}"

    def write(path):
        path.write_text(" ".join(chance.sample(WORDS, chance.randrange(3))))
        os.utime(path, (0, chance.randrange(10**9, 12 * 10**8)))

    for turn in range(6):
        for _ in range(15):
            files = sorted(path for path in site.drive.rglob("*") if path.is_file())
            action = chance.choice(["add", "add", "edit", "move", "copy", "delete", "touch"]) if files[2:] else "add"
            path, target = chance.choice(files or [None]), any_path()
            if action in ("add", "edit"):
                write(target if action == "add" else path)
            elif action == "delete":
                path.unlink()
            elif action == "touch":
                os.utime(path, (0, chance.randrange(10**9, 12 * 10**8)))
            elif path != target:
                (shutil.move if action == "move" else shutil.copy2)(path, target)
        site.index()
        if turn % 2:
            fresh = Site(site.root / f"fresh{turn}")
            Sources(fresh.settings).add([site.drive])
            fresh.reindex()
            assert snapshot(site) == snapshot(fresh)


def test_folders_that_divide_nothing_are_skipped(site):
    site.index({"a/b/x/1.txt": "one", "a/b/y/2.txt": "two"})
    assert [node.label for node in facet_of(site.search(), "folder").nodes] == ["x", "y"]


def test_a_failed_mount_inside_a_source_keeps_its_documents(site, monkeypatch):
    table = site.root / "mounts"
    monkeypatch.setattr(mounts, "MOUNT_TABLE", table)
    table.write_text(f"/dev/sda / ext4 rw 0 0\n/dev/sdb {site.drive}/hr ext4 rw 0 0\n")
    site.index({"a.txt": "apples", "hr/b.txt": "apples too", "inbox/c.txt": "more apples"})
    table.write_text("/dev/sda / ext4 rw 0 0\n")
    for name in "hr/b.txt", "inbox/c.txt":
        (site.drive / name).unlink()
    for _ in range(2):
        [failure] = site.reindex()
        assert "failed mount" in failure
        assert site.found("apples") == ["a.txt", "b.txt"]
    assert site.reindex(confirm_removal=True) == site.reindex() == []
    assert site.found("apples") == ["a.txt"]


@pytest.mark.parametrize("full", [False, True])
def test_a_long_run_sees_deletions_and_ends_with_every_tag(tmp_path, full):
    site = Site(tmp_path, "workers = 1\nrecheck_minutes = 1e-9\n")
    site.index({f"{number}.txt": f"Dr Ana Ruiz picked {number} apples in Canada." for number in range(4)})
    seen = []

    class Deleting(Progress):
        def report(self, step, done, total):
            if step == "Tagging":
                (site.drive / "3.txt").unlink(missing_ok=True)
            if step == "Learning meanings":
                seen.append(site.search("apples").total)

    assert reindex(site.settings, Deleting(), full=full) == []
    assert set(seen) == {3}
    assert not any(status(site.settings).waiting.values())
    assert site.search(filters=("entity:ana-ruiz",)).total == 3


@pytest.mark.parametrize("full", [False, True])
def test_confirming_a_removal_does_not_cover_a_mount_that_fails_later(tmp_path, full):
    site = Site(tmp_path, "meaning = false\nworkers = 1\nrecheck_minutes = 1e-9\n")
    site.index({"a.txt": "apples", "b.txt": "more apples"})

    class Failing(Progress):
        def report(self, step, done, total):
            if step == "Tagging":
                shutil.rmtree(site.drive, ignore_errors=True)

    [failure] = reindex(site.settings, Failing(), full=full, confirm_removal=True)
    assert "stay indexed" in failure
    assert site.found("apples") == ["a.txt", "b.txt"]


def test_a_resumed_rebuild_keeps_the_id_of_a_file_that_moved_and_changed_meanwhile(site):
    site.index({"a.txt": "apples"})
    before = only_id(site, "apples")

    class Stopping(Progress):
        def report(self, step, done, total):
            if step.startswith("Learning"):
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reindex(site.settings, Stopping(), full=True)
    (site.drive / "a.txt").rename(site.drive / "b.txt")
    site.reindex()
    site.index({"b.txt": "apples and pears"})
    site.reindex(full=True)
    assert only_id(site, "apples") == before
