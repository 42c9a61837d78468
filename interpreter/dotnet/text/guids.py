"""Guid."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from interpreter.dotnet.core import ICOMPARABLE, VALUE_TYPE
from interpreter.dotnet.text.faults import bad_argument, bad_format, declare_parsing, try_into
from interpreter.dotnet.text.ordering import declare_ordering
from interpreter.dotnet.types import NetType, define_type
from interpreter.formatting.views import ListView, TableView, add_views
from interpreter.values.arrays import Array, byte_array
from interpreter.values.base import MISSING, Frozen
from interpreter.values.objects import Reference

if TYPE_CHECKING:
    from uuid import UUID

_DASHED = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_FORMS = rf"[0-9a-f]{{32}}|{_DASHED}|\{{{_DASHED}\}}|\({_DASHED}\)"
_FIELDS = r"\{0x[0-9a-f]{8},(0x[0-9a-f]{4},){2}\{(0x[0-9a-f]{2},){7}0x[0-9a-f]{2}\}\}"


class Guid(Frozen):
    saved = ("digits",)
    may_gain_members = True
    is_own_id = False
    """Whether `.Id` and `.JobId` give the Guid itself. They are not listed, which would change its JSON."""

    def __init__(self, value: UUID | str) -> None:
        """From a UUID, or from its 32 digits in lower case."""
        self.digits = value if isinstance(value, str) else value.hex

    @classmethod
    def new(cls) -> Guid:
        from uuid import uuid4

        return cls(uuid4())

    @classmethod
    def parse(cls, text: str) -> Guid:
        text = text.strip().lower()
        if re.fullmatch(_FORMS, text) or re.fullmatch(_FIELDS, text := text.replace(" ", "")):
            return cls(re.sub(r"0x|[-{}(),]", "", text))
        if len(text) < 32:
            raise bad_format("Unrecognized Guid format.")
        raise bad_format("Guid should contain 32 digits with 4 dashes (xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx).")

    def state(self) -> Any:
        return super().state() | {"is_own_id": True} if self.is_own_id else super().state()

    def get_dynamic(self, name: str) -> Any:
        return self if self.is_own_id and name.lower() in ("id", "jobid") else MISSING

    def sort_key(self) -> str:
        return self.digits

    def to_string(self) -> str:
        digits = self.digits
        return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"

    def format(self, pattern: str) -> str:
        dashed = self.to_string()
        match pattern.upper():
            case "" | "D":
                return dashed
            case "N":
                return self.digits
            case "B":
                return f"{{{dashed}}}"
            case "P":
                return f"({dashed})"
            case "X":
                head = ",".join(f"0x{field}" for field in dashed.split("-")[:3])
                tail = ",".join(f"0x{self.digits[n : n + 2]}" for n in range(16, 32, 2))
                return f"{{{head},{{{tail}}}}}"
        raise bad_format('Format string can be only "D", "d", "N", "n", "P", "p", "B", "b", "X" or "x".')


GUID = define_type("System.Guid", Guid, base=VALUE_TYPE, interfaces=(ICOMPARABLE,))
EMPTY = Guid("0" * 32)

GUID.constant("Empty", EMPTY)
GUID.constant("AllBitsSet", Guid("f" * 32))
GUID.prop("Guid")(Guid.to_string)
GUID.prop("Variant")(lambda guid: int(guid.digits[16], 16))
GUID.prop("Version")(lambda guid: int(guid.digits[12], 16))
GUID.method("NewGuid", static=True)(lambda: Guid.new())
declare_parsing(GUID, Guid.parse, EMPTY)
declare_ordering(GUID)
add_views(GUID, TableView("Guid"), ListView("Variant", "Version", "Guid"))


def _swap_fields(data: bytes) -> bytes:
    """The first three fields are stored with their low byte first."""
    return data[3::-1] + data[5:3:-1] + data[7:5:-1] + data[8:]


@GUID.constructor
def empty(_: NetType) -> Guid:
    return EMPTY


@GUID.constructor
def from_text(_: NetType, text: str) -> Guid:
    return Guid.parse(text)


@GUID.constructor
def from_bytes(_: NetType, data: bytes) -> Guid:
    if len(data) != 16:
        raise bad_argument("Byte array for Guid must be exactly 16 bytes long.", "b")
    return Guid(_swap_fields(data).hex())


@GUID.method("ParseExact", static=True)
def parse_exact(text: str, form: str) -> Guid:
    guid = Guid.parse(text)
    if guid.format(form) != text.strip().lower():
        raise bad_format("Unrecognized Guid format.")
    return guid


@GUID.method("TryParseExact", static=True)
def try_parse_exact(text: str, form: str, result: Reference) -> bool:
    return try_into(result, lambda: parse_exact(text, form), EMPTY)


@GUID.method("ToByteArray")
def to_bytes(guid: Guid) -> Array:
    return byte_array(_swap_fields(bytes.fromhex(guid.digits)))


@GUID.method("ToString")
def to_string(guid: Guid, form: str = "", provider: Any = None) -> str:
    return guid.format(form)
