"""Changing the installation's key, while jobs run.

A key reaches the file before the database names it as current, and leaves the file only when nothing is under it.
Values are rewritten in small transactions. So at any moment of interruption, everything can be read.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from runtime.database import Database
from runtime.errors import NotFound, Refused, StoreError, Unreadable
from runtime.files import create_private_file, make_private_folder, private_draft
from runtime.installation import Installation
from runtime.keys import ACTIVITY, as_lines, id_of, new_key, read_keys
from runtime.sealed import SEALED, Sealed


class Key(NamedTuple):
    id: str
    state: str
    """Current, New, Old or Missing."""
    uses: Counter[str]
    """How many of each kind of thing it seals."""


class Rotated(NamedTuple):
    key_id: str
    is_new: bool
    """Otherwise an interrupted rotation was finished."""
    resealed: int
    left: list[str]
    """Why each value that stays under another key could not be read."""


def count_uses(database: Database) -> dict[bytes, Counter[str]]:
    uses: dict[bytes, Counter[str]] = {}
    with database.snapshot():
        for sealed in SEALED:
            for key_id, count in database.rows(f"count_sealed {sealed.table}"):
                if isinstance(key_id, bytes):
                    uses.setdefault(key_id, Counter())[sealed.noun] = count
    return uses


def describe_uses(uses: Counter[str]) -> str:
    return ", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in uses.items()) or "nothing"


class Rotation:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._database = installation.database
        self._ring = installation.keys

    def all(self) -> list[Key]:
        """Those in this machine's file, and those that it lacks but the database needs."""
        held, uses, current = self._held(), count_uses(self._database), self._ring.current_id()
        states = dict.fromkeys(held, "Old")
        if current is None and held:  # It becomes so on first use.
            current = next(iter(held))
        elif waiting := self._waiting():
            states[waiting] = "New"
        states |= {current: "Current"} if current else {}
        states |= {key_id: "Missing" for key_id in (*states, *uses) if key_id not in held}
        return [Key(key_id.hex(), state, uses.get(key_id, Counter())) for key_id, state in states.items()]

    def add(self) -> str:
        """Put a new key in the file, unless one is waiting there. It encrypts nothing before `rotate`."""
        self._ring.require()
        with self._changing():
            return (self._waiting() or self._add()).hex()

    def rotate(self) -> Rotated:
        """Make the waiting key, or else a new one, current, and bring every value under it."""
        key_id, _ = self._ring.require()
        if not self._waiting() and (finished := self._reseal(key_id, is_new=False)).resealed:
            return finished
        with self._changing():
            if not self._waiting() and self._installation.settings.postgresql_url:
                raise Refused(
                    "Other machines may use this database, and each needs the new key first. Run 'sma key add', "
                    f"copy {self._ring.path} to them, and rotate again."
                )
            key_id = self._waiting() or self._add()
            lacking = sorted(name for name, held in self._other_workers() if key_id.hex() not in held)
            if lacking:
                raise Refused(
                    f"The new key, {key_id.hex()}, has not reached these workers: {', '.join(lacking)}. Copy "
                    f"{self._ring.path} to them, give them a few seconds to notice, and rotate again."
                )
            self._adopt(key_id)
        return self._reseal(key_id, is_new=True)

    def retire(self, key_id: str) -> Path:
        """Move a key that nothing is under to a file of its own, since older backups need it. Returns that file."""
        with self._changing():
            key = next((key for key in self.all() if key.id == key_id.lower() and key.state != "Missing"), None)
            if key is None:
                raise NotFound(f"There is no key '{key_id}' in {self._ring.path}. 'sma key list' shows the ids.")
            if key.state == "Current" or key.uses:
                why = "is the current one" if key.state == "Current" else f"still encrypts {describe_uses(key.uses)}"
                raise Refused(f"The key {key.id} {why}. Run 'sma key rotate' first.")
            held, kept = self._held(), self._ring.path.with_name(f"retired-key-{key.id}")
            create_private_file(kept, as_lines([held.pop(bytes.fromhex(key.id))]))
            self._write(list(held.values()))
        return kept

    def reset(self) -> str:
        """Go on with a new key, where the current one is lost. What is under that one stays, in case it turns up."""
        with self._changing():
            known, current = self._ring.known(), self._ring.current_id()
            needed = {current} if current else known.keys()
            if not needed or not needed.isdisjoint(self._held()):
                raise Refused("The current key is not lost, so there is nothing to reset. 'sma key rotate' changes it.")
            for name, held in self._other_workers():
                if not needed.isdisjoint(map(bytes.fromhex, held)):
                    raise Refused(f"The key is not lost: the worker {name} has it. Copy the key file from there.")
            self._adopt(key_id := self._add())
        return key_id.hex()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._database:
            self._database.exclude(ACTIVITY)
            yield

    def _held(self) -> dict[bytes, bytes]:
        return {id_of(key): key for key in read_keys(self._ring.path)}

    def _waiting(self) -> bytes | None:
        """The file's first key, if it has never encrypted."""
        first = next(iter(self._held()), None)
        return None if first in self._ring.known() else first

    def _other_workers(self) -> list[tuple[str, list[str]]]:
        """The names and keys of the live workers that have key files of their own."""
        presence = self._installation.presence
        return [
            (name, held.split())
            for owner, name, held in self._database.rows("list_key_holders")
            if not (presence.is_here(owner) or presence.is_dead(owner))
        ]

    def _adopt(self, key_id: bytes) -> None:
        self._database.write("demote_keys", {})
        self._database.write("adopt_key", {"id": key_id.hex()})

    def _add(self) -> bytes:
        key = new_key()
        self._write([key, *self._held().values()])
        return id_of(key)

    def _write(self, keys: Sequence[bytes]) -> None:
        path = self._ring.path.resolve()
        make_private_folder(path.parent)
        try:
            with private_draft(path, replace=True) as draft:
                draft.write_bytes(as_lines(keys))
                if os.name == "posix" and os.geteuid() == 0:  # Or the service's own account would be locked out.
                    owner = (path if path.exists() else path.parent).stat()
                    os.chown(draft, owner.st_uid, owner.st_gid)
        except OSError as error:
            raise StoreError(f"Cannot write the key file {path}: {error.strerror}.") from error

    def _reseal(self, key_id: bytes, *, is_new: bool) -> Rotated:
        count, left = 0, list[str]()
        for sealed in SEALED:
            wanted = {"key_id": key_id, "count": sealed.batch}
            rows = self._database.rows(f"first_stale {sealed.table}", **wanted)
            while rows:
                opened = []
                for place, id, name, old in rows:
                    purpose = f"{sealed.purpose} {id}"
                    try:
                        opened.append((place, old, self._ring.open(old, purpose, f"The {sealed.noun} {name}"), purpose))
                    except Unreadable as error:
                        left.append(str(error))
                count += self._database.insist(self._store, sealed, opened)
                rows = self._database.rows(f"next_stale {sealed.table}", place=rows[-1][0], **wanted)
        return Rotated(key_id.hex(), is_new, count, left)

    def _store(self, sealed: Sealed, opened: Sequence[tuple[object, bytes, bytes, str]]) -> int:
        with self._database:
            changes = [
                {"place": place, "old": old, sealed.column: self._ring.seal(data, purpose)}
                for place, old, data, purpose in opened
            ]
            return sum(self._database.change_each(f"reseal {sealed.table}", changes)) if changes else 0
