"""What differs between the sources and the catalogue."""

import datetime
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from os.path import basename
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from searchapp.access.mounts import mount_points
from searchapp.access.permissions import Permissions
from searchapp.content.sources import Source
from searchapp.content.walk import Stamp, Walk
from searchapp.indexing.prepare import Location
from searchapp.indexing.reading import file_digest
from searchapp.progress import Progress
from searchapp.records import Problem, Reason
from searchapp.settings import Settings
from searchapp.storage.catalogue import Catalogue
from searchapp.storage.documents import shown_path

_LATEST_TIME = 2**37  # files do carry times that no calendar holds


class KnownFile(NamedTuple):
    path: bytes
    id: str
    stamp: str
    place: str
    digest: str


class FoundFile(NamedTuple):
    path: bytes
    source: Source
    stamp: str
    place: str

    @property
    def location(self) -> Location:
        below = shown_path(self.path[len(os.fsencode(self.source.path.rstrip("/"))) :])
        modified = None if self.source.records else modified_on(self.stamp)
        return Location(self.path, self.source.name + below, self.source.records, modified)


@dataclass
class Changes:
    changed: dict[bytes, FoundFile] = field(default_factory=dict)
    """New files too."""
    vanished: set[bytes] = field(default_factory=set)
    out_of_sight: dict[bytes, tuple[OSError | None, list[bytes]]] = field(default_factory=dict)
    """By folder that is missing, empty or cannot be listed: the error, and the indexed files under it."""
    skipped: dict[bytes, Problem] = field(default_factory=dict)
    mounts: set[bytes] = field(default_factory=set)
    """What is mounted inside the sources now."""

    def problems(self) -> Iterator[tuple[bytes, Problem]]:
        for folder, (error, kept) in self.out_of_sight.items():
            cause = error.strerror if error else "It is empty, as after a failed mount"
            remedy = "Mount it or let the indexing account in"
            if kept:
                remedy = f"Its {len(kept):,} files stay indexed. {remedy}, or run: searchapp reindex --confirm-removal"
            yield folder, Problem(Reason.INACCESSIBLE, f"{cause}. {remedy}")


def modified_on(stamp: str) -> datetime.date:
    return datetime.date.fromtimestamp(min(max(Stamp.parse(stamp).modified / 1e9, 0), _LATEST_TIME))


def known_file(catalogue: Catalogue, path: bytes) -> KnownFile | None:
    row = catalogue.sql.execute("SELECT * FROM files WHERE path = ?", (path,)).fetchone()
    return KnownFile._make(row) if row else None


def find_changes(
    catalogue: Catalogue, sources: list[Source], permissions: Permissions, settings: Settings, progress: Progress
) -> Changes:
    unseen = dict(catalogue.sql.execute("SELECT path, stamp || place FROM files"))
    changes, seen = Changes(), set[bytes]()
    blind: dict[bytes, OSError | None] = {}
    # Where sources overlap, a record source comes first, and then the outermost.
    for source in sorted(sources, key=lambda source: (not source.records, source.path)):
        walk, is_empty = Walk(source, settings), True
        for folder, stamps in walk.folders():
            rule = xxh3_64_hexdigest(permissions.of_folder(folder).encode())
            place = f"/{source.name}/{source.records:d}/{rule}"
            for path in stamps.keys() - seen:
                if unseen.pop(path, None) != stamps[path] + place:
                    changes.changed[path] = FoundFile(path, source, stamps[path], place)
            seen.update(stamps)
            is_empty &= not stamps
            progress.report("Looking for files", len(seen), None)
        blind |= ({os.fsencode(source.path): None} if is_empty else {}) | walk.unlisted
        changes.skipped |= walk.skipped
    progress.report("Looking for files", len(seen), len(seen))

    roots = tuple(os.fsencode(source.path.rstrip("/") + "/") for source in sources)
    remembered = set(map(os.fsencode, catalogue.state("mounts", [])))
    changes.mounts = {mount for mount in mount_points() if mount.startswith(roots)}
    for mount in sorted(remembered):
        if mount.startswith(roots) and not any(path.startswith(mount + b"/") for path in seen):
            blind.setdefault(mount, None)
    changes.vanished = set(unseen)
    for folder, error in blind.items():
        kept = [path for path in changes.vanished if path == folder or path.startswith(folder + b"/")]
        changes.vanished.difference_update(kept)
        if error or kept:
            changes.out_of_sight[folder] = error, kept
    return changes


class Moves:
    """Tells which vanished file a new one used to be."""

    def __init__(self, catalogue: Catalogue, vanished: set[bytes]) -> None:
        self._catalogue = catalogue
        self._left = {path: known for path in sorted(vanished) if (known := known_file(catalogue, path))}
        self._by_inode = {Stamp.parse(known.stamp).inode: known for known in self._left.values()}
        self._by_id = {known.id: known for known in self._left.values() if known.id}
        self._by_digest: dict[str, list[KnownFile]] = {}
        for known in self._left.values():
            self._by_digest.setdefault(known.digest, []).append(known)

    def by_id(self, file_id: str) -> KnownFile | None:
        """For a move that another build has seen already."""
        known = self._by_id.get(file_id)
        return self._left.pop(known.path, None) if known else None

    def by_inode(self, found: FoundFile) -> KnownFile | None:
        """Inodes get reused, so the name, or the size and time, must agree too."""
        stamp = Stamp.parse(found.stamp)
        known = self._by_inode.get(stamp.inode)
        if known and (Stamp.parse(known.stamp)[:2] == stamp[:2] or basename(known.path) == basename(found.path)):
            return self._left.pop(known.path, None)
        return None

    def of_unread(self, found: FoundFile) -> KnownFile | None:
        if not self._left or known_file(self._catalogue, found.path):
            return None
        try:
            return self.by_inode(found) or self.by_digest(file_digest(found.path))
        except OSError:
            return None

    def by_digest(self, digest: str) -> KnownFile | None:
        """For a move between drives."""
        alike = self._by_digest.get(digest, [])
        while alike:
            if known := self._left.pop(alike.pop(0).path, None):
                return known
        return None
