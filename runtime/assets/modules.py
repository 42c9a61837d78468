"""Module assets. An archive is stored by its digest and in parts, so that no call moves much data.

A job is pinned to the archives that it first saw, and they are kept until it ends.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from runtime.assets.connections import ConnectionTypes
from runtime.assets.model import Activity, Field, Module
from runtime.assets.store import Assets
from runtime.errors import Refused, Unreadable
from runtime.fencing import check_actor
from runtime.model import Actor

PART_BYTES = 1 << 20
_SPARED_SECONDS = 3600
"""How long parts that nothing refers to are kept: their import may be under way."""


class Package(NamedTuple):
    """What an archive was found to hold."""

    name: str
    description: str
    module_version: str
    digest: str
    size: int
    activities: tuple[Activity, ...]
    connection_type: tuple[str, tuple[Field, ...]] | None


class Archive(NamedTuple):
    name: str
    """The module's."""
    digest: str
    size: int

    @property
    def places(self) -> range:
        return range(-(-self.size // PART_BYTES))


class Modules(Assets[Module]):
    """`runtime.assets.importing.import_module` is the way to add one."""

    kind, noun, remedy = "module", "module asset", "Import-SmaModule adds one."

    def add_part(self, digest: str, place: int, data: bytes, actor: Actor) -> None:
        with self._changing("", actor):
            self._database.write("add_module_part", {"digest": digest, "place": place, "data": data})

    def part(self, archive: Archive, place: int) -> bytes:
        rows = self._database.rows("get_module_part", digest=archive.digest, place=place)
        if not rows:
            raise Unreadable(f"The archive of the module '{archive.name}' is not in the database. Import it again.")
        return bytes(rows[0][0])

    def set(self, package: Package, actor: Actor) -> Module:
        """Make the archive, whose parts are stored, the module's present version."""
        name, description, module_version, digest, size, activities, connection_type = package
        with self._database:
            self._database.exclude(self._activity(name))
            if connection_type:
                ConnectionTypes(self._database, self._keys).set(*connection_type, actor)
            check_actor(self._database, actor)
            if self._database.rows("count_module_parts", digest=digest)[0][0] != len(
                Archive(name, digest, size).places
            ):
                raise Refused(f"Only a part of the module '{name}' has been stored. Import it again.")
            old = self.get(name)
            if old and old.digest == digest:
                return old
            facts = {"module_version": module_version, "digest": digest, "size": size, "activities": activities}
            module = self._save(old, name, description, None, version=old.version + 1 if old else 1, **facts)
            self._purge()
            return module

    def remove(self, name: str, actor: Actor) -> None:
        with self._database:
            super().remove(name, actor)
            self._purge()

    def digests(self) -> list[str]:
        """Of all the archives that are stored."""
        return [digest for (digest,) in self._database.rows("list_module_digests")]

    def pinned(self, job: int) -> list[Archive]:
        return [Archive(*row) for row in self._database.rows("list_job_modules", job=job)]

    def pin(self, actor: Actor) -> list[Archive]:
        """The modules that this actor is to use. A job keeps those that it has, and gains any that are new."""
        held = {each.name.lower(): each for each in self.pinned(actor.token[0])} if actor.token else {}
        present = [Archive(*row) for row in self._database.rows("list_module_archives")]
        if actor.token is None:
            return present
        if all(each.name.lower() in held for each in present):
            return list(held.values())
        with self._changing("", actor):
            self._database.write("pin_modules", {"job": actor.token[0]})
            return self.pinned(actor.token[0])

    def _purge(self) -> None:
        self._database.write("delete_unused_module_parts", {"seconds": _SPARED_SECONDS})

    def _activity(self, name: str) -> str:
        return "modules"  # So that nothing is pinned while it is purged.

    def _record(self, row: Sequence[Any]) -> Module:
        activities = tuple(Activity(*each) for each in json.loads(row[Module._fields.index("activities")]))
        return Module(*row)._replace(activities=activities)
