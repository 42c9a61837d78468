"""Brings a database up to this release's schema. Slow to import, and needed once for each upgrade."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, StaticPool, create_engine, inspect, select
from sqlalchemy.exc import DBAPIError

from runtime.errors import Refused
from runtime.jobs.presence import Presence
from runtime.schema.jobs import attempts, jobs
from runtime.settings import Settings
from runtime.statements.building import NOW


def configuration() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def upgrade(driver: str, connection: Any, settings: Settings, lock: Callable[[], bool]) -> None:
    """Run the missing migrations in one transaction. `lock` begins it, and says whether any is still missing."""
    engine = create_engine(f"{driver}://", poolclass=StaticPool, creator=lambda: connection)
    config = configuration()
    try:
        with engine.begin() as config.attributes["connection"]:
            if lock():
                _refuse_beside_running_jobs(config.attributes["connection"], Presence(settings.owners))
                command.upgrade(config, "head")
    except DBAPIError as error:
        raise error.orig or error from None


def _refuse_beside_running_jobs(connection: Connection, presence: Presence) -> None:
    """The older release could store no more of their work, which would then run again."""
    if not inspect(connection).has_table("jobs"):
        return
    # Every release has these columns.
    owned = select(jobs.c.id, attempts.c.actor, jobs.c.owner, jobs.c.lease_until > NOW).where(
        jobs.c.owner.is_not(None), attempts.c.job == jobs.c.number, attempts.c.number == jobs.c.attempt
    )
    for id, actor, owner, has_lease in connection.execute(owned).all():
        if presence.is_here(owner) or (has_lease and not presence.is_dead(owner)):
            raise Refused(
                f"The database must be upgraded, but an older release of smaflow is still running job {id}, as "
                f"{actor}. Nothing was changed. Let it finish, or end that process with Ctrl+C, and try again."
            )
