"""Brings a database up to this release's schema. Slow to import, and needed once for each upgrade."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import StaticPool, create_engine
from sqlalchemy.exc import DBAPIError


def configuration() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def upgrade(connection: sqlite3.Connection, lock: Callable[[], bool]) -> None:
    """Run the missing migrations in one transaction, which `lock` begins, unless it answers that none is left."""
    engine = create_engine("sqlite://", poolclass=StaticPool, creator=lambda: connection)
    config = configuration()
    try:
        with engine.begin() as config.attributes["connection"]:
            if lock():
                command.upgrade(config, "head")
    except DBAPIError as error:
        raise error.orig or error from None
