"""Arranging format records as tables, lists and lines of text."""

from __future__ import annotations

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from interpreter.formatting.fitting import cut, fill, pad, share_out, span, wrap
from interpreter.formatting.records import FormatEnd, FormatEntry, FormatRecord, FormatStart, GroupEnd, GroupStart

MAX_HELD_ROWS = 2000
"""How many rows are measured to size a table's columns. PowerShell measures what arrives in 300 ms."""
MAX_HELD_LINES = 5
"""After so many lines of other text the table is taken to be over, so that it does not hold back a log."""
_USUAL_ACROSS = 2


class Layout:
    def __init__(
        self, write: Callable[[str], object], clean: Callable[[str], str], width: int, list_width: int | None
    ) -> None:
        self.write = write
        self.clean = clean
        self.width = width
        self.list_width = list_width
        self.start: FormatStart | None = None
        self.widths: list[int] | None = None
        """Those of the columns that fit, once the group's header is written."""
        self.measures = False
        """Whether columns are sized to their text. As in PowerShell, once one table's are, so are all later ones."""
        self.held: list[FormatEntry] = []
        """Entries that wait until the columns can be sized, or until a wide line is full."""

    def state(self) -> Any:
        return [self.start and self.start.state(), self.widths, self.measures]

    def restore(self, state: Any) -> None:
        start, self.widths, self.measures = state
        self.start = None if start is None else FormatStart(**start)

    def add(self, record: FormatRecord) -> None:
        if isinstance(record, FormatEntry):
            self._add_entry(FormatEntry(list(map(self.clean, record.cells)), record.labels, apart=record.apart))
        elif isinstance(record, FormatStart):
            self.flush()
            self.start, self.widths = record, None
            self.measures |= record.autosize or (record.shape == "table" and record.widths[:1] == [0])
        elif isinstance(record, GroupStart):
            self.widths = None
            self.write(f"\n{self.clean(record.heading)}\n\n" if record.heading else "\n")
        elif isinstance(record, GroupEnd):
            self.flush()
        elif isinstance(record, FormatEnd) and self.start:
            self.flush()
            if self.start.shape != "list":
                self.write("\n")
            self.start = None

    def _add_entry(self, entry: FormatEntry) -> None:
        start = self.start
        if start is None or start.shape in ("list", "text") or (entry.apart and not self.held):
            self.write(self._text_of(entry))
            return
        self.held.append(entry)
        if self.widths is None and self.measures:
            moved_on = entry.apart and all(held.apart for held in self.held[-MAX_HELD_LINES:])
            full = moved_on or len(self.held) >= MAX_HELD_ROWS
        else:
            full = start.shape == "table" or len(self.held) >= len(self.widths or range(start.across or _USUAL_ACROSS))
        if full:
            self.flush()

    def flush(self) -> None:
        held, self.held = self.held, []
        if not held or self.start is None:
            return
        if self.start.shape == "wide":
            self._write_wide(self.start, held)
        else:
            self._write_table(self.start, held)

    def _text_of(self, entry: FormatEntry) -> str:
        if entry.labels is None:
            return " ".join(entry.cells) + "\n"
        labels = list(map(self.clean, entry.labels))
        margin = max(map(span, labels), default=0)
        room = self.list_width and max(self.list_width - margin - 3, 10)
        indent = "\n" + " " * (margin + 3)
        lines = [
            f"{pad(label, margin, 'left')} : {indent.join(wrap(cell, room))}\n"
            for label, cell in zip(labels, entry.cells, strict=True)
        ]
        return "\n" * entry.apart + "".join(lines) + "\n"

    def _write_table(self, start: FormatStart, entries: list[FormatEntry]) -> None:
        late = self.widths is not None and self.measures
        header = ""
        if self.widths is None:
            labels = list(map(self.clean, start.labels))
            wanted = start.widths
            if self.measures:
                rows = [entry.cells for entry in entries if not entry.apart]
                wanted = [max(1, *map(span, column)) for column in zip(labels, *rows)]
            self.widths = share_out(wanted, self.width)
            if start.headers and self.widths:
                dashes = ["-" * min(span(label), width) for label, width in zip(labels, self.widths)]
                header = _wrapped_row(labels, self.widths, start.aligns) + _row(dashes, self.widths, start.aligns)
        row = _wrapped_row if start.wrap else _row
        for entry in entries:
            if entry.apart:
                text = self._text_of(entry)
            else:
                widths = self._widened(self.widths, entry.cells) if late else self.widths
                text = row(entry.cells, widths, start.aligns) if widths else ""
            self.write(header + text)
            header = ""

    def _widened(self, widths: list[int], cells: list[str]) -> list[int]:
        """A row that came too late to be measured pushes its columns aside, so that it loses no text."""
        wider = [max(width, span(cell)) for width, cell in zip(widths, cells)]
        fills_line = sum(widths) + len(widths) - 1 >= self.width
        return wider[:-1] + widths[-1:] if fills_line else wider

    def _write_wide(self, start: FormatStart, entries: list[FormatEntry]) -> None:
        cells = [entry.cells[0] for entry in entries if not entry.apart]
        if self.widths is None:
            longest = max(map(span, cells), default=1)
            across = start.across or (max(self.width // (longest + 1), 1) if self.measures else _USUAL_ACROSS)
            self.widths = share_out([0] * across, self.width)
        across = len(self.widths)
        for first in range(0, len(cells), across):
            line = (cells[first : first + across] + [""] * across)[:across]
            self.write(_row(line, self.widths, ["left"] * across))
        for entry in entries:
            if entry.apart:
                self.write(self._text_of(entry))


def _row(cells: list[str], widths: list[int], aligns: list[str]) -> str:
    fields = list(map(fill, cells, widths, aligns))
    if len(fields) == len(aligns):
        fields[-1] = pad(cut(cells[-1], widths[-1], aligns[-1]), widths[-1], aligns[-1], trailing=False)
    return " ".join(fields) + "\n"


def _wrapped_row(cells: list[str], widths: list[int], aligns: list[str]) -> str:
    columns = map(wrap, cells, widths)
    lines = (" ".join(map(pad, parts, widths, aligns)).rstrip() for parts in zip_longest(*columns, fillvalue=""))
    return "\n".join(lines) + "\n"
