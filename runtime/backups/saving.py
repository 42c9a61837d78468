"""Writing a backup."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path

from runtime import migrations
from runtime.backups.copying import copy, sqlite_tables, tables_of
from runtime.database.connection import BACKUP_MARK
from runtime.errors import Refused, StoreError
from runtime.files import private_draft
from runtime.installation import Installation


def back_up(installation: Installation, path: Path) -> None:
    """The database as it is at one moment, without the key. The file appears whole or not at all."""
    settings = installation.settings
    if not installation.exists:
        raise Refused(f"There is nothing to back up: {settings.database_file} does not exist. Check SMA_HOME.")
    try:
        if path.exists():
            raise Refused(f"{path} exists already, and a backup replaces nothing. Give a new file's name.")
        with private_draft(path) as draft:
            with closing(sqlite3.connect(draft, isolation_level=None)) as empty:
                migrations.upgrade("sqlite", empty, settings, lock=lambda: bool(empty.execute("BEGIN")))
            with (
                tables_of(installation, writing=False) as source,
                sqlite_tables(draft, str(path), writing=True) as target,
            ):
                copy(source, target)
                target.run(f"UPDATE alembic_version SET version_num = '{BACKUP_MARK}' || version_num")
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot write {path}: {getattr(error, 'strerror', error)}.") from error
