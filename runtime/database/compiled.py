"""The SQL of `runtime.statements`, kept on disk.

Importing SQLAlchemy takes as long as starting PowerShell, and running a statement through it costs a third
of a synced commit. So it compiles the statements once for each release, and the driver runs that SQL.
"""

from __future__ import annotations

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from runtime.errors import StoreError
from runtime.files import create_private_file

_SOURCE_FOLDERS = (".", "schema", "statements")


class Compiled(NamedTuple):
    sql: str
    own: dict[str, Any]
    """The values of the parameters that the statement supplies itself."""
    order: list[str]
    """The names of its parameters, where the driver takes them by position."""
    writes: bool


def load_statements(dialect: str, cache: Path) -> dict[str, Compiled]:
    kept = cache / f"statements-{dialect}-{_version()}.json"
    with suppress(OSError, ValueError):
        return {name: Compiled(*parts) for name, parts in json.loads(kept.read_bytes()).items()}
    from runtime.statements import STATEMENTS
    from runtime.statements.building import compile_statement

    statements = {name: compile_statement(statement, dialect) for name, statement in STATEMENTS.items()}
    with suppress(OSError, StoreError):  # Without a cache, starting is only slower.
        kept.unlink(missing_ok=True)
        create_private_file(kept, json.dumps(statements).encode())
    return statements


def _version() -> str:
    """Changes whenever a statement may have, in a checkout as well as between releases."""
    root = Path(__file__).parent.parent
    files = (file for folder in _SOURCE_FOLDERS for file in os.scandir(root / folder) if file.is_file())
    stamps = sorted((file.stat().st_mtime_ns, file.stat().st_size) for file in files)
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]
