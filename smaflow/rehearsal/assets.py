"""The scratch installation: a copy of the real one's assets, runbooks and settings, with no jobs, workers or users."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import Select, Table, select

from runtime import schema
from runtime.assets.unpacking import module_folders
from runtime.errors import NotFound
from runtime.files import make_private_folder
from runtime.installation import Installation
from runtime.settings import Settings


def copy_installation(real: Installation, home: Path) -> None:
    """Rows are copied still sealed, and the key is only linked to, so the copy gives no secret away."""
    settings = Settings(home)
    with Installation(settings) as scratch:
        scratch.jobs  # noqa: B018  Opening the database creates it.
    if not real.exists:
        return
    if real.settings.key_file.exists():
        settings.key_file.symlink_to(real.settings.key_file)
    with real.database.snapshot(), closing(sqlite3.connect(settings.database_file)) as copy, copy:
        for table, query in _lasting_rows():
            names, marks = ", ".join(f'"{name}"' for name in table.c.keys()), ", ".join("?" * len(table.c))  # noqa: SIM118
            copy.executemany(f'REPLACE INTO "{table.name}" ({names}) VALUES ({marks})', real.database.query(query))
    _share_modules(real, settings)


def _share_modules(real: Installation, settings: Settings) -> None:
    """The copy is copied again for each run, so it has only a link to its modules, which are unpacked once."""
    if archives := real.modules.pin(real.user):
        shared = Installation(Settings(settings.home.with_name("modules")))
        shared.modules = real.modules
        [first, *_] = module_folders(shared, archives)
        make_private_folder(settings.cache)
        (settings.cache / "modules").symlink_to(Path(first).parent)


def _lasting_rows() -> Iterator[tuple[Table, Select[Any]]]:
    """Named by what is left out, so that a new kind of asset is taken in."""
    sources = schema.jobs.sources
    left_out = {schema.service.workers, schema.service.receipts, schema.schedules.runs, schema.assets.module_parts}
    for module in (schema.jobs, schema.access, schema.triggers):
        left_out |= {table for table in vars(module).values() if isinstance(table, Table)}
    left_out -= {sources}
    for table in schema.metadata.sorted_tables:
        if table is sources:
            yield table, select(table).where(table.c.digest.in_(select(schema.runbooks.versions.c.digest)))
        elif table in left_out or any(key.column.table in left_out for key in table.foreign_keys):
            left_out.add(table)
        else:
            yield table, select(table)


def asset_value(installation: Installation, name: str) -> bytes | None:
    """Only a variable can be changed by way of its old value."""
    try:
        return installation.variables.read(name)[1]
    except NotFound:
        return None
