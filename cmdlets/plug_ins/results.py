"""From a plain Python value to a script's. Checkpoints hold only the latter, so a resume needs no plug-in's classes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import cache, singledispatch
from pathlib import PurePath
from typing import Any
from uuid import UUID

from cmdlets.plug_ins.arguments import field_names
from cmdlets.plug_ins.declaring import Credential
from interpreter import ambient
from interpreter.commands.cmdlet import pascal_case
from interpreter.conversion.decimals import fit
from interpreter.dotnet.security.credentials import PSCredential, SecureString
from interpreter.dotnet.text.guids import Guid
from interpreter.dotnet.time.dates import UNSPECIFIED, UTC, DateTime
from interpreter.dotnet.time.spans import MICROSECOND, TimeSpan
from interpreter.values.arrays import Array, byte_array
from interpreter.values.base import Value
from interpreter.values.objects import PSObject
from interpreter.values.scalars import INT32_MAX, INT32_MIN, BigInteger, Int64
from interpreter.values.tables import Hashtable, OrderedDictionary

_DEEPEST = 1000
_OBJECT_TYPES = ("System.Management.Automation.PSCustomObject", "System.Object")


def is_collection(value: Any) -> bool:
    """Whether it becomes an array."""
    is_single = isinstance(value, str | bytes | bytearray | Mapping | Value | Enum)
    return isinstance(value, Collection) and not is_single and field_names(type(value)) is None


def to_script(value: Any, depth: int = 0, table: type[Hashtable] = OrderedDictionary) -> Any:
    """Raises TypeError for what has no counterpart, and ValueError for what contains itself."""
    if value is None or type(value) in (str, bool, float) or isinstance(value, Value):
        return value
    if type(value) is int:
        return _whole_number(value)
    if depth > _DEEPEST:
        raise ValueError(f"The plug-in returned a value that contains itself, or is over {_DEEPEST} levels deep.")
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, Mapping):
        pairs = [(to_script(key, depth + 1), to_script(item, depth + 1, table)) for key, item in value.items()]
        return _table(table, pairs)
    kind: type = type(value)
    if kind is not Credential and (shape := _shape(kind)):
        names, fields = shape
        values = {key: to_script(getattr(value, field), depth + 1, table) for key, field in fields.items()}
        made = PSObject(names, values)
        made.type_names = Array([kind.__name__, *_OBJECT_TYPES])
        return made
    if is_collection(value):
        return Array([to_script(item, depth + 1, table) for item in value])
    return _scalar(value)


@cache
def _shape(kind: type) -> tuple[dict[str, str], dict[str, str]] | None:
    """The spelling and the Python name of each property, by its key."""
    fields = field_names(kind)
    if fields is None:
        return None
    public = {pascal_case(field).lower(): field for field in fields if not field.startswith("_")}
    return {key: pascal_case(field) for key, field in public.items()}, public


def _table(kind: type[Hashtable], pairs: list[tuple[Any, Any]]) -> Hashtable:
    table = kind(pairs)
    if len(table) < len(pairs):  # Keys that differ only in case must all stay.
        table = Hashtable()
        table.case_sensitive = True
        for key, value in pairs:
            table.put(key, value)
    return table


def _whole_number(number: int) -> int:
    if INT32_MIN <= number <= INT32_MAX:
        return int(number)
    return Int64(number) if int(number) in Int64.limits else BigInteger(number)


def _decimal(number: Decimal) -> Decimal:
    if not number.is_finite():
        raise ValueError(f"The plug-in returned the Decimal {number}, which .NET has no form for.")
    return fit(number)


def _credential(credential: Credential) -> PSCredential:
    if session := ambient.current():
        session.job.secrets.add(credential.password)
    return PSCredential(credential.user_name, SecureString(credential.password))


@singledispatch
def _scalar(value: Any) -> Any:
    raise TypeError(
        f"The plug-in returned a {type(value).__name__}, which a script cannot hold. "
        "Return plain values, such as a dict or a dataclass."
    )


_COUNTERPARTS: dict[type, Callable[[Any], Any]] = {
    int: _whole_number,
    float: float,
    str: str,
    Decimal: _decimal,
    bytes: byte_array,
    bytearray: byte_array,
    datetime: lambda moment: DateTime.from_python(moment, UTC if moment.utcoffset() == timedelta() else UNSPECIFIED),
    date: lambda day: DateTime.from_python(datetime.combine(day, time())),
    timedelta: lambda span: TimeSpan(span // timedelta(microseconds=1) * MICROSECOND),
    UUID: Guid,
    PurePath: str,
    Credential: _credential,
}
for _kind, _convert in _COUNTERPARTS.items():
    _scalar.register(_kind, _convert)
