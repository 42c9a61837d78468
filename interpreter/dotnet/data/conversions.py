"""XmlConvert: values and names as XML spells them."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import Annotated, Any

from interpreter.conversion import convert, net_string
from interpreter.conversion.numbers import LIMITS
from interpreter.dotnet import core
from interpreter.dotnet.data.date_text import iso_text
from interpreter.dotnet.names import require_type
from interpreter.dotnet.numbers.parsing import NUMBER_STYLES, parse_number
from interpreter.dotnet.text.faults import bad_format
from interpreter.dotnet.time.date_parsing import Reading, read_date
from interpreter.dotnet.time.dates import LOCAL, UNSPECIFIED, UTC, DateTime, DateTimeOffset
from interpreter.dotnet.time.durations import read_duration, write_duration
from interpreter.dotnet.time.spans import TimeSpan
from interpreter.dotnet.types import NetType, define_type, type_of
from interpreter.errors import net_error, unsupported
from interpreter.members import call_static
from interpreter.utf16 import rejoin
from interpreter.values.arrays import Array
from interpreter.values.enums import EnumValue, define_enum
from interpreter.values.scalars import Char

XML_CONVERT = define_type("System.Xml.XmlConvert")
DATE_MODE = define_enum("System.Xml.XmlDateTimeSerializationMode", "Local Utc Unspecified RoundtripKind")
Mode = Annotated[EnumValue, DATE_MODE]

_ROUND_TRIP = 128
_MOMENT = re.compile(
    r"(?=\d)(?:(\d{4})(?:(-\d\d)(-\d\d)?)?)?(?:(?(3)T|^)(\d\d:\d\d:\d\d(?:\.\d+)?))?([Zz]|[-+]\d\d:\d\d)?", re.A
)
_NUMBERS = (*LIMITS, core.SINGLE, core.DOUBLE, core.DECIMAL)
_ESCAPE = "x(?:[0-9A-Fa-f]{4}){1,2}_"


@XML_CONVERT.method("ToTimeSpan", static=True)
def to_span(text: str) -> TimeSpan:
    span = read_duration(text)
    if span is None:
        raise bad_format(f"The string '{text}' is not a valid TimeSpan value.")
    return span


@XML_CONVERT.method("ToBoolean", static=True)
def to_boolean(text: str) -> bool:
    if text.strip() not in ("true", "1", "false", "0"):
        raise bad_format(f"The string '{text}' is not a valid Boolean value.")
    return text.strip() in ("true", "1")


def _read_moment(text: str) -> Reading:
    """XML Schema's dates may stop at the year, the month or the day, or be only a time."""
    found = _MOMENT.fullmatch(text.strip())
    if found is None:
        raise bad_format(f"The string '{text}' is not a valid AllXsd value.")
    year, month, day, time, zone = found.groups("")
    date = f"{year}{month or '-01'}{day or '-01'}T" if year else ""
    return read_date(f"{date}{time or '00:00:00'}{zone}")


def _in_mode(moment: DateTime, mode: EnumValue) -> DateTime:
    if mode.name == "RoundtripKind":
        return moment
    kind = {"Local": LOCAL, "Utc": UTC}.get(mode.name, UNSPECIFIED)
    if UNSPECIFIED in (kind, moment.kind):
        return DateTime(moment.ticks, kind)
    return moment.to_utc() if kind == UTC else moment.to_local()


@XML_CONVERT.method("ToDateTime", static=True)
def to_date(text: str, mode: Mode) -> DateTime:
    return _in_mode(_read_moment(text).date_time(_ROUND_TRIP), mode)


@XML_CONVERT.method("ToDateTimeOffset", static=True)
def to_date_with_offset(text: str) -> DateTimeOffset:
    return _read_moment(text).with_offset()


def _to_number(text: str, wanted: NetType) -> Any:
    is_real = wanted in (core.DOUBLE, core.SINGLE)
    if is_real and text.strip() in ("INF", "-INF"):
        return convert(float(text), wanted)
    style = "Float" if is_real else "Integer"
    point = NUMBER_STYLES["AllowDecimalPoint"].number * (wanted is core.DECIMAL)
    return parse_number(text, wanted, NUMBER_STYLES[style].number | point)


def _declare_number(wanted: NetType) -> None:
    @XML_CONVERT.method(f"To{wanted.short_name}", static=True)
    def to_number(text: str) -> Any:
        return _to_number(text, wanted)


for _wanted in _NUMBERS:
    _declare_number(_wanted)


def read_value(text: str, wanted: NetType) -> Any:
    """What the text stands for in XML Schema. That of an array has blanks between the items."""
    if wanted in _NUMBERS:
        return _to_number(text, wanted)
    if wanted.element is core.BYTE:
        return call_static(require_type("System.Convert"), "FromBase64String", [text])
    if wanted.element:
        return Array.of(wanted.element, [read_value(item, wanted.element) for item in text.split()])
    match wanted.name:
        case "System.String" | "System.Object":
            return text
        case "System.Boolean":
            return to_boolean(text)
        case "System.DateTime":
            return to_date(text, DATE_MODE["RoundtripKind"])
        case "System.DateTimeOffset":
            return to_date_with_offset(text)
        case "System.TimeSpan":
            return to_span(text)
        case "System.Uri":
            return convert(text.strip(), wanted)
    raise net_error("System.InvalidCastException", f"XML has no form for a value of the type {wanted}.")


@XML_CONVERT.method("ToString", static=True)
def date_text(moment: DateTime, mode: Mode) -> str:
    return iso_text(_in_mode(moment, mode))


@XML_CONVERT.method("ToString", static=True)
def to_text(value: Any) -> str:
    if isinstance(value, TimeSpan):
        return write_duration(value)
    if type(value) is bool:
        return str(value).lower()
    if not isinstance(value, int | float | Decimal):
        kind = "null" if value is None else f"[{type_of(value)}]"
        raise unsupported(f"XmlConvert.ToString of {kind} alone", "Use the value's own ToString.")
    return net_string(value).replace("∞", "INF")


def _encode(name: str, allowed: str) -> str:
    unfit = rf"^[-.\d]|[^-.\w{allowed}]|[\U00010000-\U0010ffff]|_(?={_ESCAPE})"
    return re.sub(unfit, lambda found: f"_x{ord(found[0]):0{8 if found[0] > chr(0xFFFF) else 4}X}_", name)


@XML_CONVERT.method("EncodeName", static=True)
def encode_name(name: str) -> str:
    return _encode(name, ":")


@XML_CONVERT.method("EncodeLocalName", static=True)
def encode_local_name(name: str) -> str:
    return _encode(name, "")


@XML_CONVERT.method("DecodeName", static=True)
def decode_name(name: str) -> str:
    def decode(found: re.Match[str]) -> str:
        code = int(found[0][2:-1], 16)
        return chr(code) if code <= 0x10FFFF else found[0]

    return rejoin(re.sub(f"_{_ESCAPE}", decode, name))


@XML_CONVERT.method("IsXmlChar", static=True)
def is_xml_character(character: Char) -> bool:
    return character in "\t\n\r" or " " <= character < "\ud800" or "\ue000" <= character <= "\ufffd"
