"""From a script's value to the plain Python value that an annotation asks for. Each is a copy."""

from __future__ import annotations

import dataclasses
import re
from collections import abc
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from enum import Enum
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints
from uuid import UUID

from cmdlets.plug_ins.declaring import Credential
from interpreter import ambient
from interpreter.commands.cmdlet import pascal_case
from interpreter.conversion import convert, converter, to_str
from interpreter.dotnet import core
from interpreter.dotnet.io.items import Item
from interpreter.dotnet.security.credentials import CREDENTIAL, PSCredential, SecureString
from interpreter.dotnet.text.guids import GUID, Guid
from interpreter.dotnet.time.dates import DATE_TIME, UNSPECIFIED, DateTime, DateTimeOffset
from interpreter.dotnet.time.spans import MICROSECOND, TIME_SPAN, TimeSpan
from interpreter.dotnet.types import NetType
from interpreter.errors import PSError
from interpreter.members import find_property, get_member, property_names
from interpreter.paths import resolve_path
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, each
from interpreter.values.enums import EnumValue
from interpreter.values.objects import PSObject
from interpreter.values.scalars import BigInteger, Switch
from interpreter.values.tables import Hashtable

_COLLECTIONS: dict[Any, Callable[[Any], Any]] = {
    list: list,
    tuple: tuple,
    set: set,
    frozenset: frozenset,
    abc.Sequence: list,
    abc.Iterable: list,
}


class Reader(NamedTuple):
    type: NetType
    """What the binder and Get-Help take the parameter for."""
    convert: Callable[[Any], Any]
    """The binder's step, from any script value to one of that type."""
    finish: Callable[[Any], Any]
    choices: Sequence[str] = ()

    def read(self, value: Any) -> Any:
        return self.finish(self.convert(value))


def bare(hint: Any) -> Any:
    """Without `Annotated` and `| None`."""
    if get_origin(hint) is Annotated:
        return bare(get_args(hint)[0])
    others = [member for member in get_args(hint) if member is not NoneType]
    return bare(others[0]) if get_origin(hint) in (Union, UnionType) and len(others) == 1 else hint


def is_optional(hint: Any) -> bool:
    if get_origin(hint) is Annotated:
        return is_optional(get_args(hint)[0])
    return get_origin(hint) in (Union, UnionType) and NoneType in get_args(hint)


def reader_for(hint: Any) -> Reader:
    """Raises TypeError for an annotation that no script value fits."""
    reader = _reader_for(bare(hint))
    if not is_optional(hint):
        return reader
    return reader._replace(
        convert=lambda value: None if value is None else reader.convert(value),
        finish=lambda value: None if value is None else reader.finish(value),
    )


def _reader_for(hint: Any) -> Reader:
    kind, members = get_origin(hint) or hint, get_args(hint)
    if kind in _SCALARS:
        return _SCALARS[kind]
    if kind is Literal:
        return _choice({str(member): member for member in members})
    if kind in _COLLECTIONS and (kind is not tuple or members[1:] in ((), (...,))):
        return _collection(_COLLECTIONS[kind], reader_for(members[0] if members else Any))
    if kind in (dict, abc.Mapping):
        keys, values = map(reader_for, members or (Any, Any))
        return _of_object(lambda table: {keys.read(key): values.read(value) for key, value in _pairs(table)})
    if isinstance(kind, type) and issubclass(kind, Enum):
        return _choice(dict(kind.__members__))
    if isinstance(kind, type) and field_names(kind) is not None:
        return _of_object(lambda value: _record(kind, value))
    raise TypeError(f"a script cannot give a value of the type {getattr(hint, '__name__', hint)}")


def _of_type(net_type: NetType, finish: Callable[[Any], Any]) -> Reader:
    return Reader(net_type, converter(net_type), finish)


def _of_object(finish: Callable[[Any], Any]) -> Reader:
    return Reader(core.OBJECT, lambda value: value, finish)


def _collection(make: Callable[[Any], Any], item: Reader) -> Reader:
    def convert_all(value: Any) -> Array:
        return Array.of(item.type, () if value is None else map(item.convert, each(value)))

    return Reader(item.type.array(), convert_all, lambda items: make(map(item.finish, items)), item.choices)


def _choice(members: dict[str, Any]) -> Reader:
    by_key = {name.lower(): member for name, member in members.items()}

    def choose(text: str) -> Any:
        if text.lower() not in by_key:
            raise ValueError(f"'{text}' is not one of {', '.join(members)}.")
        return members.get(text, by_key[text.lower()])

    return Reader(core.STRING, to_str, choose, tuple(members))


@cache
def field_names(kind: type) -> tuple[str, ...] | None:
    """Of a dataclass, a named tuple or a pydantic model."""
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind))
    names = getattr(kind, "_fields" if issubclass(kind, tuple) else "model_fields", None)
    return None if names is None else tuple(names)


@cache
def _field_readers(kind: type) -> dict[str, Reader]:
    """Worked out at first use, because a class may refer to itself."""
    hints = get_type_hints(kind)
    computed = (
        {field.name for field in dataclasses.fields(kind) if not field.init} if dataclasses.is_dataclass(kind) else ()
    )
    return {name: reader_for(hints.get(name, Any)) for name in field_names(kind) or () if name not in computed}


def _record(kind: type, value: Any) -> Any:
    fields = {}
    for name, reader in _field_readers(kind).items():
        found = (find_property(value, spelling) for spelling in (pascal_case(name), name) if value is not None)
        if (given := next((each for each in found if each is not MISSING), MISSING)) is not MISSING:
            fields[name] = reader.read(given)
    if not fields and not isinstance(value, Hashtable | PSObject):
        raise TypeError(f"'{to_str(value)}' has none of the properties of a {kind.__name__}.")
    return kind(**fields)


def _pairs(table: Any) -> list[tuple[Any, Any]]:
    if isinstance(table, Hashtable):
        return list(table.items())
    if not isinstance(table, PSObject):
        raise TypeError(f"'{to_str(table)}' is neither a hashtable nor a custom object.")
    return [(name, get_member(table, name)) for name in property_names(table)]


def _whole_number(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch("-?[0-9]{19,4000}", value):
        return BigInteger(value)  # PowerShell's own conversion would round it by way of a Double.
    try:
        return convert(value, core.INT64)
    except PSError as failure:
        try:
            return convert(value, core.BIG_INTEGER)
        except PSError:
            raise failure from None


def _path_text(value: Any) -> str:
    return value.path.shown if isinstance(value, Item) else to_str(value)


def _moment(moment: DateTime | DateTimeOffset) -> datetime:
    if isinstance(moment, DateTime) and moment.kind == UNSPECIFIED:
        return moment.to_python()
    return moment.to_python().replace(tzinfo=timezone(_span(TimeSpan(moment.offset))))


def _span(span: TimeSpan) -> timedelta:
    return timedelta(microseconds=span.ticks // MICROSECOND)


def _credential(given: PSCredential | None) -> Credential:
    if given is None:
        raise TypeError("A credential is needed.")
    return Credential(given.user_name or "", given.password.text if given.password else "")


def to_python(value: Any) -> Any:
    """For `Any`. A value with no Python counterpart stays as it is, and can be handed back."""
    if value is None or type(value) in (bool, int, float, str, Decimal):
        return value
    if isinstance(value, Array):
        return bytes(value) if value.net_type.element is core.BYTE else [to_python(item) for item in value]
    if isinstance(value, Hashtable | PSObject):
        return {to_python(key): to_python(item) for key, item in _pairs(value)}
    return next((finish(value) for kind, finish in _COUNTERPARTS if isinstance(value, kind)), value)


_COUNTERPARTS: tuple[tuple[Any, Callable[[Any], Any]], ...] = (
    (int, int),
    (float, float),
    (str, str),
    (Switch, bool),
    (EnumValue, to_str),
    (DateTime | DateTimeOffset, _moment),
    (TimeSpan, _span),
    (Guid, lambda guid: UUID(guid.digits)),
    (Item, lambda item: Path(item.path.native)),
    (PSCredential, _credential),
    (SecureString, lambda secure: secure.text),
)

_SCALARS: dict[Any, Reader] = {
    Any: _of_object(to_python),
    object: _of_object(to_python),
    str: _of_type(core.STRING, str),
    bool: _of_type(core.BOOLEAN, bool),
    int: Reader(core.INT64, _whole_number, int),
    float: _of_type(core.DOUBLE, float),
    Decimal: _of_type(core.DECIMAL, Decimal),
    bytes: _of_type(core.BYTE.array(), lambda data: bytes(data or ())),
    datetime: Reader(DATE_TIME, lambda v: v if isinstance(v, DateTimeOffset) else convert(v, DATE_TIME), _moment),
    date: _of_type(DATE_TIME, lambda moment: moment.day),
    timedelta: _of_type(TIME_SPAN, _span),
    UUID: _of_type(GUID, to_python),
    Path: Reader(core.STRING, _path_text, lambda text: Path(resolve_path(ambient.session(), text))),
    Credential: _of_type(CREDENTIAL, _credential),
}
