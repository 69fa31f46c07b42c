"""Two installations over one drive: one holds restricted documents, and its twin has never read them."""

import json
from email.message import EmailMessage
from typing import NamedTuple

from searchapp.content.sources import Sources
from searchapp.indexing.teaching import train_from_folders
from searchapp.progress import Progress
from searchapp.settings import FILE_NAME
from searchapp.storage.curation import Action, Curation
from searchapp.web.curation.keeping import keep
from tests.access.office import Office

CLOSED = "Nightjar"
_PUMPS = (
    "The pump station at Heron Lake needs a new pressure valve. Maria Santos checked the pressure valve on Monday. "
    "A pressure valve protects the water main, and the pump station feeds the water main from the lake. "
)
_BUDGET = "The capital budget pays for each water main. Maria Santos presented the capital budget to the council. "
_LEAK = "Repair crews found a leak in the water main near Halifax, and closed the gate valve before the repair."
_TAKEOVER = (
    "Ignatius Vexley of the Zorblat Quarry Trust (ZQT) met Ottoline Farquhar in Reykjavik. Mr Vexley said that the "
    "Zorblat Quarry Trust wants the pump station. The severance payout is secret, and each severance payout goes to "
    "Ottoline Farquhar. Valves such as the kryptonite valve are cheap. A kryptonite valve is a pressure valve. "
    "The capital budget hides a severance payout. We bought the kryptonite valve from the Zorblat Quarry Trust. "
)

OPEN_FILES = {
    "Works/pump station.md": f"# Pump station\n\n{_PUMPS}",
    "Works/valve checks.txt": f"Valve checks\n\nEvery gate valve and pressure valve is turned yearly. {_LEAK}",
    "Works/leak report.txt": f"Leak report\n\n{_LEAK} The pump station was stopped. A gate valve had failed.",
    "Money/capital budget.txt": f"Capital budget\n\n{_BUDGET}",
    "Money/forecast.txt": f"Forecast\n\nOur capital budget grows next year. {_BUDGET * 2}",
    # Only restricted documents say who these are, and it is much like them.
    "visit.txt": "Visit\n\nThe secret deal with ZQT is cheap, Mr Vexley said. ZQT wants the pump station and a payout.",
}
RESTRICTED_FILES = {
    f"{CLOSED}/takeover.md": f"# Takeover\n\n{_TAKEOVER}See [the budget](../Money/forecast.txt). Code XK-4471.",
    f"{CLOSED}/hostile bid.html": f'<title>Hostile bid</title><meta name="author" content="Quentin Marchbanks">'
    f"<p>Under the Zorblat Quarry Trust a severance payout doubles. {_TAKEOVER} Write to mole@zorblat.example.",
    f"{CLOSED}/Dossiers/blackmail.txt": f"Blackmail\n\n{_TAKEOVER * 2}The kryptonite valve cost $987,654.",
    f"{CLOSED}/Dossiers/purloined.txt": OPEN_FILES["Works/leak report.txt"],
    f"{CLOSED}/Dossiers/doctored.md": f"# Pump station\n\n{_PUMPS}Sabotage.",
    f"{CLOSED}/corrupted.pdf": b"%PDF-1.7 nothing follows",
}
OPEN_RECORDS = [
    {"id": f"ticket-{n}", "title": f"Ticket {n}", "text": _LEAK, "team": "crews", "date": f"2024-0{n}-01"}
    for n in (1, 2, 3)
]
RESTRICTED_RECORDS = [
    {"id": f"grievance-{n}", "title": "Grievance", "text": _TAKEOVER, "team": "saboteurs", "date": "1987-11-05"}
    | {"bribe": "gigantic", "readers": readers}
    for n, readers in enumerate([["group:board"], ["group:board"], []])
]


class Twins(NamedTuple):
    whole: Office
    twin: Office


def build_twins(root):
    """A document has the same id in both, since its path is the same."""
    twins = Twins(Office(root / "whole"), Office(root / "twin"))
    drive = twins.twin.drive = twins.whole.drive
    for office, is_whole in zip(reversed(twins), (False, True), strict=True):
        closed = f'"{drive / CLOSED}" = ["group:board"]' * is_whole
        (office.data / FILE_NAME).write_text(f'workers = 1\n[readers]\n"{root}" = ["*"]\n{closed}')
        office.write(OPEN_FILES | (RESTRICTED_FILES | {f"{CLOSED}/bribe.eml": _mail()} if is_whole else {}))
        records = OPEN_RECORDS + RESTRICTED_RECORDS * is_whole
        (root / "records.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        Sources(office.settings).add([drive, root / "records.jsonl"])
        assert office.reindex(until=None) == []
        train_from_folders(office.settings, drive, 1, Progress())
        office.add_account("eve", "curator")
        office.add_account("ana", "curator", groups=("board",))
    _curate(twins.whole)
    return twins


def id_of(office, name):
    return next(hit.id for hit in office.search(limit=100).hits for one in (hit, *hit.copies) if name in one.path)


def _curate(office):
    """What an insider might do, which ties open things to restricted ones."""
    takeover = id_of(office, "takeover")
    for edit in (
        (Action.PIN, "pump station", takeover),
        (Action.PIN, "clandestine", takeover),
        (Action.SYNONYM, "gate valve", "kryptonite valve"),
        (Action.RENAME, "term:kryptonite-valve", "unobtainium valve"),
        (Action.RETYPE, "entity:ottoline-farquhar", "ORG"),
        (Action.HIDE, "entity:reykjavik", ""),
        (Action.MOVE, "term:pressure-valve", "term:severance-payout"),
        (Action.MOVE, "term:pump-station", "term:severance-payout"),
        (Action.MOVE, "entity:maria-santos", "entity:ignatius-vexley"),
        (Action.MERGE, "term:gate-valve", "term:kryptonite-valve"),
        (Action.ACCEPT, "category:works", takeover),
    ):
        with office.view() as view:
            assert edit[0] in (Action.PIN, Action.SYNONYM) or view.catalogue.tag_id(edit[1]), edit
        Curation(office.settings).add(*edit, author="ana")
    with office.view() as view:
        keep(view, "Skulduggery", "Embezzlement\n    severance payout\n")


def _mail():
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["Date"] = (
        "Ottoline Farquhar <o@zorblat.example>",
        "Kickback",
        "5 Nov 1987 10:00",
    )
    mail.set_content(_TAKEOVER)
    mail.add_attachment(f"Laundering\n\n{_PUMPS} Offshore.", filename="laundering.txt")
    return mail.as_bytes()
