"""Webhooks in the store. Names ignore case."""

from __future__ import annotations

import hmac
import re
import uuid
from collections.abc import Sequence
from typing import Any, NamedTuple

from runtime.access.hashing import digest, new_secret
from runtime.assets.store import check_name
from runtime.database import Database
from runtime.errors import NotFound, Refused
from runtime.keys import KeyRing
from runtime.model import Runbook
from runtime.runbooks import hold
from runtime.workers import check_worker_name

DEFAULT_DAYS, MAX_DAYS = 365, 3_650
_TOKEN = re.compile(r"([0-9a-f]{32})\.[\w-]+", re.ASCII)


class Webhook(NamedTuple):
    id: str
    name: str
    runbook_id: str
    worker: str
    """The only one that may run its jobs, if any."""
    enabled: bool
    created_at: float
    expires_at: float
    called_at: float | None
    runbook_name: str
    has_expired: bool

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> Webhook:
        found = cls._make(row)
        return found._replace(enabled=bool(found.enabled), has_expired=bool(found.has_expired))

    @property
    def state(self) -> str:
        return "Expired" if self.has_expired else "Enabled" if self.enabled else "Disabled"


class Webhooks:
    def __init__(self, database: Database, keys: KeyRing) -> None:
        self._database = database
        self._keys = keys

    def all(self) -> list[Webhook]:
        return list(map(Webhook.from_row, self._database.rows("list_webhooks")))

    def find(self, name: str) -> Webhook:
        if not (rows := self._database.rows("find_webhook", folded_name=name.lower()) if name.isprintable() else []):
            raise NotFound(f"There is no webhook named '{name}'. 'sma webhook list' shows them.")
        return Webhook.from_row(rows[0])

    def add(self, name: str, runbook: Runbook, parameters: bytes, days: int = DEFAULT_DAYS, worker: str = "") -> str:
        """Returns the token, which is not stored. `runtime.webhooks.calling` checks and encodes the parameters."""
        check_name(name, "A webhook's name")
        if worker:
            check_worker_name(worker)
        id = uuid.uuid4().hex
        token = new_secret(f"{id}.")
        row = {"id": id, "name": name, "folded_name": name.lower(), "runbook_id": runbook.id, "worker": worker}
        with self._database:
            hold(self._database, runbook)
            secrets = {"digest": digest(token), "sealed_parameters": self._keys.seal(parameters, f"webhook {id}")}
            self._database.exclude("webhooks")
            if self._database.rows("find_webhook", folded_name=name.lower()):
                raise Refused(f"There is already a webhook named '{name}'.")
            self._database.write("add_webhook", row | secrets | {"seconds": _seconds(days)})
        return token

    def enable(self, name: str, enabled: bool) -> None:
        self._change("enable_webhook", name, enabled=enabled)

    def extend(self, name: str, days: int) -> None:
        """Have it expire so many days from now."""
        self._change("extend_webhook", name, seconds=_seconds(days))

    def remove(self, name: str) -> None:
        self._change("delete_webhook", name)

    def open(self, token: str) -> tuple[Webhook, bytes]:
        """The webhook that may be called with this token now, and its parameters."""
        wrong = Refused("The webhook's token is wrong.")
        if not (parts := _TOKEN.fullmatch(token)):
            raise wrong
        if not (rows := self._database.rows("open_webhook", id=parts[1])):
            raise NotFound("The webhook, or its runbook, has been removed.")
        *fields, expected, sealed = rows[0]
        if not hmac.compare_digest(digest(token), expected):
            raise wrong
        webhook = Webhook.from_row(fields)
        if webhook.state != "Enabled":
            raise Refused(f"The webhook {'has expired' if webhook.has_expired else 'is disabled'}.")
        return webhook, self._keys.open(sealed, f"webhook {webhook.id}", f"The webhook '{webhook.name}'")

    def _change(self, statement: str, name: str, **values: Any) -> None:
        with self._database:
            self._database.write(statement, {"id": self.find(name).id, **values})


def _seconds(days: int) -> int:
    if not 1 <= days <= MAX_DAYS:
        raise Refused(f"A webhook lasts 1 to {MAX_DAYS:,} days, not {days:,}.")
    return days * 86_400
