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
define_type(f"{_FORMAT}.FormatStartData", FormatStart)
define_type(f"{_FORMAT}.GroupStartData", GroupStart)
define_type(f"{_FORMAT}.FormatEntryData", FormatEntry)
define_type(f"{_FORMAT}.GroupEndData", GroupEnd)
define_type(f"{_FORMAT}.FormatEndData", FormatEnd)
