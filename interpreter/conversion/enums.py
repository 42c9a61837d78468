"""Enum values from names, numbers and lists of names."""

from __future__ import annotations

import re
from functools import reduce
from operator import or_
from typing import Any

from interpreter.conversion.failures import failed, invalid_cast, no_conversion, not_convertible
from interpreter.conversion.numbers import cast_number, wrap
from interpreter.conversion.text import to_str
from interpreter.errors import PSError, runtime_error
from interpreter.values.base import elements
from interpreter.values.enums import EnumType, EnumValue
from interpreter.values.scalars import BigInteger, Char


def to_enum(value: Any, enum: EnumType) -> EnumValue:
    kind = type(value)
    if kind is str:
        return enum.by_key.get(value.lower()) or _from_text(value, enum)
    if kind is EnumValue and value.net_type is enum:
        return value  # type: ignore[no-any-return]
    if kind is int and value in enum.members.values():
        return enum.of(value)
    if value is None:
        raise _undefined("null", enum, "nullToEnumInvalidCast")
    if kind is bool or kind is Char or kind is BigInteger:
        raise failed(value, enum, "InvalidCastIConvertible", not_convertible(value, enum))
    if kind is EnumValue or isinstance(value, int):
        number = wrap(value.number if kind is EnumValue else value, enum.underlying)
        return _defined(number, enum, "UndefinedIntegerToEnum")
    items = elements(value)
    if items is not None:
        parts = list(items)
        if parts and all(type(part) is int for part in parts):
            return to_enum(reduce(or_, parts), enum)
        return _from_text(",".join(map(to_str, parts)), enum)
    if hasattr(value, "net_type"):
        raise no_conversion(value, enum)
    return _from_text(to_str(value), enum)


def names_of(enum: EnumType) -> list[str]:
    """In .NET's order, which is by number with the negative ones last."""
    return sorted(enum.members, key=lambda name: (enum.members[name] < 0, enum.members[name]))


def read_names(text: str, enum: EnumType, *, case_sensitive: bool = False) -> int | None:
    """The number that `Enum.Parse` reads from digits, or from whole names with commas between them."""
    if re.fullmatch(r"\s*[-+]?[0-9]{1,20}\s*", text):
        return int(cast_number(text, enum.underlying))
    number = 0
    for name in map(str.strip, text.split(",")):
        if name.lower() not in enum.by_key or (case_sensitive and name not in enum.members):
            return None
        number |= enum[name].number
    return number


def _from_text(text: str, enum: EnumType) -> EnumValue:
    number = read_names(text, enum)
    if number is not None:
        return _defined(number, enum, "EnumParseUndefined", text)
    matches = [name for name in names_of(enum) if name.lower().startswith(text.strip().lower())]
    if len(matches) == 1:
        return enum[matches[0]]
    if matches:
        message = (
            f"The identifier name {text} cannot be processed because it is either too similar or identical to the "
            f"following enumerator names: {', '.join(matches)}. Use a more specific identifier name."
        )
    else:
        message = (
            f"Unable to match the identifier name {text} to a valid enumerator name. "
            f"Specify one of the following enumerator names and try again:\n{', '.join(names_of(enum))}"
        )
    cause = runtime_error(message, "NoEnumNameMatch")
    raise failed(text, enum, "SubstringDisambiguationEnumParseThrewAnException", cause)


def _defined(number: int, enum: EnumType, error_id: str, text: str = "") -> EnumValue:
    numbers = enum.members.values()
    known = reduce(or_, numbers, 0)
    # PowerShell does not check an enum that has a negative member.
    if number in numbers or known < 0 or (enum.flags and number & known == number):
        return enum.of(number)
    raise _undefined(f'value "{text or number}"', enum, error_id)


def _undefined(shown: str, enum: EnumType, error_id: str) -> PSError:
    message = (
        f'Cannot convert {shown} to type "{enum}" due to enumeration values that are not valid. Specify one of the '
        f'following enumeration values and try again. The possible enumeration values are "{",".join(names_of(enum))}".'
    )
    return invalid_cast(message, error_id)
