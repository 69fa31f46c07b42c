"""Who changed what, and when."""

import logging
import os
from collections.abc import Mapping

from searchapp.access.system import user_name
from searchapp.settings import Settings
from searchapp.storage.journal import Journal

_SECRET = ("password", "token", "secret")
_MOST_DETAILS = 20
_LONGEST_VALUE = 300

_log = logging.getLogger("searchapp.audit")


def audit_log(settings: Settings) -> Journal:
    return Journal(settings.data, "audit")


def audit(settings: Settings, who: str, origin: str, action: str, details: Mapping[str, object]) -> None:
    """Details whose name suggests a secret are left out."""
    plain = [(name, value) for name, value in details.items() if not any(word in name.lower() for word in _SECRET)]
    kept = {_short(name): _short(value) for name, value in plain[:_MOST_DETAILS] if value not in (None, "")}
    entry = {"who": _short(who), "origin": origin, "action": _short(action), "details": kept}
    audit_log(settings).add(**entry)
    _log.info("audit", extra={"fields": entry})


def audit_command(settings: Settings, command: str, **details: object) -> None:
    audit(settings, os.environ.get("SUDO_USER") or user_name(os.getuid()), "command line", command, details)


def _short(value: object) -> str:
    return str(value)[:_LONGEST_VALUE].encode(errors="replace").decode()
