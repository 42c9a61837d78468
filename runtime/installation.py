"""One installation: its database, key and caches. Nothing is imported or opened before it is needed."""

from __future__ import annotations

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from interpreter.lazy import lazy
from runtime.errors import StoreError
from runtime.files import make_private_folder
from runtime.settings import Settings

if TYPE_CHECKING:
    from runtime.jobs import Jobs
    from runtime.model import Actor
    from runtime.variables import Variables


class _Store(NamedTuple):
    jobs: Jobs
    variables: Variables


class Installation:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._store: _Store | None = None
        self._opening = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._store is not None:
            self._store.jobs.close()
            self._store.jobs.database.close()
            self._store = None

    @property
    def jobs(self) -> Jobs:
        return self._open().jobs

    @property
    def variables(self) -> Variables:
        return self._open().variables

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

    def _open(self) -> _Store:
        with self._opening:
            if self._store is None:
                from runtime.database import Database
                from runtime.jobs import Jobs
                from runtime.keys import KeyRing
                from runtime.presence import Presence
                from runtime.variables import Variables

                settings = self.settings
                database = Database(settings.database_file, settings.cache)
                keys = KeyRing(settings.key_file)
                jobs = Jobs(database, keys, Presence(settings.home / "owners"), settings.lease_seconds)
                self._store = _Store(jobs, Variables(database, keys))
            return self._store


def machine_name() -> str:
    import platform

    return platform.node()
