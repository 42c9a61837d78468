"""The types of properties, and how their values are written. A time is milliseconds since 1970, in UTC."""

from __future__ import annotations

import re
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any
from urllib.parse import quote

NAMESPACE = "Orchestrator.ResourceModel"
CONTAINER = "OrchestratorApi"
ZERO = "00000000-0000-0000-0000-000000000000"
"""The only tenant, and the id of whatever has none."""

GUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_EPOCH = datetime(1970, 1, 1)
_MILLISECOND = timedelta(milliseconds=1)


class Kind(StrEnum):
    STRING = "Edm.String"
    GUID = "Edm.Guid"
    TIME = "Edm.DateTime"
    BOOLEAN = "Edm.Boolean"
    INT32 = "Edm.Int32"
    INT16 = "Edm.Int16"
    BYTE = "Edm.Byte"
    PAIRS = f"Collection({NAMESPACE}.NameValuePair)"

    @property
    def family(self) -> Kind:
        """Kinds of one family can be compared."""
        return Kind.INT32 if self in (Kind.INT16, Kind.BYTE) else self


def parse(kind: Kind, text: str) -> Any:
    """From Atom's form, or a literal's without its quotes. Raises ValueError."""
    match kind.family:
        case Kind.GUID if GUID.fullmatch(bare := text.strip().strip("{}")):
            return bare.lower()
        case Kind.TIME:
            return _parse_time(text.strip())
        case Kind.BOOLEAN if text.strip().lower() in ("true", "false", "1", "0"):
            return text.strip().lower() in ("true", "1")
        case Kind.INT32 if re.fullmatch(r"\s*[-+]?[0-9]{1,18}\s*", text):
            return int(text)
        case Kind.STRING:
            return text
    raise ValueError(text)


def _parse_time(text: str) -> float:
    if found := re.fullmatch(r"/Date\((-?[0-9]{1,15})(?:[-+][0-9]{4})?\)/", text):
        return int(found[1])
    # An unescaped + in a query has become a blank.
    moment = datetime.fromisoformat(re.sub(r"(?<=:[0-9]{2})([.0-9]*) (?=[0-9:]{5}$)", r"\1+", text))
    return (moment.replace(tzinfo=None) - _EPOCH - (moment.utcoffset() or timedelta())) / _MILLISECOND


def to_datetime(milliseconds: float) -> datetime:
    return (_EPOCH + _MILLISECOND * milliseconds).replace(tzinfo=UTC)


def time_text(milliseconds: float) -> str:
    """As SMA wrote it: with no zone, and no zeros at the end of its fraction."""
    return (_EPOCH + _MILLISECOND * milliseconds).isoformat(timespec="milliseconds").rstrip("0").rstrip(".")


def literal(kind: Kind, value: Any) -> str:
    """As a key or a skip token has it, escaped for an address."""
    if value is None:
        return "null"
    match kind:
        case Kind.GUID:
            return f"guid'{value}'"
        case Kind.TIME:
            return f"datetime'{time_text(value)}'"
        case Kind.STRING:
            return quote("'{}'".format(value.replace("'", "''")), safe="'", errors="replace")
    return str(value).lower()


def whole(text: str) -> str:
    """A script's string may hold half of a surrogate pair, which UTF-8 cannot."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
