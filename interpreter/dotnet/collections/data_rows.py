"""The members of a DataTable's columns and rows."""

from __future__ import annotations

from typing import Any

from interpreter.conversion import convert
from interpreter.dotnet import core
from interpreter.dotnet.collections.common import invalid_argument, items_of
from interpreter.dotnet.collections.data_model import Column, Row, data_error
from interpreter.dotnet.collections.db_null import DBNull
from interpreter.dotnet.names import require_type
from interpreter.dotnet.types import NetType, define_type
from interpreter.values.arrays import Array
from interpreter.values.enums import define_enum

ROW_STATE = define_enum(
    "System.Data.DataRowState", {"Detached": 1, "Unchanged": 2, "Added": 4, "Deleted": 8, "Modified": 16}, flags=True
)
_DATA_EXCEPTION = define_type("System.Data.DataException", base=require_type("System.SystemException"))
_FAULTS = "Constraint DuplicateName Evaluate InvalidConstraint NoNullAllowed ReadOnly SyntaxError"
for _name in _FAULTS.split():
    define_type(f"System.Data.{_name}Exception", base=_DATA_EXCEPTION)


def expose(owner: NetType, name: str, attribute: str, net_type: NetType) -> None:
    """Declare a property that reads and writes an attribute."""
    owner.prop(name)(lambda target: getattr(target, attribute))
    owner.setter(name)(lambda target, value: setattr(target, attribute, convert(value, net_type)))


COLUMN = define_type("System.Data.DataColumn", Column)
expose(COLUMN, "AllowDBNull", "allow_null", core.BOOLEAN)
COLUMN.prop("AutoIncrement")(lambda column: column.auto_increment)
expose(COLUMN, "AutoIncrementSeed", "seed", core.INT64)
expose(COLUMN, "AutoIncrementStep", "step", core.INT64)
COLUMN.prop("Caption")(lambda column: column.caption or column.name)
COLUMN.prop("ColumnName")(lambda column: column.name)
expose(COLUMN, "DataType", "data_type", core.TYPE)
COLUMN.prop("DefaultValue")(lambda column: column.default)
expose(COLUMN, "Expression", "expression", core.STRING)
expose(COLUMN, "MaxLength", "max_length", core.INT32)
COLUMN.prop("Ordinal")(lambda column: column.table.columns.index(column) if column.table else -1)
expose(COLUMN, "ReadOnly", "read_only", core.BOOLEAN)
COLUMN.prop("Table")(lambda column: column.table)
COLUMN.prop("Unique")(lambda column: column.unique)
COLUMN.lacks("ColumnMapping Container DateTimeMode DesignMode ExtendedProperties Namespace Prefix Site")


@COLUMN.setter("ColumnName")
def set_name(column: Column, name: str) -> None:
    column.name = name
    if column.table is not None:
        column.table.forget_names()


@COLUMN.setter("Unique")
def set_unique(column: Column, unique: bool) -> None:
    if (table := column.table) is not None:
        table.forget_indexes()
        if unique and len(table.index([column])) < len(table.live_rows()):
            raise data_error("InvalidConstraint", f"Column '{column.name}' contains non-unique values.")
    column.unique = unique


@COLUMN.setter("Caption")
def set_caption(column: Column, caption: str) -> None:
    column.caption = caption


@COLUMN.setter("DefaultValue")
def set_default(column: Column, value: Any) -> None:
    column.default = column.admit(value)


@COLUMN.setter("AutoIncrement")
def set_auto_increment(column: Column, counts: bool) -> None:
    column.auto_increment = counts
    if counts and not column.data_type.is_value_type:
        column.data_type = core.INT32


@COLUMN.constructor
def new_column(_: NetType, name: str = "", data_type: NetType = core.STRING, expression: str = "") -> Column:
    return Column(name, data_type, expression)


@COLUMN.method("SetOrdinal")
def set_ordinal(column: Column, position: int) -> None:
    if column.table is None:
        raise invalid_argument("Column must belong to a table.")
    column.table.column(position)
    column.table.columns.remove(column)
    column.table.columns.insert(position, column)


ROW = define_type("System.Data.DataRow", Row)
expose(ROW, "RowError", "error", core.STRING)
ROW.prop("RowState")(lambda row: ROW_STATE[row.status])
ROW.prop("Table")(lambda row: row.table)
ROW.prop("ItemArray")(lambda row: Array(map(row.get, row.table.columns)))
ROW.prop("HasErrors")(lambda row: bool(row.error))
ROW.prop("Count", hidden=True)(lambda row: 1)  # A table has no Count, so `$table.Count` asks each row.


@ROW.setter("ItemArray")
def set_items(row: Row, values: Any) -> None:
    row.fill(items_of(values))


@ROW.method("get_Item")
def get_item(row: Row, column: Any) -> Any:
    return row.get(row.table.column(column))


@ROW.method("set_Item")
def set_item(row: Row, column: Any, value: Any) -> None:
    row.set([(row.table.column(column), value)])


@ROW.method("IsNull")
def is_null(row: Row, column: Any) -> bool:
    return isinstance(get_item(row, column), DBNull)


@ROW.method("Delete")
def delete(row: Row) -> None:
    if row.status == "Added":
        row.table.remove(row)
    elif row.status != "Detached":
        row.table.unfile(row)
        row.table.rearrangements += 1
        row.mark("Deleted")


@ROW.method("AcceptChanges")
def accept_changes(row: Row) -> None:
    if row.status == "Deleted":
        row.table.remove(row)
    elif row.status != "Detached":
        row.mark("Unchanged")
