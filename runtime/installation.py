"""One installation: its database, key and caches. Nothing is imported or opened before it is needed."""

from __future__ import annotations

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from interpreter.lazy import lazy
from runtime.errors import StoreError
from runtime.files import make_private_folder
from runtime.settings import Settings

if TYPE_CHECKING:
    from runtime.access.audit import Audit
    from runtime.access.passes import Passes
    from runtime.access.users import Users
    from runtime.assets.certificates import Certificates
    from runtime.assets.connections import Connections, ConnectionTypes
    from runtime.assets.credentials import Credentials
    from runtime.assets.modules import Modules
    from runtime.assets.variables import Variables
    from runtime.configuration import Configuration
    from runtime.database import Database
    from runtime.jobs.presence import Presence
    from runtime.jobs.queue import Queue
    from runtime.jobs.store import Jobs
    from runtime.keys import KeyRing
    from runtime.model import Actor
    from runtime.overview import Overview
    from runtime.runbooks import Runbooks
    from runtime.schedules.store import Schedules
    from runtime.webhooks.store import Webhooks
    from runtime.workers import Workers

ASSETS = ("variables", "credentials", "certificates", "connections", "connection_types", "modules")
STORES = (*ASSETS, "configuration", "jobs", "runbooks", "schedules", "workers")
"""A job's process has no database, and its worker calls these for it. So each of their public methods takes and
returns plain data or an iterator of it, is one transaction at most, is quick, and runs no script."""


class Installation:
    def __init__(self, settings: Settings, patience: float = float("inf")) -> None:
        """`patience` is how many seconds to wait for a database server that has gone away."""
        self.settings = settings
        self._patience = patience
        self._database: Database | None = None
        self._opening = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._database is not None:
            self._database.patience = 0
            if "presence" in vars(self):
                self.jobs.close()
            self._database.close()
            self._database = None
            for name in (*STORES, "keys", "queue", "overview", "users", "passes", "audit", "webhooks"):
                vars(self).pop(name, None)

    @property
    def exists(self) -> bool:
        """For those who would only look. Opening the database creates it."""
        return self.settings.postgresql_url is not None or self.settings.database_file.exists()

    @property
    def database(self) -> Database:
        with self._opening:
            if self._database is None:
                from runtime.database import connect

                self._database = connect(self.settings)
                self._database.patience = self._patience
            return self._database

    @lazy
    def keys(self) -> KeyRing:
        from runtime.keys import KeyRing

        return KeyRing(self.settings.key_file, self.database)

    @lazy
    def presence(self) -> Presence:
        from runtime.jobs.presence import Presence

        return Presence(self.settings.owners)

    @lazy
    def queue(self) -> Queue:
        from runtime.jobs.queue import Queue

        return Queue(self.database, self.keys, self.presence, self.settings.lease_seconds)

    @lazy
    def jobs(self) -> Jobs:
        from runtime.jobs.store import Jobs

        return Jobs(self.database, self.keys, self.presence)

    @lazy
    def runbooks(self) -> Runbooks:
        from runtime.runbooks import Runbooks

        return Runbooks(self.database, self.jobs)

    @lazy
    def variables(self) -> Variables:
        from runtime.assets.variables import Variables

        return Variables(self.database, self.keys)

    @lazy
    def credentials(self) -> Credentials:
        from runtime.assets.credentials import Credentials

        return Credentials(self.database, self.keys)

    @lazy
    def certificates(self) -> Certificates:
        from runtime.assets.certificates import Certificates

        return Certificates(self.database, self.keys)

    @lazy
    def connections(self) -> Connections:
        from runtime.assets.connections import Connections

        return Connections(self.database, self.keys)

    @lazy
    def connection_types(self) -> ConnectionTypes:
        from runtime.assets.connections import ConnectionTypes

        return ConnectionTypes(self.database, self.keys)

    @lazy
    def modules(self) -> Modules:
        from runtime.assets.modules import Modules

        return Modules(self.database, self.keys)

    @lazy
    def schedules(self) -> Schedules:
        from runtime.schedules.store import Schedules

        return Schedules(self.database, self.keys)

    @lazy
    def workers(self) -> Workers:
        from runtime.workers import Workers

        return Workers(self.database, self.presence)

    @lazy
    def configuration(self) -> Configuration:
        from runtime.configuration import Configuration

        return Configuration(self.database)

    @lazy
    def users(self) -> Users:
        from runtime.access.users import Users

        return Users(self.database)

    @lazy
    def passes(self) -> Passes:
        from runtime.access.passes import Passes

        return Passes(self.database)

    @lazy
    def audit(self) -> Audit:
        from runtime.access.audit import Audit

        return Audit(self.database)

    @lazy
    def webhooks(self) -> Webhooks:
        from runtime.webhooks.store import Webhooks

        return Webhooks(self.database, self.keys)

    @lazy
    def overview(self) -> Overview:
        from runtime.overview import Overview

        return Overview(self.database)

    @lazy
    def cache(self) -> Path | None:
        """The private folder for compiled runbooks, unless it cannot be made."""
        with suppress(StoreError):
            make_private_folder(self.settings.cache)
            return self.settings.cache
        return None

    @lazy
    def user(self) -> Actor:
        """Whoever runs this process."""
        import getpass

        from runtime.model import Actor

        try:
            name = getpass.getuser()
        except (KeyError, OSError):  # A container may run under an id that has no name.
            name = "unknown"
        return Actor(f"{name}@{machine_name()} (process {os.getpid()})")


def machine_name() -> str:
    import platform

    return platform.node()
