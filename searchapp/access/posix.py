"""From a file's owner, group, mode and access control list to a gate."""

import errno
import os
import struct
from functools import lru_cache

from searchapp.access.gates import ModeGate, UnknownGate

READ, ENTER = 4, 1
_NAMED_USER, _OWN_GROUP, _NAMED_GROUP = 0x02, 0x04, 0x08
_WRITABLE_BY_OTHERS = 0o002


def gate_of(path: bytes, status: os.stat_result, right: int) -> ModeGate | UnknownGate | None:
    """None where everyone has the right."""
    # Told to ignore the system's ACLs, Samba keeps the real ones to itself and leaves the mode wide open.
    if status.st_mode & _WRITABLE_BY_OTHERS and _attribute(path, "security.NTACL"):
        return UnknownGate("Samba keeps the real permissions")
    return _gate(status.st_uid, status.st_gid, status.st_mode, _attribute(path, "system.posix_acl_access"), right)


def _attribute(path: bytes, name: str) -> bytes:
    try:
        return os.getxattr(path, name, follow_symlinks=False)
    except OSError as error:
        if error.errno in (errno.ENODATA, errno.ENOTSUP):
            return b""
        raise


@lru_cache(2**14)
def _gate(owner: int, group: int, mode: int, acl: bytes, right: int) -> ModeGate | None:
    mask, others = mode >> 3 & 7, bool(mode & right)
    users, groups = {}, [(group, mask)]
    if acl and mask:  # the kernel ignores an ACL whose mask is empty
        entries = list(struct.iter_unpack("<HHI", acl[4:]))
        users = {uid: rights & mask for kind, rights, uid in entries if kind == _NAMED_USER}
        groups = [
            (group if kind == _OWN_GROUP else gid, rights & mask)
            for kind, rights, gid in entries
            if kind in (_OWN_GROUP, _NAMED_GROUP)
        ]
    users[owner] = mode >> 6
    uids = frozenset(uid for uid, rights in users.items() if rights & right)
    gids = frozenset(gid for gid, rights in groups if rights & right)
    # Entries that decide nothing are dropped, so that more files share a rule.
    barred_uids = frozenset(users) - uids if others or gids else frozenset()
    barred_gids = frozenset(gid for gid, _ in groups) - gids if others else frozenset()
    if others and not barred_uids and not barred_gids:
        return None
    return ModeGate(uids, barred_uids, gids, barred_gids, others)
