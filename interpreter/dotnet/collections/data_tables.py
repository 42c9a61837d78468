"""The members of DataTable, of its collections of columns and rows, and of DataView."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from interpreter.conversion import to_str
from interpreter.dotnet import core
from interpreter.dotnet.collections import data_rows
from interpreter.dotnet.collections.common import Family, invalid_argument, items_of, position_of, required
from interpreter.dotnet.collections.data_expressions import compile_expression
from interpreter.dotnet.collections.data_model import Column, Row, Table, data_error
from interpreter.dotnet.collections.data_rows import COLUMN, ROW, expose
from interpreter.dotnet.collections.data_selection import basis_of, select_rows
from interpreter.dotnet.collections.db_null import DB_NULL
from interpreter.dotnet.collections.enumerators import ListEnumerator
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import net_error
from interpreter.values.arrays import Array
from interpreter.values.base import Tracked, each


class Columns(Tracked):
    saved = ("table",)

    def __init__(self, table: Table) -> None:
        self.table = table

    def to_list(self) -> list[Any]:
        return self.table.columns

    def elements(self) -> Iterable[Any]:
        return ListEnumerator.watching(self.to_list(), self.to_list()).elements()


class Rows(Columns):
    def to_list(self) -> list[Any]:
        return self.table.rows


class DataView(Tracked):
    saved = ("table", "condition", "order")
    _shown: tuple[object, list[Any]] = (None, [])

    def __init__(self, table: Table, condition: str = "", order: str = "") -> None:
        self.table = table
        self.condition = condition
        self.order = order

    def rows(self) -> list[Row]:
        return select_rows(self.table, self.condition, self.order)

    def to_list(self) -> list[Any]:
        """Kept while nothing that it rests on changes, since a loop over the positions asks each time."""
        basis = basis_of(self.table, self.condition, self.order)
        if self._shown[0] != basis:
            self._shown = basis, list(map(RowView, self.rows()))
        return self._shown[1]

    def elements(self) -> Iterable[Any]:
        return self.to_list()


class RowView(Tracked):
    saved = ("row",)

    def __init__(self, row: Row) -> None:
        self.row = row

    def dynamic_names(self) -> Iterable[str]:
        return self.row.dynamic_names()

    default_properties = dynamic_names

    def get_dynamic(self, name: str) -> Any:
        return self.row.get_dynamic(name)

    def set_dynamic(self, name: str, value: Any) -> bool:
        return self.row.set_dynamic(name, value)


TABLE = define_type("System.Data.DataTable", Table)
COLUMNS = define_type("System.Data.DataColumnCollection", Columns, interfaces=(core.ICOLLECTION,))
ROWS = define_type("System.Data.DataRowCollection", Rows, interfaces=(core.ICOLLECTION,))
VIEW = define_type("System.Data.DataView", DataView, interfaces=(core.ICOLLECTION,))
ROW_VIEW = define_type("System.Data.DataRowView", RowView)
for _type in (COLUMNS, ROWS):
    _type.lacks("IsReadOnly IsSynchronized SyncRoot")
for _type in (TABLE, VIEW):
    _type.lacks("Container DesignMode IsInitialized Site")

_LISTS = Family(COLUMNS, ROWS, VIEW)
_LISTS.prop("Count")(lambda parts: len(parts.to_list()))
_LISTS.method("GetEnumerator")(lambda parts: ListEnumerator(Array(parts.to_list())))


@TABLE.constructor
def new_table(_: NetType, name: str = "") -> Table:
    return Table(name)


def _default_view(table: Table) -> Any:
    if table.default_view is None:
        table.default_view = DataView(table)
        table.touch()
    return table.default_view


TABLE.prop("CaseSensitive")(lambda table: table.case_sensitive)
TABLE.prop("Columns")(Columns)
TABLE.prop("DataSet")(lambda table: table.data_set)
TABLE.prop("DefaultView")(_default_view)
TABLE.prop("HasErrors")(lambda table: any(row.error for row in table.rows))
TABLE.prop("PrimaryKey")(lambda table: Array.of(COLUMN, table.primary_key))
TABLE.prop("Rows")(Rows)
expose(TABLE, "TableName", "name", core.STRING)
TABLE.lacks(
    "Locale Namespace Prefix "
    "ChildRelations Constraints DisplayExpression ExtendedProperties MinimumCapacity ParentRelations RemotingFormat"
)


@TABLE.setter("CaseSensitive")
def set_case_sensitive(table: Table, sensitive: bool) -> None:
    table.case_sensitive = sensitive
    table.forget_indexes()


@TABLE.setter("PrimaryKey")
def set_primary_key(table: Table, columns: Any) -> None:
    key = [table.column(column) for column in each(columns) if column is not None]
    table.forget_indexes()
    if key and len(table.index(key)) < len(table.live_rows()):
        raise invalid_argument("These columns don't currently have unique values.")
    table.primary_key = key
    for column in key:
        column.allow_null = False
        column.touch()


@TABLE.method("NewRow")
def new_row(table: Table) -> Row:
    return Row(table)


@TABLE.method("Select")
def select(table: Table, condition: str = "", order: str = "") -> Array:
    return Array.of(ROW, select_rows(table, condition, order or ", ".join(f"[{c.name}]" for c in table.primary_key)))


@TABLE.method("Compute")
def compute(table: Table, expression: str, condition: str) -> Any:
    value = compile_expression(table, expression, select_rows(table, condition, ""))(None)
    return DB_NULL if value is None else value


@TABLE.method("Clone")
def clone(table: Table) -> Table:
    made = _with_columns(table, table.columns)
    made.primary_key = [made.column(column.name) for column in table.primary_key]
    return made


def _with_columns(table: Table, columns: Iterable[Column]) -> Table:
    made = Table(table.name)
    made.case_sensitive = table.case_sensitive
    for column in columns:
        twin = Column(column.name, column.data_type, column.expression)
        twin.load(column.state() | {"table": None})
        add_column(Columns(made), twin)
    return made


@TABLE.method("Copy")
def copy_table(table: Table) -> Table:
    made = clone(table)
    merge(made, table)
    return made


@TABLE.method("ImportRow")
def import_row(table: Table, source: Row) -> None:
    required(source, "row")
    row = Row(table)
    pairs = ((column, source.table.find_column(column.name)) for column in table.columns if not column.expression)
    row.set((column, source.get(origin)) for column, origin in pairs if origin)
    table.add(row, len(table.rows))
    if source.status == "Deleted":
        table.unfile(row)
    row.mark("Added" if source.status == "Detached" else source.status)


@TABLE.method("LoadDataRow")
def load_row(table: Table, values: Any, accept: bool) -> Row:
    cells = items_of(values)
    key = Array(cells[position] for position in map(table.columns.index, table.primary_key) if position < len(cells))
    row = find(Rows(table), key) if key else None
    if row is None:
        row = add_values(Rows(table), *cells)
    else:
        row.fill(cells)
    if accept:
        data_rows.accept_changes(row)
    return row


@TABLE.method("Merge")
def merge(table: Table, other: Table) -> None:
    for column in required(other, "table").columns:
        if table.find_column(column.name) is None:
            add_named_column(Columns(table), column.name, column.data_type)
    for row in other.live_rows():
        key = [row.get(other.column(column.name)) for column in table.primary_key]
        old = find(Rows(table), Array(key)) if key else None
        if old is None:
            import_row(table, row)
        else:
            old.set((table.column(column.name), row.get(column)) for column in other.columns if not column.expression)


@TABLE.method("Clear")
def clear(table: Table) -> None:
    for row in table.rows:
        row.mark("Detached")
    table.rows.clear()
    table.forget_indexes()


@TABLE.method("AcceptChanges")
def accept_changes(table: Table) -> None:
    for row in table.rows:
        row.mark("Detached" if row.status == "Deleted" else "Unchanged")
    table.rows[:] = [row for row in table.rows if row.status != "Detached"]
    table.rearrangements += 1


@TABLE.method("Dispose")
def dispose(table: Table) -> None:
    """It holds nothing to release."""


@COLUMNS.method("Add")
def add_column(columns: Columns, column: Column) -> None:
    table = columns.table
    if required(column, "column").table is not None:
        raise invalid_argument(f"Column '{column.name}' already belongs to a DataTable.")
    column.name = column.name or f"Column{len(table.columns) + 1}"
    if table.find_column(column.name):
        raise data_error("DuplicateName", f"A column named '{column.name}' already belongs to this DataTable.")
    if column.expression:
        compile_expression(table, column.expression)
    table.add_column(column)


@COLUMNS.method("Add")
def add_named_column(
    columns: Columns, name: str = "", data_type: NetType = core.STRING, expression: str = ""
) -> Column:
    column = Column(name, data_type, expression)
    add_column(columns, column)
    return column


@COLUMNS.method("AddRange")
def add_columns(columns: Columns, added: Any) -> None:
    for column in items_of(added):
        add_column(columns, column if isinstance(column, Column) else Column(to_str(column), core.STRING, ""))


@COLUMNS.method("get_Item")
def get_column(columns: Columns, which: Any) -> Column | None:
    return columns.table.column(which) if isinstance(which, int) else columns.table.find_column(to_str(which))


@COLUMNS.method("Contains")
def has_column(columns: Columns, name: str) -> bool:
    return columns.table.find_column(name) is not None


@COLUMNS.method("IndexOf")
def index_of_column(columns: Columns, which: Any) -> int:
    return position_of(columns.table.columns, columns.table.find_column(to_str(which)))


@COLUMNS.method("Remove", "RemoveAt")
def remove_column(columns: Columns, which: Any) -> None:
    column = columns.table.column(which)
    if column in columns.table.primary_key:
        raise invalid_argument("Cannot remove this column, because it's part of the primary key.")
    columns.table.columns.remove(column)
    columns.table.forget_names()
    column.table = None
    column.touch()


@ROWS.method("Add")
def add_row(rows: Rows, row: Row) -> None:
    insert_at(rows, row, len(rows.table.rows))


@ROWS.method("Add")
def add_values(rows: Rows, *values: Any) -> Row:
    row = Row(rows.table)
    row.fill(values)
    add_row(rows, row)
    return row


@ROWS.method("InsertAt")
def insert_at(rows: Rows, row: Row, position: int) -> None:
    rows.table.add(required(row, "row"), max(position, 0))


@VIEW.method("get_Item")
@ROWS.method("get_Item")
def get_row(rows: Rows, position: int) -> Any:
    items = rows.to_list()
    if not -len(items) <= position < len(items):
        return None
    return items[position]


@ROWS.method("Find")
def find(rows: Rows, key: Any) -> Row | None:
    table, values = rows.table, list(each(key))
    if not table.primary_key:
        raise data_error("Data", "Table doesn't have a primary key.")
    if len(values) != len(table.primary_key):
        raise invalid_argument(f"Expecting {len(table.primary_key)} value(s) for the key being indexed.")
    return table.index(table.primary_key).get(table.key_of(map(Column.admit, table.primary_key, values)))


@ROWS.method("Contains")
def has_row(rows: Rows, key: Any) -> bool:
    return find(rows, key) is not None


@ROWS.method("IndexOf")
def index_of_row(rows: Rows, row: Row) -> int:
    is_there = row is not None and row.table is rows.table and row.status != "Detached"
    return rows.table.place_of(row) if is_there else -1


@ROWS.method("Remove")
def remove_row(rows: Rows, row: Row) -> None:
    rows.table.remove(required(row, "row"))


@ROWS.method("RemoveAt")
def remove_row_at(rows: Rows, position: int) -> None:
    if not 0 <= position < len(rows.table.rows):
        raise net_error("System.IndexOutOfRangeException", f"There is no row at position {position}.")
    rows.table.remove(rows.table.rows[position])


@ROWS.method("Clear")
def clear_rows(rows: Rows) -> None:
    clear(rows.table)


@VIEW.constructor
def new_view(_: NetType, table: Table) -> DataView:
    return DataView(required(table, "table"))


expose(VIEW, "RowFilter", "condition", core.STRING)
expose(VIEW, "Sort", "order", core.STRING)
VIEW.prop("Table")(lambda view: view.table)
VIEW.lacks("AllowDelete AllowEdit AllowNew ApplyDefaultSort DataViewManager RowStateFilter")


@VIEW.method("ToTable")
def to_table(view: DataView, distinct: bool = False, *names: str) -> Table:
    columns = list(map(view.table.column, names)) or view.table.columns
    made = Table(view.table.name)
    for column in columns:
        add_named_column(Columns(made), column.name, column.data_type)
    seen = set()
    for row in view.rows():
        values = list(map(row.get, columns))
        if not distinct or view.table.key_of(values) not in seen:
            seen.add(view.table.key_of(values))
            add_values(Rows(made), *values)
    return made


ROW_VIEW.prop("Row")(lambda view: view.row)
ROW_VIEW.lacks("DataView IsEdit IsNew RowVersion")


@ROW_VIEW.method("get_Item")
def get_cell(view: RowView, column: Any) -> Any:
    return data_rows.get_item(view.row, column)


@ROW_VIEW.method("set_Item")
def set_cell(view: RowView, column: Any, value: Any) -> None:
    data_rows.set_item(view.row, column, value)
