"""What Group-Object, Measure-Object and Get-Member write."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from interpreter.dotnet.types import NetType, define_type
from interpreter.formatting.views import Column, ListView, TableView, WideView, add_views
from interpreter.values.base import Tracked


class Result(Tracked, tag="cmdlet result"):
    saved = ("net_type", "fields")

    def __init__(self, net_type: NetType, **fields: Any) -> None:
        self.net_type = net_type
        self.fields = fields

    def to_string(self) -> str:
        return str(self.fields.get("Definition", self.net_type.name))


def _define(name: str, properties: str, *, base: NetType | None = None, settable: bool = False) -> NetType:
    net_type = define_type(f"Microsoft.PowerShell.Commands.{name}", base=base)
    for field in properties.split():
        net_type.prop(field)(_getter(field))
        if settable:
            net_type.setter(field)(_setter(field))
    return net_type


def _getter(field: str) -> Callable[[Result], Any]:
    return lambda result: result.fields.get(field)


def _setter(field: str) -> Callable[[Result, Any], None]:
    return lambda result, value: result.fields.update({field: value})


GROUP_INFO = _define("GroupInfo", "Values Count Group Name")
GROUP_INFO_NO_ELEMENT = _define("GroupInfoNoElement", "", base=GROUP_INFO)
_STATISTICS = "Count Average Sum Maximum Minimum StandardDeviation Property"
NUMBER_MEASURE = _define("GenericMeasureInfo", _STATISTICS, settable=True)
OBJECT_MEASURE = _define("GenericObjectMeasureInfo", _STATISTICS, settable=True)
TEXT_MEASURE = _define("TextMeasureInfo", "Lines Words Characters Property", settable=True)
MEMBER_DEFINITION = _define("MemberDefinition", "TypeName Name MemberType Definition")

_COUNT_AND_NAME = Column("Count", width=5, align="right"), Column("Name", width=25)
add_views(
    GROUP_INFO, TableView(*_COUNT_AND_NAME, "Group"), ListView("Name", "Count", "Group", "Values"), WideView("Name")
)
add_views(GROUP_INFO_NO_ELEMENT, TableView(*_COUNT_AND_NAME))
add_views(MEMBER_DEFINITION, TableView("Name", "MemberType", "Definition", group=Column("TypeName")))
