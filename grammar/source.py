"""A script's text, and positions in it."""

from __future__ import annotations

from typing import NamedTuple


class Position(NamedTuple):
    """A place in a file as people count it: from 1."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Source(NamedTuple):
    """Decoded text whose lines end in LF alone. Every span in a tree or a checkpoint indexes `text`."""

    name: str
    """The file's path, or a label in angle brackets for text that has no file."""
    text: str

    def position(self, offset: int) -> Position:
        line_start = self.text.rfind("\n", 0, offset) + 1
        return Position(self.name, self.text.count("\n", 0, offset) + 1, offset - line_start + 1)

    def line_at(self, offset: int) -> str:
        end = self.text.find("\n", offset)
        return self.text[self.text.rfind("\n", 0, offset) + 1 : end if end >= 0 else None]
