"""Where an installation keeps its files, and how it is tuned: read from the environment."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from runtime.errors import BadSetting

DEFAULT_LEASE_SECONDS = 15.0
SHORTEST_LEASE, LONGEST_LEASE = 0.1, 86_400.0


class Settings(NamedTuple):
    home: Path
    database_url: str | None = None
    lease_seconds: float = DEFAULT_LEASE_SECONDS

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Settings:
        return cls(
            _home(environment.get("SMA_HOME")),
            environment.get("SMA_DATABASE_URL") or None,
            _lease(environment.get("SMA_LEASE_SECONDS")),
        )

    @property
    def cache(self) -> Path:
        """Holds only what can be made again."""
        return self.home / "cache"

    @property
    def owners(self) -> Path:
        """See `runtime.jobs.presence`."""
        return self.home / "owners"

    @property
    def key_file(self) -> Path:
        return self.home / "key"

    @property
    def postgresql_url(self) -> str | None:
        url, is_postgresql = re.subn(r"^postgres(?:ql)?(?:\+psycopg2?)?://", "postgresql://", self.database_url or "")
        return url if is_postgresql else None

    @property
    def database_passwords(self) -> list[str]:
        """Those that a runbook can find in its environment: as they are written there, and as they are meant."""
        if (url := self.postgresql_url) is None:
            return []
        from urllib.parse import unquote

        written = re.findall(r"^postgresql://[^:@/]*:([^@/]+)@", url) + re.findall(r"[?&](?:ssl)?password=([^&]+)", url)
        return [*written, *map(unquote, written), *filter(None, [os.environ.get("PGPASSWORD")])]

    @property
    def database_file(self) -> Path:
        if self.database_url is None:
            return self.home / "smaflow.db"
        if found := re.fullmatch(r"sqlite(?:\+pysqlite)?:///(?!:memory:)([^?]+)", self.database_url):
            return Path(found[1]).absolute()
        # Only the scheme is quoted, because the rest may hold a password.
        scheme = re.match(r"(?!sqlite)(\w+)(?:\+\w+)?://", self.database_url)
        problem = f"names a {scheme[1]} database, which is not supported" if scheme else "does not name a file"
        raise BadSetting(f"SMA_DATABASE_URL {problem}. Unset it, or write sqlite:///PATH or postgresql://...")


def _home(given: str | None) -> Path:
    if given:
        return Path(given).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("smaflow", appauthor=False)


def _lease(given: str | None) -> float:
    try:
        seconds = float(given or DEFAULT_LEASE_SECONDS)
    except ValueError:
        seconds = 0.0
    if not SHORTEST_LEASE <= seconds <= LONGEST_LEASE:
        raise BadSetting(
            f"SMA_LEASE_SECONDS is '{given}'. It must be a number from {SHORTEST_LEASE:g} to {LONGEST_LEASE:g}."
        )
    return seconds
