"""DataSet: a list of named tables."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from interpreter.conversion import to_str
from interpreter.dotnet import core
from interpreter.dotnet.collections import data_tables
from interpreter.dotnet.collections.common import invalid_argument, required
from interpreter.dotnet.collections.data_model import Table, data_error
from interpreter.dotnet.collections.data_rows import expose
from interpreter.dotnet.types import NetType, define_type
from interpreter.values.arrays import Array
from interpreter.values.base import Tracked


class DataSet(Tracked):
    saved = ("name", "tables")

    def __init__(self, name: str) -> None:
        self.name = name
        self.tables = Array()


class Tables(Tracked):
    saved = ("owner",)

    def __init__(self, owner: DataSet) -> None:
        self.owner = owner

    def elements(self) -> Iterable[Any]:
        return self.owner.tables


DATA_SET = define_type("System.Data.DataSet", DataSet)
TABLES = define_type("System.Data.DataTableCollection", Tables, interfaces=(core.ICOLLECTION,))

expose(DATA_SET, "DataSetName", "name", core.STRING)
DATA_SET.prop("Tables")(Tables)
DATA_SET.lacks("CaseSensitive EnforceConstraints ExtendedProperties HasErrors Locale Namespace Prefix Relations")
DATA_SET.lacks("Container DefaultViewManager DesignMode IsInitialized RemotingFormat SchemaSerializationMode Site")
TABLES.lacks("IsReadOnly IsSynchronized SyncRoot")
TABLES.prop("Count")(lambda tables: len(tables.owner.tables))


@DATA_SET.constructor
def new_data_set(_: NetType, name: str = "NewDataSet") -> DataSet:
    return DataSet(name)


@DATA_SET.method("Clear")
def clear(data_set: DataSet) -> None:
    for table in data_set.tables:
        data_tables.clear(table)


@DATA_SET.method("AcceptChanges")
def accept_changes(data_set: DataSet) -> None:
    for table in data_set.tables:
        data_tables.accept_changes(table)


DATA_SET.method("Dispose")(data_tables.dispose)


@TABLES.method("Add")
def add(tables: Tables, table: Table) -> None:
    if required(table, "table").data_set is not None:
        raise invalid_argument("DataTable already belongs to a DataSet.")
    table.name = table.name or f"Table{len(tables.owner.tables) + 1}"
    if contains(tables, table.name):
        raise data_error("DuplicateName", f"A DataTable named '{table.name}' already belongs to this DataSet.")
    table.data_set = tables.owner
    table.touch()
    tables.owner.tables.append(table)


@TABLES.method("Add")
def add_named(tables: Tables, name: str = "") -> Table:
    table = Table(name)
    add(tables, table)
    return table


@TABLES.method("get_Item")
def get_item(tables: Tables, which: Any) -> Any:
    known = tables.owner.tables
    if isinstance(which, int):
        return known[which] if -len(known) <= which < len(known) else None
    return next((table for table in known if table.name.lower() == to_str(which).lower()), None)


@TABLES.method("Contains")
def contains(tables: Tables, name: str) -> bool:
    return get_item(tables, name) is not None


@TABLES.method("Remove", "RemoveAt")
def remove(tables: Tables, which: Any) -> None:
    table = get_item(tables, which.name if isinstance(which, Table) else which)
    if table is None:
        raise invalid_argument(f"Table '{to_str(which)}' does not belong to this DataSet.")
    tables.owner.tables.remove(table)
    table.data_set = None
    table.touch()
