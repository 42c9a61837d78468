"""XmlConvert, for the durations of ISO 8601 (`PT5M`) that Azure and the Task Scheduler speak."""

from __future__ import annotations

import re
from typing import Any

from interpreter.dotnet.text.faults import bad_format
from interpreter.dotnet.time.spans import DAY, HOUR, MINUTE, SECOND, TimeSpan
from interpreter.dotnet.types import define_type
from interpreter.errors import unsupported

XML_CONVERT = define_type("System.Xml.XmlConvert")
XML_CONVERT.lacks(
    "EncodeName DecodeName EncodeLocalName ToBoolean ToDateTime ToDateTimeOffset IsXmlChar VerifyXmlChars"
)

_DURATION = r"(-)?P(?!$)(?:{0}Y)?(?:{0}M)?(?:{0}D)?(?:T(?!$)(?:{0}H)?(?:{0}M)?(?:{0}(?:\.([0-9]+))?S)?)?"


@XML_CONVERT.method("ToTimeSpan", static=True)
def read_duration(text: str) -> TimeSpan:
    """A year counts as 365 days, and a month as 30."""
    found = re.fullmatch(_DURATION.format("([0-9]{1,10})"), text.strip())
    if found is None:
        raise bad_format(f"The string '{text}' is not a valid TimeSpan value.")
    sign, *numbers, fraction = found.groups("")
    years, months, days, hours, minutes, seconds = (int(number or 0) for number in numbers)
    days += (years + months // 12) * 365 + months % 12 * 30
    ticks = days * DAY + hours * HOUR + minutes * MINUTE + seconds * SECOND + int(fraction[:7].ljust(7, "0"))
    return TimeSpan(-ticks if sign else ticks)


@XML_CONVERT.method("ToString", static=True)
def write_duration(span: Any) -> str:
    if not isinstance(span, TimeSpan):
        raise unsupported("XmlConvert.ToString of anything but a TimeSpan", "Use the value's own ToString.")
    days, hours, minutes, seconds, fraction = span.parts()
    last = f"{seconds}.{fraction:07}".rstrip("0").rstrip(".") if fraction else seconds
    time = "".join(f"{amount}{unit}" for amount, unit in zip((hours, minutes, last), "HMS", strict=True) if amount)
    if not span.ticks:
        return "PT0S"
    return "-" * (span.ticks < 0) + "P" + (f"{days}D" if days else "") + (time and f"T{time}")
