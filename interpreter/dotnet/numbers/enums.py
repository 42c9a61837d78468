"""System.Enum: the members of every enum value, and the static ones that take an enum type."""

from __future__ import annotations

from typing import Annotated, Any

from interpreter.conversion.enums import names_of, read_names
from interpreter.conversion.numbers import LIMITS, underlying, wrap
from interpreter.dotnet.core import ENUM, STRING
from interpreter.dotnet.numbers.arguments import bad_argument, bad_format, require_same_type
from interpreter.dotnet.numbers.convertible import declare_convertible
from interpreter.dotnet.types import NetType, type_of
from interpreter.errors import PSError
from interpreter.values.arrays import Array
from interpreter.values.enums import EnumType, EnumValue
from interpreter.values.objects import Reference

declare_convertible(ENUM)


@ENUM.prop("value__")
def number(value: EnumValue) -> Any:
    return underlying(value)


@ENUM.method("ToString")
def format_enum(value: EnumValue, pattern: str, provider: Any = None) -> str:
    enum = value.net_type
    match pattern.upper():
        case "" | "G":
            return value.name
        case "D":
            return str(value.number)
        case "F":
            return EnumType(enum.name, enum.members, flags=True).name_of(value.number)
        case "X":
            size = LIMITS[enum.underlying].stop - LIMITS[enum.underlying].start
            return format(value.number % size, "X").zfill(size.bit_length() // 4)
    raise bad_format('Format string can be only "G", "g", "X", "x", "F", "f", "D" or "d".')


@ENUM.method("HasFlag")
def has_flag(value: EnumValue, flag: Annotated[EnumValue, ENUM]) -> bool:
    if flag is None or flag.net_type is not value.net_type:
        given = "null" if flag is None else flag.net_type
        raise bad_argument(f"The argument type, '{given}', is not the same as the enum type '{value.net_type}'.")
    return value.number & flag.number == flag.number


@ENUM.method("CompareTo")
def compare_to(value: EnumValue, other: Any) -> int:
    if other is None:
        return 1
    require_same_type(value, other)
    return int(value.number > other.number) - int(value.number < other.number)


def _enum(net_type: NetType) -> EnumType:
    if not isinstance(net_type, EnumType):
        raise bad_argument("Type provided must be an Enum. (Parameter 'enumType')")
    return net_type


def _number(enum: EnumType, value: Any) -> int:
    if type(value) is EnumValue and value.net_type is enum:
        return value.number
    if value is None or type_of(value) not in LIMITS:
        raise bad_argument("The value passed in must be an enum base or an underlying type for an enum.")
    return int(value)


@ENUM.method("GetNames", static=True)
def get_names(net_type: NetType) -> Array:
    return Array.of(STRING, names_of(_enum(net_type)))


@ENUM.method("GetValues", static=True)
def get_values(net_type: NetType) -> Array:
    enum = _enum(net_type)
    return Array.of(enum, [enum[name] for name in names_of(enum)])


@ENUM.method("GetName", static=True)
def get_name(net_type: NetType, value: Any) -> str | None:
    enum = _enum(net_type)
    wanted = _number(enum, value)
    return enum.name_of(wanted) if wanted in enum.members.values() else None


@ENUM.method("IsDefined", static=True)
def is_defined(net_type: NetType, value: Any) -> bool:
    enum = _enum(net_type)
    return value in enum.members if isinstance(value, str) else _number(enum, value) in enum.members.values()


@ENUM.method("GetUnderlyingType", static=True)
def get_underlying_type(net_type: NetType) -> NetType:
    return _enum(net_type).underlying


@ENUM.method("ToObject", static=True)
def to_object(net_type: NetType, value: Any) -> EnumValue:
    enum = _enum(net_type)
    return enum.of(wrap(_number(enum, value), enum.underlying))


@ENUM.method("Format", static=True)
def format_as(net_type: NetType, value: Any, pattern: str) -> str:
    return format_enum(to_object(net_type, value), pattern)


@ENUM.method("Parse", static=True)
def parse(net_type: NetType, text: str, ignore_case: bool = False) -> EnumValue:
    enum = _enum(net_type)
    found = read_names(text, enum, case_sensitive=not ignore_case)
    if found is None:
        raise bad_argument(f"Requested value '{text}' was not found.")
    return enum.of(found)


@ENUM.method("TryParse", static=True)
def try_parse_any_case(net_type: NetType, text: str, ignore_case: bool, result: Reference) -> bool:
    enum = _enum(net_type)
    try:
        found = parse(enum, text, ignore_case)
    except PSError:
        found = None
    result.set(found)
    return found is not None


@ENUM.method("TryParse", static=True)
def try_parse(net_type: NetType, text: str, result: Reference) -> bool:
    return try_parse_any_case(net_type, text, False, result)


@ENUM.method("TryParse", static=True)
def try_parse_into(text: str, result: Reference) -> bool:
    """The enum is that of the value which the variable already holds."""
    enum = _enum(type_of(result.get() or ""))
    found = read_names(text, enum, case_sensitive=True)
    result.set(enum.of(found or 0))
    return found is not None
