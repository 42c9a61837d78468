"""The connection to SQLite or PostgreSQL. Everything above this package is the same for both."""

from __future__ import annotations

from runtime.database.connection import SCHEMA_VERSION as SCHEMA_VERSION
from runtime.database.connection import Database as Database
from runtime.database.connection import Listener as Listener
from runtime.database.connection import Topic as Topic
from runtime.database.connection import Unexpected as Unexpected
from runtime.settings import Settings


def connect(settings: Settings) -> Database:
    """Open the database, and create or upgrade its tables if need be."""
    if (url := settings.postgresql_url) is not None:
        from runtime.database.postgresql import PostgreSQL

        return PostgreSQL(url, settings)
    from runtime.database.sqlite import SQLite

    return SQLite(settings)
