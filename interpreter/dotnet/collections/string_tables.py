"""The dictionaries of text whose keys are kept in lower case: StringDictionary and DbConnectionStringBuilder."""

from __future__ import annotations

import re
from typing import Any

from interpreter.conversion import to_str
from interpreter.dotnet import core
from interpreter.dotnet.collections import dictionaries
from interpreter.dotnet.collections.common import Family, invalid_argument
from interpreter.dotnet.collections.pairs import entries_of
from interpreter.dotnet.types import NetType, define_type
from interpreter.values.base import MISSING, Tracked
from interpreter.values.tables import Hashtable


class StringDictionary(Tracked):
    """It is no IDictionary, so a pipeline unrolls it, and its keys are not properties."""

    saved = ("table",)

    def __init__(self) -> None:
        self.table = Hashtable()

    def elements(self) -> list[Any]:
        return entries_of(self.table)


STRINGS = define_type(
    "System.Collections.Specialized.StringDictionary", StringDictionary, interfaces=(core.IENUMERABLE,)
)
STRINGS.constructor(lambda _: StringDictionary())
STRINGS.prop("Count")(lambda strings: len(strings.table))
STRINGS.prop("Keys")(lambda strings: dictionaries.part_of(strings.table, of_keys=True))
STRINGS.prop("Values")(lambda strings: dictionaries.part_of(strings.table, of_keys=False))
STRINGS.method("GetEnumerator")(lambda strings: dictionaries.get_enumerator(strings.table))
STRINGS.method("ContainsKey")(lambda strings, key: to_str(key) in strings.table)
STRINGS.method("ContainsValue")(lambda strings, value: to_str(value) in strings.table.values.values())
STRINGS.method("get_Item")(lambda strings, key: strings.table.get(to_str(key)))
STRINGS.lacks("IsSynchronized SyncRoot")


@STRINGS.method("set_Item")
def put(strings: StringDictionary, key: str, value: str) -> None:
    strings.table.put(key.lower(), value)


@STRINGS.method("Add")
def add(strings: StringDictionary, key: str, value: str) -> None:
    dictionaries.add(strings.table, key.lower(), value)


@STRINGS.method("Remove")
def remove(strings: StringDictionary, key: str) -> None:
    strings.table.remove(key)


@STRINGS.method("Clear")
def clear(strings: StringDictionary) -> None:
    strings.table.clear()


class ConnectionString(Hashtable):
    """As in PowerShell, `$builder.ConnectionString = ...` sets a key of that name: `set_ConnectionString` parses."""

    def put(self, key: Any, value: Any) -> None:
        self.remove(key) if value is None else super().put(to_str(key), to_str(value))

    def to_string(self) -> str:
        return ";".join(f"{key.replace('=', '==')}={_quoted(value)}" for key, value in self.items())


_SETTING = re.compile(
    r"""[\s;]*+(?P<key>(?:[^=;]|==)+?)(?<!\s)\s*+=(?!=)\s*+
    (?:(?P<quote>["'])(?P<quoted>(?:(?!(?P=quote)).|(?P=quote){2})*)(?P=quote)|(?P<bare>(?!["'])(?:[^;]*[^;\s])?))\s*(?:;|\Z)""",
    re.VERBOSE | re.DOTALL,
)


def _quoted(value: str) -> str:
    if not re.search(r"""["'=;\s]""", value):
        return value
    return f"'{value}'" if '"' in value and "'" not in value else '"' + value.replace('"', '""') + '"'


BUILDER = define_type("System.Data.Common.DbConnectionStringBuilder", ConnectionString, interfaces=(core.IDICTIONARY,))
BUILDER.prop("ConnectionString")(ConnectionString.to_string)
BUILDER.prop("Count")(len)
BUILDER.prop("Keys")(lambda table: dictionaries.part_of(table, of_keys=True))
BUILDER.prop("Values")(lambda table: dictionaries.part_of(table, of_keys=False))
Family(BUILDER).flags(IsReadOnly=False, IsFixedSize=False)
BUILDER.lacks("BrowsableConnectionString")
BUILDER.method("ContainsKey", "ShouldSerialize")(dictionaries.contains_key)
BUILDER.method("Add", "set_Item")(dictionaries.set_item)
BUILDER.method("Remove")(dictionaries.remove)
BUILDER.method("Clear")(dictionaries.clear)
BUILDER.method("TryGetValue")(dictionaries.try_get_value)
BUILDER.method("GetEnumerator")(dictionaries.get_enumerator)


@BUILDER.constructor
def new_builder(_: NetType) -> ConnectionString:
    return ConnectionString()


@BUILDER.method("get_Item")
def get_setting(table: ConnectionString, keyword: str) -> Any:
    value = table.get(keyword, MISSING)
    if value is MISSING:
        raise invalid_argument(f"Keyword not supported: '{keyword}'.")
    return value


@BUILDER.setter("ConnectionString")
def parse(table: ConnectionString, text: str) -> None:
    settings, index, end = [], 0, len(text.rstrip("; \t\r\n"))
    while index < end:
        found = _SETTING.match(text, index)
        if found is None:
            message = (
                f"Format of the initialization string does not conform to specification starting at index {index}."
            )
            raise invalid_argument(message)
        quote = found["quote"]
        value = found["quoted"].replace(quote * 2, quote) if quote else found["bare"] or None
        settings.append((found["key"].replace("==", "=").lower(), value))
        index = found.end()
    table.clear()
    for key, value in settings:
        table.put(key, value)
