"""Brings a database up to this release's schema. Slow to import, and needed once for each upgrade."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import StaticPool, create_engine
from sqlalchemy.exc import DBAPIError


def configuration() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def upgrade(driver: str, connection: Any, lock: Callable[[], bool]) -> None:
    """Run the missing migrations in one transaction. `lock` begins it, and says whether any is still missing."""
    engine = create_engine(f"{driver}://", poolclass=StaticPool, creator=lambda: connection)
    config = configuration()
    try:
        with engine.begin() as config.attributes["connection"]:
            if lock():
                command.upgrade(config, "head")
    except DBAPIError as error:
        raise error.orig or error from None
