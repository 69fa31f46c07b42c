"""What is mounted, and which file systems show their real permissions."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from searchapp.access.gates import UnknownGate

MOUNT_TABLE = Path("/proc/self/mounts")
_TRUTHFUL = {
    *("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "jfs", "gfs2", "ocfs2"),
    *("tmpfs", "ramfs", "rootfs", "overlay", "squashfs", "erofs", "nfs", "ceph", "lustre"),
}


def doubt_about(path: bytes) -> UnknownGate | None:
    """CIFS, NFSv4, FUSE and the like make up their mode bits, or keep ACLs that the bits do not show."""
    mount, kind, options = _mount_of(path)
    is_partial = "nfs4acl" in options or (kind == "nfs" and re.search(r"\b(noacl|vers=4)", options))
    if kind in _TRUTHFUL and not is_partial:
        return None
    return UnknownGate(f"the file system ({kind}) does not show the real permissions", mount)


def mount_points() -> set[bytes]:
    return {mount for mount, _, _ in _mounts()}


def _mount_of(path: bytes) -> tuple[str, str, str]:
    found = b"/", b"unknown", b""
    for mount, kind, options in _mounts():
        # Of two mounts on one folder, the later covers the earlier.
        if len(mount) >= len(found[0]) and os.path.commonpath([mount, path]) == mount:
            found = mount, kind, options
    return found[0].decode(errors="replace"), found[1].decode(), found[2].decode(errors="replace")


def _mounts() -> Iterator[tuple[bytes, bytes, bytes]]:
    for line in MOUNT_TABLE.read_bytes().splitlines() if MOUNT_TABLE.exists() else ():
        _, escaped, kind, options, *_ = line.split(b" ")
        yield re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), escaped), kind, options
