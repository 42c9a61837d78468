"""Who asked for which change, and how they were answered. It holds no request's body."""

from __future__ import annotations

from typing import NamedTuple

from runtime.database import Database

KEPT_DAYS = 400
_LONGEST_TEXT = 1_000


class AuditEntry(NamedTuple):
    number: int
    time: float
    actor: str
    address: str
    """Empty for the command line."""
    action: str
    target: str
    status: int | None
    """HTTP's. None while the request runs, or if the server died first."""


class Audit:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, actor: str, address: str, action: str, target: str = "", status: int | None = None) -> int:
        """Returns the entry's number, for `conclude`."""
        texts = {"actor": actor, "address": address, "action": action, "target": target}
        with self._database:
            self._database.write("purge_audit", {"seconds": KEPT_DAYS * 86_400})
            fields = {name: _storable(text) for name, text in texts.items()}
            return int(self._database.rows("add_audit_entry", **fields, status=status)[0][0])

    def conclude(self, number: int, target: str, status: int) -> None:
        with self._database:
            fields = {"entry": number, "target": _storable(target), "status": status}
            self._database.write("conclude_audit_entry", fields)

    def newest_first(self, count: int = 100, before: int | None = None) -> list[AuditEntry]:
        """`before` is the number of the last entry on the page before."""
        rows = self._database.rows("list_audit", count=count, before=before or 2**62)
        return [AuditEntry(*row) for row in rows]


def _storable(text: str) -> str:
    return "".join(each if each.isprintable() else "\ufffd" for each in text[:_LONGEST_TEXT])
