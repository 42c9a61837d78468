"""System.Convert, which is stricter than a cast: it reads no `1kb`, and no fraction as a whole number."""

from __future__ import annotations

import binascii
import re
from decimal import Decimal
from functools import cache
from typing import Annotated, Any

from interpreter.conversion import convert, net_string
from interpreter.conversion.failures import not_convertible, overflow
from interpreter.conversion.numbers import LIMITS, NUMBER_TYPES, change_type, from_bits, numeric_value
from interpreter.dotnet import core
from interpreter.dotnet.names import require_type
from interpreter.dotnet.numbers.arguments import bad_argument, bad_format, out_of_range, portion
from interpreter.dotnet.numbers.booleans import parse_boolean
from interpreter.dotnet.numbers.convertible import TARGETS
from interpreter.dotnet.numbers.cultures import culture_of
from interpreter.dotnet.numbers.formats import format_number
from interpreter.dotnet.numbers.parsing import parse_number
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.types import NetType, define_type, type_of
from interpreter.errors import PSError, net_error
from interpreter.members import call_method, call_static, get_static
from interpreter.values.arrays import Array, byte_array
from interpreter.values.base import MISSING
from interpreter.values.enums import EnumValue, define_enum
from interpreter.values.scalars import Byte, Char, Int16, Int64

CONVERT = define_type("System.Convert")
LINE_BREAKS = define_enum("System.Base64FormattingOptions", "None InsertLineBreaks", flags=True)
Options = Annotated[EnumValue, LINE_BREAKS]
_CODES = "Empty Object DBNull Boolean Char SByte Byte Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal"
TYPE_CODE = define_enum(
    "System.TypeCode", {name: code for code, name in enumerate(f"{_CODES} DateTime".split())} | {"String": 18}
)
_NOTATIONS = {2: "b", 8: "o", 10: "d", 16: "x"}
_BASE64_LINE = 76


@CONVERT.method("ChangeType", static=True)
def change_to(value: Any, target: NetType, provider: Any = None) -> Any:
    """Unlike ToInt32 and its kin, it makes no zero of null."""
    if required(target, "conversionType").is_value_type and value is None:
        raise net_error("System.InvalidCastException", "Null object cannot be converted to a value type.")
    return None if value is None else change(value, target, provider)


def change(value: Any, target: NetType, provider: Any = None) -> Any:
    if target is core.STRING:
        return to_string(value, provider)
    if value is not None and type_of(value).is_a(target):
        return value
    if isinstance(value, str):
        return _from_text(value, target, provider)
    number = numeric_value(value)
    if number is MISSING and type_of(value).name != "System.DateTime":
        message = f"Unable to cast object of type '{type_of(value)}' to type 'System.IConvertible'."
        raise net_error("System.InvalidCastException", message)
    if number is not MISSING and target is core.BOOLEAN:
        return bool(number)
    if number is not MISSING and target in NUMBER_TYPES:
        return change_type(number, target)
    if target is core.CHAR and isinstance(number, int) and type(value) is not bool:
        if int(number) not in LIMITS[core.UINT16]:
            raise overflow(target)
        return Char(chr(number))
    if value is None:
        return get_static(target, "MinValue") if target.is_value_type else None
    raise not_convertible(value, target)


@CONVERT.method("ChangeType", static=True)
def change_by_code(value: Any, code: Annotated[EnumValue, TYPE_CODE], provider: Any = None) -> Any:
    return change(value, require_type(f"System.{code.name}"), provider)


def _from_text(text: str, target: NetType, provider: Any) -> Any:
    if type(text) is Char:
        if target not in LIMITS:
            raise not_convertible(text, target)
        return change_type(ord(text), target)
    if target in NUMBER_TYPES:
        return parse_number(text, target, None, culture_of(provider))
    if target is core.BOOLEAN:
        return parse_boolean(text)
    if target is not core.CHAR and target.name != "System.DateTime":
        raise not_convertible(text, target)
    try:
        return call_static(target, "Parse", [text] if provider is None else [text, provider])
    except PSError as error:
        error.record.exception = error.record.exception.inner or error.record.exception
        raise


def _declare_to(target: NetType) -> None:
    @CONVERT.method(f"To{target.short_name}", static=True)
    def to_target(value: Any, base_or_provider: Any = None) -> Any:
        if target in LIMITS and isinstance(base_or_provider, int | float | str):
            return _from_base(net_string(value), convert(base_or_provider, core.INT32), target)
        return change(value, target, base_or_provider)


for _target in TARGETS:
    _declare_to(_target)


@CONVERT.method("ToDateTime", static=True)
def to_date(value: Any, provider: Any = None) -> Any:
    return change(value, require_type("System.DateTime"), provider)


@CONVERT.method("ToString", static=True)
def to_string(value: Any, base_or_provider: Any = None) -> str:
    if isinstance(base_or_provider, int | float | str):
        narrow = type(value) in (int, Byte, Int16)
        return _in_base(value if narrow else convert(value, core.INT64), convert(base_or_provider, core.INT32))
    if isinstance(value, int | float | Decimal) and type(value) is not bool:
        return format_number(value, "", culture_of(base_or_provider))
    if base_or_provider is not None and value is not None and type_of(value).name == "System.DateTime":
        return str(call_method(value, "ToString", [base_or_provider]))
    return net_string(value)


def _notation(base: int) -> str:
    if base not in _NOTATIONS:
        raise bad_argument("Invalid Base.")
    return _NOTATIONS[base]


def _in_base(value: int | Int64, base: int) -> str:
    limits = LIMITS[type_of(value)]
    return format(value if base == 10 else value % (limits.stop - limits.start), _notation(base))


@cache
def _number_in(base: int) -> re.Pattern[str]:
    prefix = "(?:0x)?" if base == 16 else ""
    return re.compile(f"([-+]?){prefix}0*([{'0123456789abcdef'[:base]}]+)")


def _from_base(text: str, base: int, target: NetType) -> Any:
    _notation(base)
    if not text:
        raise out_of_range("value", "Specified argument was out of the range of valid values.")
    if text[0] == "-" and base != 10:
        raise bad_argument("String cannot contain a minus sign if the base is not 10.")
    found = _number_in(base).match(text.lower())
    if found is None:
        raise bad_format("Could not find any recognizable digits.")
    if found.end() < len(text):
        raise bad_format("Additional non-parsable characters are at the end of the string.")
    if len(found[2]) > 64:
        raise overflow(target)
    number = int(found[1] + found[2], base)
    return change_type(number, target) if base == 10 else from_bits(number, target)


@CONVERT.method("ToBase64String", static=True)
def to_base64(data: bytes, options: Options | None = None) -> str:
    text = binascii.b2a_base64(data, newline=False).decode()
    if options is None or not options.number:
        return text
    return "\r\n".join(text[start : start + _BASE64_LINE] for start in range(0, len(text), _BASE64_LINE))


@CONVERT.method("ToBase64String", static=True)
def part_to_base64(data: bytes, start: int, count: int, options: Options | None = None) -> str:
    return to_base64(portion(data, start, count), options)


@CONVERT.method("FromBase64String", static=True)
def from_base64(text: str) -> Array:
    bare = re.sub("[ \t\r\n]+", "", text)
    if len(bare) % 4 or not re.fullmatch("[A-Za-z0-9+/]*+={0,2}", bare):
        raise bad_format(
            "The input is not a valid Base-64 string as it contains a non-base 64 character, more than two padding "
            "characters, or an illegal character among the padding characters."
        )
    return byte_array(binascii.a2b_base64(bare))


@CONVERT.method("ToHexStringLower", static=True)
def to_lower_hex(data: bytes, start: int = 0, count: int | None = None) -> str:
    return portion(data, start, count).hex()


@CONVERT.method("ToHexString", static=True)
def to_hex(data: bytes, start: int = 0, count: int | None = None) -> str:
    return to_lower_hex(data, start, count).upper()


@CONVERT.method("FromHexString", static=True)
def from_hex(text: str) -> Array:
    if len(text) % 2:
        raise bad_format("The input is not a valid hex string as its length is not a multiple of 2.")
    if not re.fullmatch("[0-9A-Fa-f]*", text):
        raise bad_format("The input is not a valid hex string as it contains a non-hex character.")
    return byte_array(bytes.fromhex(text))


@CONVERT.prop("DBNull", static=True)
def database_null() -> Any:
    return get_static(require_type("System.DBNull"), "Value")


@CONVERT.method("IsDBNull", static=True)
def is_database_null(value: Any) -> bool:
    return value is not None and type_of(value).name == "System.DBNull"


@CONVERT.method("GetTypeCode", static=True)
def type_code(value: Any) -> EnumValue:
    if value is None:
        return TYPE_CODE["Empty"]
    net_type = value.net_type.underlying if type(value) is EnumValue else type_of(value)
    return TYPE_CODE.by_key.get(net_type.name.lower().removeprefix("system."), TYPE_CODE["Object"])
