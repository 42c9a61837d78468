"""What the Format-* commands write: text that is ready to be laid out. They hold plain data and never change."""

from __future__ import annotations

from interpreter.dotnet.types import define_type
from interpreter.values.base import Tracked


class FormatRecord(Tracked):
    pass


class FormatStart(FormatRecord):
    saved = ("shape", "labels", "widths", "aligns", "autosize", "wrap", "headers", "across")

    def __init__(
        self,
        shape: str,
        labels: list[str],
        widths: list[int],
        aligns: list[str],
        *,
        autosize: bool = False,
        wrap: bool = False,
        headers: bool = True,
        across: int = 0,
    ) -> None:
        self.shape = shape
        self.labels = labels
        self.widths = widths
        self.aligns = aligns
        self.autosize = autosize
        self.wrap = wrap
        self.headers = headers
        self.across = across
        """How many entries Format-Wide is told to put on a line, or 0."""


class GroupStart(FormatRecord):
    saved = ("heading",)

    def __init__(self, heading: str = "") -> None:
        self.heading = heading


class FormatEntry(FormatRecord):
    saved = ("cells", "labels", "apart")

    def __init__(self, cells: list[str], labels: list[str] | None = None, *, apart: bool = False) -> None:
        self.cells = cells
        self.labels = labels
        """Of a list's lines."""
        self.apart = apart
        """It is no part of the table or list around it."""


class GroupEnd(FormatRecord):
    saved = ()


class FormatEnd(FormatRecord):
    saved = ()


_FORMAT = "Microsoft.PowerShell.Commands.Internal.Format"
_SHAPE_INFOS = {"table": "Table", "list": "ListView", "wide": "WideView", "text": "ComplexView"}
_CLASS_IDS = {
    FormatStart: "033ecb2bc07a4d43b5ef94ed5a35d280",
    GroupStart: "9e210fe47d09416682b841769c78b8a3",
    FormatEntry: "27c87ef9bbda4f709f6b4002fa4af63c",
    GroupEnd: "4ec4f0187cb04f4cb6973460dfe252df",
    FormatEnd: "cf522b78d86c486691226b40aa69e95c",
}
"""What people see when they export a table by mistake, and know it by."""

for _kind in _CLASS_IDS:
    _type = define_type(f"{_FORMAT}.{_kind.__name__}Data", _kind)
    _type.prop("ClassId2e4f51ef21dd47e99d3c952918aff9cd")(lambda record: _CLASS_IDS[type(record)])
FormatStart.net_type.prop("pageHeaderEntry", "pageFooterEntry", "autosizeInfo")(lambda _: None)
FormatStart.net_type.prop("shapeInfo")(lambda start: f"{_FORMAT}.{_SHAPE_INFOS[start.shape]}HeaderInfo")
FormatStart.net_type.prop("groupingEntry")(lambda _: None)
