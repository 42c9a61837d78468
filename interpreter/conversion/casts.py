"""`[type]$value`: choosing the conversion for a target type, and those of the language's own types."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from interpreter.conversion.costs import is_assignable
from interpreter.conversion.enums import to_enum
from interpreter.conversion.failures import failed, no_conversion, not_convertible, overflow
from interpreter.conversion.numbers import CLASSES, LIMITS, cast_number, numeric_value
from interpreter.conversion.text import to_str
from interpreter.conversion.truth import to_bool
from interpreter.dotnet import core
from interpreter.dotnet.names import find_type
from interpreter.dotnet.types import NetType, type_of
from interpreter.errors import PSError, net_error
from interpreter.lazy import Deferred
from interpreter.utf16 import units
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, NOTHING, elements
from interpreter.values.enums import EnumType, EnumValue
from interpreter.values.objects import PSObject, Reference
from interpreter.values.scalars import CHARS, INT32_MAX, INT32_MIN, OFF, ON, BigInteger, Char, NullString, Switch
from interpreter.values.tables import Hashtable

if TYPE_CHECKING:
    from interpreter.conversion import construction
else:
    construction = Deferred("interpreter.conversion.construction")

Converter = Callable[[Any], Any]
_WHOLE = frozenset(CLASSES[net_type] for net_type in LIMITS)
_PLAIN_REAL = re.compile(r"[0-9]{1,15}(?:\.[0-9]{1,20})?")


def convert(value: Any, net_type: NetType) -> Any:
    """A conversion to Void gives NOTHING."""
    return converter(net_type)(value)


def try_convert(value: Any, net_type: NetType) -> Any:
    """`convert`, or MISSING."""
    try:
        return converter(net_type)(value)
    except PSError as error:
        if error.fatal:
            raise
        return MISSING


@lru_cache(maxsize=1024)
def converter(net_type: NetType) -> Converter:
    if net_type in _CONVERTERS:
        return _CONVERTERS[net_type]
    if net_type in CLASSES:
        return _number_converter(net_type)
    if isinstance(net_type, EnumType):
        return partial(to_enum, enum=net_type)
    if net_type.element is not None and net_type.rank == 1:
        return partial(_to_array, net_type, net_type.element)
    if net_type.definition is core.NULLABLE:
        inner = converter(net_type.arguments[0])
        return lambda value: None if value is None else inner(value)
    return partial(_to_class, net_type)


def _number_converter(target: NetType) -> Converter:
    python, limits = CLASSES[target], LIMITS.get(target, range(0) if target is core.SINGLE else LIMITS[core.INT32])

    least, beyond, is_whole = limits.start, limits.stop, target in LIMITS

    def to_target(value: Any) -> Any:
        kind = type(value)
        if kind is python:
            return value
        if kind is int or (is_whole and kind in _WHOLE):
            number = value
        elif is_whole and kind is float and -1e18 < value < 1e18:
            number = round(value)
        elif is_whole and kind is str and len(value) < 19 and value.isdigit() and value.isascii():
            number = int(value)
        else:
            return cast_number(value, target)
        return python(number) if least <= number < beyond else cast_number(value, target)

    return to_target


def to_int(value: Any) -> int:
    kind = type(value)
    if kind is int:
        return value  # type: ignore[no-any-return]
    if kind is Char or kind is bool:
        return ord(value) if kind is Char else int(value)
    if kind is float and INT32_MIN <= value <= INT32_MAX:
        return round(value)  # type: ignore[no-any-return]
    if kind is str and len(digits := value.strip(" ")) < 10 and digits.isdigit() and digits.isascii():
        return int(digits)
    number = value.number if kind is EnumValue else value if kind in _WHOLE else None
    if number is not None and INT32_MIN <= number <= INT32_MAX:
        return int(number)
    return cast_number(value, core.INT32)  # type: ignore[no-any-return]


def object_from(table: Hashtable) -> PSObject:
    if not table.case_sensitive and {*map(type, table.keys.values())} == {str}:  # Both fold their names alike.
        made = PSObject(table.keys.copy(), table.values.copy())
    else:
        made = PSObject.of((to_str(key), item) for key, item in table.items())
    if table.empty:
        made.empty = {to_str(table.keys[folded]).lower() for folded in table.empty}
    return made


def to_custom_object(value: Any) -> Any:
    """The cast `[pscustomobject]`. As a constraint, that name means `[psobject]` and converts nothing."""
    if not isinstance(value, Hashtable):
        return value
    made = object_from(value)
    if "pstypename" in made.values:
        made.set_type_names(Array([to_str(made.values["pstypename"]), core.CUSTOM_OBJECT.name, core.OBJECT.name]))
        made.remove("pstypename")
    return made


def _to_string(value: Any) -> Any:
    kind = type(value)
    return value if kind is str else None if kind is NullString else to_str(value)


def _to_double(value: Any) -> Any:
    kind = type(value)
    is_plain = kind is float or kind in _WHOLE or (kind is str and _PLAIN_REAL.fullmatch(value))
    return float(value) if is_plain else cast_number(value, core.DOUBLE)


def _to_decimal(value: Any) -> Any:
    kind = type(value)
    if kind is Decimal:
        return value
    if kind in _WHOLE or (kind is str and len(value) < 10 and value.isdigit() and value.isascii()):
        return Decimal(value)
    return cast_number(value, core.DECIMAL)


def _to_char(value: Any) -> Char:
    if type(value) is int and 0 <= value <= 0xFFFF:
        return CHARS[chr(value)]
    if isinstance(value, str):
        if len(value) == 1 and value <= "\uffff":
            return CHARS[str(value)]
        cause = net_error("System.FormatException", "String must be exactly one character long.")
        raise failed(value, core.CHAR, "InvalidCastParseTargetInvocation", cause)
    number = numeric_value(value)
    if number is MISSING:
        raise no_conversion(value, core.CHAR)
    if type(value) in (bool, BigInteger) or not isinstance(number, int):
        raise failed(value, core.CHAR, "InvalidCastIConvertible", not_convertible(value, core.CHAR))
    if not 0 <= number <= 0xFFFF:
        raise failed(value, core.CHAR, "InvalidCastIConvertible", overflow(core.CHAR))
    return CHARS[chr(number)]


def _to_switch(value: Any) -> Switch:
    if value is None or type(value) is bool or type(value) is Switch:
        return ON if value else OFF
    raise no_conversion(value, core.SWITCH)


def _to_type(value: Any) -> NetType | None:
    if value is None or isinstance(value, NetType):
        return value
    if not isinstance(value, str | int | float):
        raise no_conversion(value, core.TYPE)
    name = to_str(value)
    found = find_type(name) if name else None
    if found is None:
        raise no_conversion(name, core.TYPE, "InvalidCastFromStringToType")
    return found


def _to_any_array(value: Any) -> Any:
    if value is None or type_of(value).element is not None:
        return value
    return _to_array(core.OBJECT_ARRAY, core.OBJECT, value)


def _to_array(target: NetType, element: NetType, value: Any) -> Any:
    if value is None or (type(value) is Array and value.net_type is target) or is_assignable(type_of(value), target):
        return value
    items = elements(value)
    if items is not None:
        return Array(items) if element is core.OBJECT else Array.of(element, map(converter(element), items))
    if element is core.CHAR and isinstance(value, str):
        return Array.of(element, map(CHARS.__getitem__, units(value)))
    try:
        return Array.of(element, [converter(element)(value)])
    except PSError as error:
        if error.record.error_id == "ConvertToFinalInvalidCastException":
            raise no_conversion(value, target) from None
        if hasattr(value, "net_type"):
            raise
        raise failed(value, target, "InvalidCastExceptionScalarToArray", error) from None


def _to_class(target: NetType, value: Any) -> Any:
    if value is None:
        if not target.is_value_type:
            return None
    elif type(value) is target.python or is_assignable(type_of(value), target):
        return value
    return construction.make(target, value)


_CONVERTERS: dict[NetType, Converter] = {
    core.OBJECT: lambda value: value,
    core.PSOBJECT: lambda value: value,
    core.STRING: _to_string,
    core.BOOLEAN: to_bool,
    core.INT32: to_int,
    core.DOUBLE: _to_double,
    core.DECIMAL: _to_decimal,
    core.CHAR: _to_char,
    core.SWITCH: _to_switch,
    core.TYPE: _to_type,
    core.ARRAY: _to_any_array,
    core.VOID: lambda _: NOTHING,
    core.REFERENCE: lambda value: value if type(value) is Reference else Reference(boxed=value),
}
