"""The end of a stream of objects: what Out-Default, Out-String and Out-File write."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from interpreter.formatting.formatter import Formatter
    from interpreter.formatting.layout import Layout

LINE_WIDTH = 80
"""PowerShell's, when its output is redirected. On the screen it leaves the last column free."""


class Display:
    """Formats objects as they come. Only the rows that size a table's columns are held back."""

    def __init__(
        self,
        write: Callable[[str], object],
        mask: Callable[[str], str] = str,
        *,
        width: int | None = None,
        on_screen: bool = True,
    ) -> None:
        """`mask` sees all text. Whatever it is, the job's secrets are masked in a cell that must be cut or wrapped.

        Text that is not `on_screen`, but for a string or a file, wraps its lists only at a `width` that is given.
        """
        self._write = write
        self._mask = mask
        self._width = width or LINE_WIDTH - on_screen
        self._list_width = self._width if width or on_screen else None
        self._stages: tuple[Formatter, Layout] | None = None

    def add(self, value: Any) -> None:
        kind = type(value)
        if (kind is str or kind is int or kind is bool) and not (self._stages and self._stages[1].held):
            self._write(self._clean(str(value)) + "\n")
        elif value is not None:
            self._open()[0].add(value)

    def flush(self) -> None:
        """Write the rows that are held. Later rows go on in the same table."""
        if self._stages:
            self._stages[1].flush()

    def close(self) -> None:
        """End the table or list that is open."""
        if self._stages:
            self._stages[0].close()
            self.flush()

    def abandon(self) -> None:
        """Leave the table or list open, for another process to go on with."""
        self.flush()
        self._stages = None

    def state(self) -> Any:
        """Plain data for `restore`. Rows that are held are not part of it, so `flush` first."""
        return self._stages and [stage.state() for stage in self._stages]

    def restore(self, state: Any) -> None:
        if state:
            formatter, layout = self._open()
            formatter.restore(state[0])
            layout.restore(state[1])

    def _open(self) -> tuple[Formatter, Layout]:
        if self._stages is None:
            from interpreter.formatting.formatter import Formatter, Request
            from interpreter.formatting.layout import Layout

            layout = Layout(self._write, self._clean, self._width, self._list_width)
            self._stages = Formatter(layout.add, Request()), layout
        return self._stages

    def _clean(self, text: str) -> str:
        if "\x1b" in text:
            text = re.sub(r"\x1b\[[0-9;]*m", "", text)  # Colours are for terminals, and this text is stored.
        return self._mask(text)


def render(values: Iterable[Any], width: int | None = None) -> str:
    """What Out-String gives."""
    pieces: list[str] = []
    display = Display(pieces.append, width=width, on_screen=False)
    for value in values:
        display.add(value)
    display.close()
    return "".join(pieces)
