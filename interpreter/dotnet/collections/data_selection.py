"""Choosing and sorting a DataTable's rows, for Select, Compute and views."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from interpreter.conversion import to_bool
from interpreter.dotnet import core
from interpreter.dotnet.collections.comparers import order_keys
from interpreter.dotnet.collections.data_expressions import TOKEN, cell, column_named, compile_expression
from interpreter.dotnet.collections.data_model import Column, Row, Table
from interpreter.operators.comparison import text_key
from interpreter.values.scalars import Int64


class _Lookup:
    """The rows by their values in a column of text or of whole numbers. Rows added at the end join it."""

    def __init__(self, basis: object) -> None:
        self.basis = basis
        self.count = 0
        self.rows: dict[Any, list[Row]] = {}

    @classmethod
    def of(cls, table: Table, column: Column) -> dict[Any, list[Row]]:
        basis = table, table.rearrangements, column.edits, column.default, column.data_type
        lookup, column.lookup = column.lookup, None  # Another branch must not add the same rows to it.
        if lookup is None or lookup.basis != basis:
            lookup = cls(basis)
        for row in table.rows[lookup.count :]:
            if (value := cell(row, column)) is not None:
                lookup.rows.setdefault(_key(value, column), []).append(row)
            lookup.count += 1
        column.lookup = lookup
        return lookup.rows  # type: ignore[no-any-return]


def _key(value: Any, column: Column) -> Any:
    """None for a value that is not of the column's type, as after a change of DataType."""
    if column.data_type is core.STRING:
        return text_key(value.rstrip(" ")) if type(value) is str else None
    return int(value) if type(value) in (int, Int64) else None


def _candidates(table: Table, condition: str) -> Sequence[Row]:
    """Fewer than all for `Column = constant`, alone or before an AND, which loops use to look rows up."""
    name, sign, literal, *rest = *TOKEN.findall(condition), "", "", ""
    column = table.find_column(name[1:-1] if name[0] in "[`" else name)
    is_constant = name[0] in "'#.0123456789" or name.lower() in ("true", "false", "null", "not")
    is_narrowed = sign == "=" and rest[0].lower() in ("", "and") and "or" not in map(str.lower, rest)
    if not is_narrowed or is_constant or column is None or column.expression:
        return table.rows
    if column.data_type is core.STRING and literal.startswith("'"):
        wanted: Any = literal[1:-1].replace("''", "'")
    elif column.data_type in (core.INT32, core.INT64) and re.fullmatch("'?[0-9]{1,9}'?", literal):
        wanted = int(literal.strip("'"))
    else:
        return table.rows
    rows = _Lookup.of(table, column)
    return table.rows if None in rows else rows.get(_key(wanted, column), ())


def basis_of(table: Table, condition: str, order: str) -> object:
    """What differs whenever `select_rows` may give something else."""
    text, has_formulas = f"{condition} {order}".lower(), any(column.expression for column in table.columns)
    columns = [
        (column, column.name, column.expression, column.default, column.data_type, column.edits)
        for column in table.columns
        if has_formulas or column.name.lower() in text
    ]
    return condition, order, len(table.rows), table.rearrangements, columns


def select_rows(table: Table, condition: str, order: str) -> list[Row]:
    """The rows that meet a condition, sorted as in `Site, Size DESC`. Either may be empty."""
    if condition.strip():
        test, rows = compile_expression(table, condition), _candidates(table, condition)
        rows = [row for row in rows if row.status != "Deleted" and to_bool(test(row))]
    else:
        rows = table.live_rows()
    for term in reversed(order.split(",") if order.strip() else ()):
        name = re.sub(r"(?i)(?<!\s)\s++(asc|desc)$", "", term.strip())
        descending = term.strip().lower().endswith(" desc")
        column = column_named(table, name or "[]")
        values = [cell(row, column) for row in rows]
        keys = order_keys(values)
        if column.data_type is core.STRING:
            keys = [() if value is None else (text_key(value, table.case_sensitive),) for value in values]
        rows = [rows[index] for index in sorted(range(len(rows)), key=keys.__getitem__, reverse=descending)]
    return rows
