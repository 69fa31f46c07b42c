import json
import os
import random
import subprocess
import sys

from searchapp.access.permissions import Permissions, permits
from searchapp.records import Reader
from tests.access.office import Office, needs_root

UIDS, GIDS = range(60001, 60005), range(61001, 61005)
ASK_THE_KERNEL = """
import json, os, sys
paths, people = json.load(sys.stdin)
def opens(path):
    try:
        open(path).close()
    except PermissionError:
        return False
    return True
answers = []
for uid, gids in people:
    os.setgroups(gids)
    os.setegid(62000)
    os.seteuid(uid)
    answers.append([opens(path) for path in paths])
    os.seteuid(0)
json.dump(answers, sys.stdout)
"""


def scramble(path, chance, setfacl):
    def rights():
        return chance.randrange(8) | (path.is_dir() and chance.random() < 0.6)

    os.chown(path, chance.choice(UIDS), chance.choice(GIDS))
    path.chmod(rights() << 6 | rights() << 3 | rights())
    if chance.random() < 0.5:
        entries = [f"u:{uid}:{rights()}" for uid in chance.sample(UIDS, chance.randint(0, 2))]
        entries += [f"g:{gid}:{rights()}" for gid in chance.sample(GIDS, chance.randint(0, 2))]
        subprocess.run([setfacl, "-m", ",".join([*entries, f"m::{rights()}"]), path], check=True)


def test_decisions_equal_the_kernels_for_random_owners_modes_and_acls(open_folder, program):
    needs_root()
    chance, office = random.Random(1), Office(open_folder)
    folders = ["/".join(chance.choices("abcd", k=chance.randint(0, 3))) or "." for _ in range(400)]
    office.write({f"{folder}/{n}.txt": f"note {n}" for n, folder in enumerate(folders)})
    for path in sorted(office.drive.rglob("*")):
        scramble(path, chance, program("setfacl"))
    office.index()
    files = sorted(office.drive.rglob("*.txt"))
    people = [(uid, chance.sample(GIDS, size)) for uid in [*UIDS, 60009] for size in (0, 1, 1, 2, 3, 4)]

    asked = json.dumps([list(map(str, files)), people])
    answers = json.loads(subprocess.check_output([sys.executable, "-c", ASK_THE_KERNEL], input=asked, text=True))

    assert 0.1 < sum(map(sum, answers)) / (len(files) * len(people)) < 0.9
    rules = list(map(Permissions(office.settings).of_file, map(os.fsencode, files)))
    for (uid, gids), opened in zip(people, answers, strict=True):
        expected = sorted(file.name for file, is_open in zip(files, opened, strict=True) if is_open)
        with office.view(Reader("someone", uid=uid, gids=frozenset(gids))) as view:
            readable = view.catalogue.documents(view.readable.nonzero()[0])
        assert sorted(document.name for document in readable) == expected
        # Someone whose uid we do not know never gets more than the kernel would give, whoever they turn out to be.
        unknown = Reader("someone", gids=frozenset(gids[:1]))
        assert all(is_open for rule, is_open in zip(rules, opened, strict=True) if permits(rule, unknown))
