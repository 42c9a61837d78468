"""Types that only carry a few properties."""

from __future__ import annotations

from typing import Any, NamedTuple

from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import AUTOMATION
from interpreter.values.base import Tracked


class Record(Tracked, tag="session record"):
    """It never changes."""

    saved = ("net_type", "fields", "text")

    def __init__(self, net_type: NetType, fields: dict[str, Any], text: str) -> None:
        self.net_type = net_type
        self.fields = fields
        self.text = text

    def to_string(self) -> str:
        return self.text or self.net_type.name


class RecordType(NamedTuple):
    net_type: NetType
    names: list[str]

    def make(self, *values: Any, text: str = "") -> Record:
        return Record(self.net_type, dict(zip(self.names, values, strict=True)), text)


def record_type(name: str, properties: str, *, lacks: str = "") -> RecordType:
    net_type = define_type(f"{AUTOMATION}.{name}")
    for field in properties.split():
        net_type.prop(field)(lambda record, field=field: record.fields[field])
    net_type.lacks(lacks)
    return RecordType(net_type, properties.split())
