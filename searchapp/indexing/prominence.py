"""How likely a file is to be the main page on its subject: from -1 for a stub, through 0, towards 1."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from urllib.parse import unquote

import orjson

from searchapp.indexing.run import Run
from searchapp.storage.documents import REDIRECT, RETIRED, Stage

_HALF_WAY_LINKS = 5
_LINKS_OF_AN_INDEX = 5  # what being a folder's front page is worth
_OPENING = 300
_PAGE_EXTENSION = re.compile(r"\.(md|markdown|mdx|rst|html?|xhtml|aspx?|php|txt)$")
_FRONT_PAGE = re.compile(r"/(_?index|readme|home|default|overview)$")
_ADDRESS = re.compile(r"(?P<site>[a-z][a-z+.-]*:(?://[^/]*)?|//[^/]*)?(?P<path>[^?#]*)")

_GONE = "retired|deprecated|obsolete|superseded|archived|withdrawn|rescinded|outdated|périmée?|obsolète|veraltet"
_MARKED_GONE = re.compile(rf"(?i)^\W*({_GONE})\s*($|[:!.\])]|[-–—]\s)|([(\[]|\s[-–—]\s)({_GONE})[)\]]?$")
_SAYS_GONE = re.compile(
    rf"""(?ix) (?:^|[.:!\n]) \W* th(is|ese)\ (\w+\ )?
    (page|document|doc|article|content|policy|procedure|guide|guidance|handbook|manual|form|file|version)s?
    \ (is|are|was|were|has|have)\ (been\ |now\ )*
    ({_GONE} | moved | replaced | out\ of\ date | no\ longer\ (maintained|current|valid|used|updated|in\ \w+))\b
    | \bcette\ page\ (a\ été|est)\ (déplacée|archivée|retirée|obsolète)
    | \bdiese\ seite\ (ist|wurde)\ (veraltet|umgezogen|verschoben|archiviert)
    """
)


def update_prominence(run: Run) -> None:
    """Links are counted afresh over all files, since a new file may be what an old link meant."""
    files = run.catalogue.sql.execute("SELECT number, trail, prominence FROM documents WHERE NOT record").fetchall()
    if not files:
        return
    site = _Site((number, trail) for number, trail, _ in files)
    stubs = {number: RETIRED for number, _, prominence in files if prominence == RETIRED}
    changed = set(run.catalogue.column("SELECT number FROM pending WHERE stage = ?", Stage.TAGS))
    inbound = Counter(dict.fromkeys(site.front_pages, _LINKS_OF_AN_INDEX))
    for number, trail, _ in files:
        details = run.catalogue.value("SELECT details FROM contents WHERE number = ?", number)
        *_, links, fields, _ = orjson.loads(details)
        inbound.update({site.target(trail, link) for link in links} - {None, number})  # type: ignore[arg-type]
        if number in changed:
            stubs.pop(number, None)
            if _says_retired(run, number):
                stubs[number] = RETIRED
        if "redirect" in fields or any(map(_MARKED_GONE.search, fields.get("status", ()))):
            stubs.setdefault(number, REDIRECT)

    now = {number: stubs.get(number, inbound[number] / (inbound[number] + _HALF_WAY_LINKS)) for number, _, _ in files}
    moved = [(now[number], number) for number, _, before in files if now[number] != before]
    run.writer.sql.executemany("UPDATE documents SET prominence = ? WHERE number = ?", moved)


def _says_retired(run: Run, number: int) -> bool:
    query = "SELECT title, substr(text, 1, ?) FROM documents JOIN contents USING (number) WHERE number = ?"
    title, opening = run.catalogue.sql.execute(query, (_OPENING, number)).fetchone()
    return bool(_MARKED_GONE.search(title) or _MARKED_GONE.match(opening) or _SAYS_GONE.search(opening))


class _Site:
    """Finds the file that a link means. Where the site's root is, nobody says, so the end of a path is enough."""

    def __init__(self, files: Iterable[tuple[int, str]]) -> None:
        self._by_address: dict[str, int] = {}
        self._by_name: dict[str, list[str]] = {}
        self._endings: dict[str, dict[str, int | None]] = {}
        folders, named_front = set(), set()
        for number, trail in sorted(files, key=lambda file: file[1]):
            address = _address(trail)
            self._by_address[address] = number
            self._by_name.setdefault(posixpath.basename(address), []).append(address)
            folders.add(posixpath.dirname(address))
            if _FRONT_PAGE.search(_PAGE_EXTENSION.sub("", trail.lower())):
                named_front.add(number)
        # `slack.md` beside the folder `slack` is its front page too.
        self.front_pages = named_front | {self._by_address[one] for one in folders if one in self._by_address}

    def target(self, trail: str, link: str) -> int | None:
        parts = _ADDRESS.match(link.replace("\\", "/").lower())
        if not parts or not (path := unquote(parts["path"])):
            return None
        if not parts["site"] and not path.startswith("/"):
            beside = _address(posixpath.join(posixpath.dirname(trail), path))
            if beside in self._by_address:
                return self._by_address[beside]
        ending = _address("/" + path).lstrip("/")
        # Any site has an /about.
        return None if parts["site"] and "/" not in ending else self._ending_in(ending)

    def _ending_in(self, ending: str) -> int | None:
        """None too where several files do."""
        if (name := posixpath.basename(ending)) not in self._by_name:
            return None
        if name not in self._endings:
            known = self._endings[name] = {}
            for address in self._by_name[name]:
                steps = address.split("/")
                for tail in ("/".join(steps[start:]) for start in range(len(steps))):
                    known[tail] = None if tail in known else self._by_address[address]
        return self._endings[name].get(ending)


def _address(path: str) -> str:
    return _FRONT_PAGE.sub("", _PAGE_EXTENSION.sub("", posixpath.normpath(path.lower())))
