import grp
import json
import os
import pwd
import random
from email.message import EmailMessage

import pytest

from searchapp.access import mounts
from searchapp.access.readers import of_vouched, reader_named
from searchapp.access.sessions import Vouched
from searchapp.errors import SearchappError
from searchapp.records import Reader
from searchapp.retrieval.status import HIDDEN, status
from tests.access.office import Office, names_found, needs_root, open_office
from tests.support import nodes_of

ANYONE = Reader("eve", uid=60099)
HR = Reader("ana", frozenset({"hr"}), uid=60098, gids=frozenset({60001}))


@pytest.fixture
def office(open_folder):
    """Not a copy, whose files would all seem changed to the next reindex."""
    return open_office(open_folder)


def test_a_readable_file_in_a_closed_folder_is_not_found(office):
    assert office.found(reader=ANYONE) == ["menu.txt"]
    assert office.found(reader=HR) == ["menu.txt", "pay.txt"]


def test_chmod_of_a_file_a_folder_or_a_folder_above_the_source_counts_after_reindexing(office):
    for name, mode, expected in ("hr", 0o755, 2), ("menu.txt", 0o600, 1), ("..", 0o700, 0):
        office.restrict(name, mode)
        office.reindex()
        assert len(office.found(reader=ANYONE)) == expected


def test_a_file_moved_into_a_closed_folder_is_hidden(office):
    (office.drive / "menu.txt").rename(office.drive / "hr/menu.txt")
    office.reindex()
    assert office.found(reader=ANYONE) == []


def test_attachments_inherit_and_copies_show_only_readable_places(office):
    mail = EmailMessage()
    mail["Subject"] = "Salaries"
    mail.add_attachment("The canteen serves soup.", filename="attached.txt")
    office.index({"hr/mail.eml": bytes(mail), "hr/copy.txt": "The canteen serves soup."})
    [hit] = office.search("soup", ANYONE).hits
    assert (hit.name, hit.copies, hit.versions) == ("menu.txt", [], [])
    assert "mail.eml" in str(office.search("soup", HR).hits)


def test_open_files_share_one_rule_whoever_owns_them(office):
    office.write({f"{n}.txt": "x" for n in range(20)})
    for n in range(20):
        office.restrict(f"{n}.txt", 0o644, uid=60100 + n, gid=60200 + n)
    office.reindex()
    with office.view() as view:
        assert len(view.generation.manifest.rules) == 2


def test_the_innermost_named_readers_replace_the_files_own_permissions(office):
    def found_with(readers):
        office.configure("[readers]\n" + "\n".join(f'"{office.drive / path}" = {names}' for path, names in readers))
        office.reindex()
        return office.found(reader=ANYONE), office.found(reader=HR)

    both = ["menu.txt", "pay.txt"]
    assert found_with([("", ["*"])]) == (both, both)
    assert found_with([("", ["*"]), ("hr", ["Group:HR"])]) == (["menu.txt"], both)
    assert found_with([("", []), ("hr", ["eve"])]) == (["pay.txt"], [])
    assert found_with([("menu.txt", ["ana"])]) == ([], both)
    assert found_with([("menu.txt", ["eve"])]) == (["menu.txt"], ["pay.txt"])
    assert found_with([]) == (["menu.txt"], both)


def test_renaming_a_folder_with_named_readers_does_not_open_it(office):
    office.configure(f'[readers]\n"{office.drive}" = ["*"]\n"{office.drive}/hr" = ["group:hr"]')
    office.reindex()
    (office.drive / "hr").rename(office.drive / "people")
    with pytest.raises(SearchappError, match="nothing is spelled exactly so"):
        office.reindex()
    assert office.found(reader=ANYONE) == ["menu.txt"]


def test_a_missing_drive_with_named_readers_does_not_stop_other_sources(office):
    office.configure(f'[readers]\n"{office.drive}/hr" = ["group:hr"]')
    office.reindex()
    office.drive.rename(office.root / "unmounted")
    office.index_records([{"id": "new", "text": "x"}])
    assert "new" in office.found()


def test_records_name_users_and_groups_apart(open_folder):
    office = Office(open_folder)
    readers = {"user": ["HR"], "group": ["group:hr"], "all": ["*"], "none": []}
    office.index_records([{"id": name, "text": "x", "readers": names} for name, names in readers.items()])
    assert office.found(reader=Reader("hr")) == ["all", "user"]
    assert office.found(reader=HR) == ["all", "group"]
    assert office.found(reader=Reader("group:hr")) == ["all"]


def test_a_record_cannot_widen_the_readers_named_for_its_source(open_folder):
    office = Office(open_folder)
    office.configure(f'[readers]\n"{open_folder}/records.jsonl" = ["group:hr"]')
    office.index_records([{"id": "all", "text": "x", "readers": ["*"]}])
    assert (office.found(reader=ANYONE), office.found(reader=HR)) == ([], ["all"])


@pytest.mark.parametrize("kind", ["cifs rw", "nfs4 rw", "nfs rw,vers=3,noacl", "fuse.sshfs rw", "zfs rw,nfs4acl"])
def test_files_on_a_mount_that_hides_its_acls_wait_for_named_readers(open_folder, monkeypatch, kind):
    office = Office(open_folder)
    table = open_folder / "mounts"
    table.write_text(f"/dev/sda / ext4 rw 0 0\nserver {office.drive}/a\\040share {kind} 0 0\n")
    monkeypatch.setattr(mounts, "MOUNT_TABLE", table)
    assert mounts.doubt_about(os.fsencode(office.drive / "a shared")) is None
    assert mounts.doubt_about(os.fsencode(office.drive / "a share/x")).mount == f"{office.drive}/a share"

    table.write_text(f"server / {kind} 0 0\n")
    office.index({"menu.txt": "soup"})
    assert status(office.settings).problems == []  # a personal tool is not concerned
    office.add_account("ana")
    [problem] = status(office.settings).problems
    assert problem.reason == HIDDEN and kind.split()[0] in problem.detail and "[readers]" in problem.detail
    assert office.found(reader=HR) == []

    office.configure(f'[readers]\n"{office.drive}" = ["group:hr"]')
    office.reindex()
    assert office.found(reader=HR) == ["menu.txt"] and status(office.settings).problems == []


def test_a_file_whose_real_acl_only_samba_knows_is_hidden(office):
    needs_root()
    os.setxattr(office.drive / "menu.txt", "security.NTACL", b"opaque")
    office.restrict("menu.txt", 0o666)
    office.reindex()
    assert office.found(reader=ANYONE) == []


def test_an_account_has_a_system_users_rights_only_when_linked(office):
    me = pwd.getpwuid(os.getuid()).pw_name
    office.restrict("menu.txt", 0o600)
    office.reindex()
    assert "menu.txt" in office.found(reader=reader_named(office.settings, me))
    office.add_account(me)
    assert office.found(reader=reader_named(office.settings, me)) == []
    office.add_account("linked", system_user=me)
    assert "menu.txt" in office.found(reader=reader_named(office.settings, "linked"))


def test_a_providers_names_reach_personal_system_ids_only(office):
    nobody = pwd.getpwnam("nobody")
    claimed = Vouched.of("nobody", ["root", "/" + grp.getgrgid(nobody.pw_gid).gr_name, "0", "5f3a-guid"])
    office.configure('[group_names]\n"5f3a-guid" = "60001"')
    reader = of_vouched(office.settings, claimed).reader
    assert (reader.uid, reader.gids) == (None, {nobody.pw_gid, 60001})
    office.configure("system_users = true")
    assert of_vouched(office.settings, claimed).reader.uid == nobody.pw_uid
    assert of_vouched(office.settings, Vouched.of("root", [])).reader.uid is None


def test_each_users_hits_and_counts_equal_the_unrestricted_ones_cut_down(open_folder):
    chance, office = random.Random(2), Office(open_folder)
    words, names = ["pump", "valve", "budget", "leak", "meter"], ["ana", "ben", "group:a", "group:b", "group:c"]
    records = [
        {
            "id": f"r{n}",
            "text": " ".join(chance.choices(words, k=chance.randint(1, 9))),
            "team": chance.choice("xyz"),
            "date": f"202{chance.randrange(3)}-0{chance.randint(1, 9)}-01",
            "readers": chance.sample(names, chance.randint(0, 2)),
        }
        for n in range(300)
    ]
    office.index_records(records)
    whole = {"mode": "keyword", "limit": 1000}
    for _ in range(6):
        reader = Reader(chance.choice(["ana", "ben", "eve"]), frozenset(chance.sample("abc", chance.randint(0, 2))))
        mine = {reader.name, *(f"group:{group}" for group in reader.groups)}
        allowed = {record["id"] for record in records if mine & set(record["readers"])}
        for query in "", "pump", "valve -leak", '"budget meter"', "pum* OR leak":
            results = office.search(query, reader, **whole)
            expected = [hit for hit in office.search(query, **whole).hits if hit.id in allowed]
            assert [hit.score for hit in results.hits] == [hit.score for hit in expected]
            assert {hit.id for hit in results.hits} == {hit.id for hit in expected} and results.total == len(expected)
            for node in nodes_of(node for facet in results.facets for node in facet.nodes):
                assert node.count == len(allowed.intersection(office.found(query, filters=(node.key,))))


def test_why_names_the_folder_that_keeps_someone_out(office):
    office.add_account("eve")
    office.add_account("ana", groups=("60001",))
    said = office.cli("why", office.drive / "hr/pay.txt", "--user", "eve").output
    assert "eve may not find it" in said and f"KEPT OUT  {office.drive}/hr: open to user root, group 60001" in said
    assert "ana may find it" in office.cli("why", office.drive / "hr/pay.txt", "--user", "ana").output
    answer = json.loads(office.cli("why", office.drive, "--user", "eve", "--json").output)
    assert (answer["documents"], answer["readable"]) == (2, 1)


def test_why_says_what_keeps_a_file_out_of_the_index(office):
    office.configure('exclude = ["drafts/"]')
    office.index({"drafts/a.txt": "x", ".git/b.txt": "x", "empty.txt": ""})
    office.write({"new.txt": "x"})
    office.restrict("menu.txt", 0o600)
    for name, cause in {
        "drafts/a.txt": "matches an exclusion: drafts/",
        ".git/b.txt": "hidden, temporary or system",
        "empty.txt": "Content is missing",
        "new.txt": "It is new",
        "gone.txt": "No such file",
        "..": "Indexed, as 3 documents",
        "/dev/null": "none of the sources",
        "menu.txt": "permissions have changed",
    }.items():
        assert cause in office.cli("why", office.drive / name).output


@pytest.mark.parametrize("in_two_runs", [False, True])
def test_a_redacted_file_that_is_opened_loses_its_old_tags_at_once(office, in_two_runs):
    office.write({"case.txt": "Ms Ana Ruiz paid $250,000 for a house in Toronto."})
    office.restrict("case.txt", 0o600)
    office.reindex(until="tags")
    assert office.found(filters=("entity:ana-ruiz",)) == ["case.txt"]
    office.write({"case.txt": "Someone paid."})
    if in_two_runs:
        office.reindex()
    office.restrict("case.txt", 0o644)
    office.reindex()
    results = office.search("paid", reader=ANYONE)
    assert results.total == 1
    assert {facet.name for facet in results.facets if facet.nodes} <= {"folder", "type", "date", "language"}


def test_everyone_who_can_sign_in_is_no_visitor(office):
    office.configure(f'public = true\n[readers]\n"{office.drive}/menu.txt" = ["*"]')
    office.reindex()
    assert names_found(office.client()) == ["pay.txt"]
