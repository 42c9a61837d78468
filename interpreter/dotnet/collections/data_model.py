"""A DataTable's structure: its columns, its rows, and the constraints between them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from interpreter.conversion import to_str, try_convert
from interpreter.dotnet.collections.common import invalid_argument, place_near
from interpreter.dotnet.collections.db_null import DB_NULL, DBNull
from interpreter.dotnet.types import NetType
from interpreter.errors import NetException, PSError, net_error
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Tracked


def data_error(kind: str, message: str) -> PSError:
    return net_error(f"System.Data.{kind}Exception", message)


class Table(Tracked):
    saved = ("name", "columns", "rows", "primary_key", "case_sensitive", "data_set", "default_view", "serials")
    _indexes: dict[tuple[int, ...], dict[Any, Row]] | None = None
    _by_name: dict[str, Column] | None = None
    _last_place = 0
    rearrangements = 0
    """How often rows have been deleted, or added anywhere but at the end. With `Column.edits`, it dates a cache."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.columns = Array()
        self.rows = Array()
        self.primary_key: list[Column] = []
        self.case_sensitive = False
        self.data_set: Any = None
        self.default_view: Any = None
        self.serials = 0

    def elements(self) -> Iterable[Any]:
        return self.rows

    def to_string(self) -> str:
        return self.name

    def find_column(self, name: str) -> Column | None:
        if self._by_name is None:
            self._by_name = {column.name.lower(): column for column in reversed(self.columns)}
        return self._by_name.get(name.lower())

    def add_column(self, column: Column) -> None:
        column.table, column.serial = self, self.serials
        self.serials += 1
        self.columns.append(column)
        if self._by_name is not None:
            self._by_name[column.name.lower()] = column
        self.touch()
        column.touch()

    def forget_names(self) -> None:
        self._by_name = None

    def place_of(self, row: Row) -> int:
        self._last_place = place_near(self.rows, row, self._last_place)
        return self._last_place

    def column(self, which: Any) -> Column:
        """A column given by its name, by its position or as itself."""
        if isinstance(which, int):
            if not 0 <= which < len(self.columns):
                raise net_error("System.IndexOutOfRangeException", f"Cannot find column {which}.")
            which = self.columns[which]
        found = which if isinstance(which, Column) and which.table is self else self.find_column(to_str(which))
        if found is None:
            raise invalid_argument(f"Column '{to_str(which)}' does not belong to table {self.name}.")
        return found

    def key_of(self, values: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(v.lower() if isinstance(v, str) and not self.case_sensitive else v for v in values)

    def index(self, columns: Sequence[Column]) -> dict[Any, Row]:
        """The rows by their values in columns that must be unique."""
        if self._indexes is None:
            self._indexes = {}
        serials = tuple(column.serial for column in columns)
        if serials not in self._indexes:
            self._indexes[serials] = {self.key_of(map(row.get, columns)): row for row in self.live_rows()}
        return self._indexes[serials]

    def live_rows(self) -> list[Row]:
        return [row for row in self.rows if row.status != "Deleted"]

    def forget_indexes(self) -> None:
        self._indexes = None
        self.rearrangements += 1

    def file(self, row: Row) -> None:
        for key in self.unique_keys():
            self.index(key)[self.key_of(map(row.get, key))] = row

    def unfile(self, row: Row) -> None:
        for key in self.unique_keys():
            index, values = self.index(key), self.key_of(map(row.get, key))
            if index.get(values) is row:
                del index[values]

    def unique_keys(self) -> list[list[Column]]:
        return [key for key in (self.primary_key, *([c] for c in self.columns if c.unique)) if key]

    def check(self, row: Row, changes: dict[int, Any]) -> None:
        """Refuse the row, as it would be with these cells, if it breaks a constraint."""

        def value_in(column: Column) -> Any:
            return changes[column.serial] if column.serial in changes else row.get(column)

        for column in self.columns:
            if not column.allow_null and isinstance(value_in(column), DBNull):
                raise data_error("NoNullAllowed", f"Column '{column.name}' does not allow nulls.")
        for key in self.unique_keys():
            if self.index(key).get(self.key_of(map(value_in, key)), row) is not row:
                names, values = ", ".join(c.name for c in key), ", ".join(to_str(value_in(c)) for c in key)
                message = f"Column '{names}' is constrained to be unique.  Value '{values}' is already present."
                raise data_error("Constraint", message)

    def add(self, row: Row, position: int) -> None:
        if row.table is not self or row.status != "Detached":
            raise invalid_argument(f"This row already belongs to {'this' if row.table is self else 'another'} table.")
        self.check(row, {})
        self.file(row)
        self.rearrangements += position < len(self.rows)
        self.rows.insert(position, row)
        row.mark("Added")

    def remove(self, row: Row) -> None:
        if row.table is not self or row.status == "Detached":
            raise net_error(
                "System.IndexOutOfRangeException", "The given DataRow is not in the current DataRowCollection."
            )
        self.unfile(row)
        self.rows.pop(self.place_of(row))
        self.rearrangements += 1
        row.mark("Detached")


class Column(Tracked):
    saved = (
        *("name", "data_type", "expression", "table", "serial", "caption", "default", "allow_null", "unique"),
        *("read_only", "max_length", "auto_increment", "seed", "step", "counted"),
    )
    _formula: tuple[str, Callable[[Row], Any]] | None = None
    edits = 0
    """How often a cell has been set in a row of the table."""
    lookup: Any = None
    """What data_selection.py keeps of its rows by value."""

    def __init__(self, name: str, data_type: NetType, expression: str) -> None:
        self.name = name
        self.data_type = data_type
        self.expression = expression
        self.table: Table | None = None
        self.serial = -1
        """Its key among a row's cells, which stays the same when columns are renamed or moved."""
        self.caption: str | None = None
        self.default: Any = DB_NULL
        self.allow_null = True
        self.unique = self.read_only = self.auto_increment = False
        self.max_length = -1
        self.seed, self.step, self.counted = 0, 1, 0

    def to_string(self) -> str:
        return f"{self.name} + {self.expression}" if self.expression else self.name

    def admit(self, value: Any) -> Any:
        if value is None or isinstance(value, DBNull):
            return DB_NULL
        stored = value if self.data_type.python is type(value) else try_convert(value, self.data_type)
        if stored is MISSING or (value == "" and self.data_type.is_value_type):
            expected = self.data_type.short_name
            raise invalid_argument(
                f"Couldn't store <{to_str(value)}> in {self.name} Column.  Expected type is {expected}."
            )
        if isinstance(stored, str) and 0 <= self.max_length < len(stored):
            raise invalid_argument(
                f"Cannot set column '{self.name}'. The value violates the MaxLength limit of this column."
            )
        return stored

    def first_value(self) -> Any:
        if not self.auto_increment:
            return self.default
        self.counted += 1
        self.touch()
        return self.admit(self.seed + self.step * (self.counted - 1))

    def compute(self, row: Row) -> Any:
        if self._formula is None or self._formula[0] != self.expression:
            from interpreter.dotnet.collections.data_expressions import compile_expression

            self._formula = self.expression, compile_expression(row.table, self.expression)
        return self.admit(self._formula[1](row))


class Row(Tracked):
    saved = ("table", "cells", "status", "error")

    def __init__(self, table: Table) -> None:
        self.table = table
        self.cells = {column.serial: column.first_value() for column in table.columns}
        self.status = "Detached"
        self.error = ""

    def mark(self, status: str) -> None:
        self.status = status
        self.touch()

    def get(self, column: Column) -> Any:
        return column.compute(self) if column.expression else self.cells.get(column.serial, column.default)

    def set(self, values: Iterable[tuple[Column, Any]]) -> None:
        changes, is_attached = {}, self.status != "Detached"
        for column, value in values:
            if column.expression or (column.read_only and is_attached):
                raise data_error("ReadOnly", f"Column '{column.name}' is read only.")
            changes[column.serial] = column.admit(value)
            column.edits += is_attached
        moves = False
        if is_attached:
            self.table.check(self, changes)
            keys = self.table.unique_keys() if self.status != "Deleted" else ()
            if moves := any(column.serial in changes for key in keys for column in key):
                self.table.unfile(self)
        self.cells.update(changes)
        if moves:
            self.table.file(self)
        self.mark("Modified" if self.status == "Unchanged" else self.status)

    def fill(self, values: Sequence[Any]) -> None:
        """Set the cells in order. A null leaves its cell as it is."""
        if len(values) > len(self.table.columns):
            raise invalid_argument("Input array is longer than the number of columns in this table.")
        self.set((c, v) for c, v in zip(self.table.columns, values) if v is not None and not c.expression)

    def dynamic_names(self) -> Iterable[str]:
        return [column.name for column in self.table.columns]

    default_properties = dynamic_names

    def get_dynamic(self, name: str) -> Any:
        column = self.table.find_column(name)
        return MISSING if column is None else self.get(column)

    def set_dynamic(self, name: str, value: Any) -> bool:
        column = self.table.find_column(name)
        if column is not None:
            try:
                self.set([(column, value)])
            except PSError as error:
                raise _failed_to_set(name, error.record.exception) from None
        return column is not None


def _failed_to_set(name: str, cause: NetException) -> PSError:
    kind = "System.Management.Automation.SetValueInvocationException"
    return net_error(
        kind, f'Exception setting "{name}": "{cause.message}"', "CatchFromBaseAdapterSetValue", inner=cause
    )
