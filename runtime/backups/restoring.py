"""Loading a backup. It is upgraded and made safe in a scratch copy, and then copied in by one transaction."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from runtime.backups.copying import copy, tables_of
from runtime.database.connection import BACKUP_MARK, SCHEMA_VERSION
from runtime.errors import Refused, StoreError
from runtime.files import create_private_file, make_private_folder
from runtime.installation import Installation
from runtime.jobs.dependencies import announce_endings
from runtime.jobs.moves import move
from runtime.jobs.store import Filter
from runtime.keys import id_of, read_keys
from runtime.model import Actor, Job
from runtime.rotation import count_uses
from runtime.schedules.firing import pass_over_due
from runtime.settings import Settings
from runtime.states import Cause, State

_HELD = "It was {} when the backup was taken, and may have got further since. Find out before you resume it."
_PASSED_OVER = "It fell between a backup and its restore, and may have run then."


class Restored(NamedTuple):
    held: list[Job]
    """Suspended, because the original may have gone on with them."""
    schedules_passed_over: int


def restore(installation: Installation, path: Path, *, moving: bool = False, without_key: bool = False) -> Restored:
    """`moving` says that the original has done nothing since the backup, so its queue and schedules can go on."""
    home = installation.settings.home
    make_private_folder(home)
    try:
        with (
            TemporaryDirectory(prefix="restoring-", dir=home) as folder,
            Installation(Settings(Path(folder))) as scratch,
        ):
            _unpack(path, scratch.settings.database_file)
            if not without_key:
                _require_keys(scratch, installation.settings.key_file)
            held = _hold_jobs(scratch, installation.user, moving)
            passed_over = 0 if moving else pass_over_due(scratch, _PASSED_OVER)
            with tables_of(scratch, writing=False) as source, tables_of(installation, writing=True) as target:
                copy(source, target)
                if not moving:  # The original has probably reported them.
                    target.run("DELETE FROM failures")
    except OSError as error:
        raise StoreError(f"Cannot make a scratch copy in {home}: {error.strerror}.") from error
    return Restored(held, passed_over)


def _unpack(path: Path, scratch: Path) -> None:
    create_private_file(scratch)
    try:
        with (
            closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as backup,
            closing(sqlite3.connect(scratch, isolation_level=None)) as database,
        ):
            [(marked,)] = backup.execute("SELECT max(version_num) FROM alembic_version")
            if (version := str(marked).removeprefix(BACKUP_MARK)) > SCHEMA_VERSION:
                raise Refused(f"{path} is from a newer release of smaflow. Upgrade smaflow to restore it.")
            backup.backup(database)
            if database.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
                raise sqlite3.DatabaseError("it is damaged")
            database.execute("UPDATE alembic_version SET version_num = ?", (version,))
            database.execute("UPDATE jobs SET lease_until = 0 WHERE owner IS NOT NULL")
    except sqlite3.Error as error:
        raise Refused(f"{path} cannot be read as a backup of smaflow: {error}. Nothing was changed.") from error


def _require_keys(scratch: Installation, key_file: Path) -> None:
    needed = {*count_uses(scratch.database), *filter(None, [scratch.keys.current_id()])}
    if missing := sorted(key_id.hex() for key_id in needed - set(map(id_of, read_keys(key_file)))):
        raise Refused(
            f"The backup is encrypted with key {', '.join(missing)}, which is not in {key_file}. Nothing was changed. "
            "Put the original key file there, or add its lines. If the key is lost for good, give --without-key."
        )


def _hold_jobs(scratch: Installation, actor: Actor, moving: bool) -> list[Job]:
    database, held = scratch.database, []
    with database:
        announce_endings(database)  # That may queue more.
        states = [State.RUNNING, State.SUSPENDING, State.STOPPING, *([] if moving else [State.QUEUED])]
        for job in list(scratch.jobs.newest_first(Filter(states))):
            if job.state is State.STOPPING:
                move(database, job, State.STOPPED, actor, job.reason)
            elif not job.at_rest:
                reason = _HELD.format(job.state.lower())
                held.append(move(database, job._replace(cause=Cause.REQUEST), State.SUSPENDED, actor, reason))
    return held
