"""Shorthand for statements, and the little in which the two databases' SQL differs."""

from __future__ import annotations

from typing import Any

from sqlalchemy import ClauseElement, ColumnElement, Double, Insert, Select, Table, Update, bindparam
from sqlalchemy import insert as sql_insert
from sqlalchemy import select as sql_select
from sqlalchemy import update as sql_update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from runtime.database.compiled import Compiled

Statements = dict[str, ClauseElement]


class _Now(FunctionElement[float]):
    type = Double()
    inherit_cache = True


@compiles(_Now)
def _compile_now(element: _Now, compiler: SQLCompiler, **options: Any) -> str:
    if compiler.dialect.name == "sqlite":
        return "((julianday('now') - 2440587.5) * 86400.0)"
    return "date_part('epoch', statement_timestamp())"


NOW = _Now()
"""Seconds since 1970, by the database's clock."""


def given(table: Table, *names: str) -> list[ColumnElement[bool]]:
    """Each of these columns equals the parameter of its name."""
    return [table.c[name] == bindparam(name) for name in names]


def columns(table: Table, *names: str) -> Select[Any]:
    return sql_select(*(table.c[name] for name in names))


def insert(table: Table, **computed: Any) -> Insert:
    """Takes a parameter for each column that is neither computed nor counted up."""
    return sql_insert(table).values(_values(table) | computed).inline()


def upsert(table: Table, *replaced: str, **computed: Any) -> Insert:
    """Like `insert`, but a row that has the same key has only these columns replaced."""
    statement = postgresql.insert(table).values(_values(table) | computed).inline()  # SQLite has the same syntax.
    changes = {name: statement.excluded[name] for name in replaced}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)


def update(table: Table, *names: str, **computed: Any) -> Update:
    return sql_update(table).values({name: bindparam(name) for name in names} | computed)


def locking(statement: Select[Any], table: Table, *, skip_locked: bool = False) -> Select[Any]:
    """Keeps others from changing the table's rows, but not from referring to them. SQLite's write lock does as much."""
    return statement.with_for_update(of=table, key_share=True, skip_locked=skip_locked)


def _values(table: Table) -> dict[str, Any]:
    return {column.name: bindparam(column.name) for column in table.c if column is not table.autoincrement_column}


@compiles(postgresql.dml.OnConflictDoUpdate, "sqlite")
def _compile_upsert(clause: Any, compiler: SQLCompiler, **options: Any) -> str:
    key = ", ".join(column.name for column in clause.inferred_target_elements)
    changes = ", ".join(f'"{name}" = excluded."{name}"' for name in dict(clause.update_values_to_set))
    return f"ON CONFLICT ({key}) DO UPDATE SET {changes}"


# psycopg2's dialect writes no casts, so the server gives each parameter the type of the column that it meets.
_DIALECTS = {
    "sqlite": sqlite.dialect(paramstyle="named"),
    "postgresql": postgresql.psycopg2.dialect(paramstyle="numeric_dollar"),  # type: ignore[no-untyped-call]
}


def compile_statement(statement: ClauseElement, dialect: str) -> Compiled:
    sql = statement.compile(dialect=_DIALECTS[dialect])
    assert isinstance(sql, SQLCompiler)
    own = {key: bind.value for bind, key in sql.bind_names.items() if not bind.required}
    return Compiled(str(sql), own, list(sql.positiontup or ()), statement.is_dml)
