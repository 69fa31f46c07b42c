"""Before each release, keep a small data directory as this version writes it: python -m tests.access.keep_format

It is kept as a backup, in tests/access/stored, and test_stored_formats.py opens every one there.
"""

import json
import os
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

from searchapp.access.audit import audit
from searchapp.content.sources import Sources
from searchapp.indexing.teaching import train_from_folders
from searchapp.progress import Progress
from searchapp.resources import bundled
from searchapp.settings import FILE_NAME
from searchapp.storage.backup import write_backup
from searchapp.storage.curation import Action, Curation
from searchapp.tagging.vocabularies.trees import Branch, save_tree
from tests.access.office import Office

STORED = Path(__file__).with_name("stored")
PLACE = "/srv/examples"
"""Where the documents seem to have been. As long as the temporary folder's name, so bytes can be swapped in place."""
FILES = {
    "Works/pumps.txt": "Pumps\n\nThe pump station in Halifax has a pressure valve. Crews oil the pump station weekly.",
    "Works/valves.txt": "Valves\n\nA pressure valve protects the pump station. Crews test each pressure valve in May.",
    "Works/leaks.txt": "Leaks\n\nCrews repaired a leak beside the pump station, and replaced a pressure valve.",
    "Money/budget.txt": "Budget\n\nThe capital budget pays every invoice. The council approved the capital budget.",
    "Money/invoices.txt": "Invoices\n\nAn invoice is paid from the capital budget within thirty days.",
    "Money/salaries.txt": "Salaries\n\nEach salary is paid monthly, and never from the capital budget.",
}
RECORDS = [{"id": "t1", "text": "A hydrant leaks."}, {"id": "t2", "text": "A hydrant is stolen.", "readers": ["ana"]}]


def fill(office):
    """The documents, and who may read them."""
    readers = f'"{office.root}" = ["*"]\n"{office.drive}/Money/salaries.txt" = ["group:payroll"]\n'
    (office.data / FILE_NAME).write_text(f"workers = 1\n[readers]\n{readers}")
    office.write(FILES)
    (office.root / "tickets.jsonl").write_text("".join(json.dumps(record) + "\n" for record in RECORDS))
    Sources(office.settings).add([office.drive, office.root / "tickets.jsonl"])


def _work_in(office):
    fill(office)
    save_tree(office.settings, "Equipment", [Branch("Fittings", children=[Branch("hydrant")])])
    office.reindex(until=None)
    train_from_folders(office.settings, office.drive, 1, Progress())
    Curation(office.settings).add(Action.RENAME, "term:pump-station", "pumping works", "ana")
    Curation(office.settings).add(Action.PIN, "help", "t1", "ana")
    office.add_account("ana", "admin", groups=("payroll",))
    office.add_account("eve")
    audit(office.settings, "ana", "command line", "users add", {"name": "eve"})
    (office.data / "token.txt").write_text(office.token("eve")["Authorization"])


def main():
    with tempfile.TemporaryDirectory(prefix="", dir="/tmp") as root:
        assert len(root) == len(PLACE) and os.path.realpath(root) == root
        _work_in(office := Office(Path(root)))
        for file in filter(Path.is_file, office.data.rglob("*")):
            file.write_bytes(file.read_bytes().replace(root.encode(), PLACE.encode()))
        kept = write_backup(office.settings, Path(root, "kept.zip"), Progress(), with_index=True)
        with ZipFile(kept) as archive:
            for name in archive.namelist():
                for trace in root, bundled("taxonomies").parent, sys.prefix, f"{Path.home()}/":
                    assert str(trace).encode() not in archive.read(name), f"{name} holds {trace}"
        target = STORED / f"searchapp-{version('searchapp')}.zip"
        target.write_bytes(kept.read_bytes())
    print(f"{target}: {target.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
