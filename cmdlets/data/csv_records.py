"""Cutting CSV text into records as PowerShell does.

Blanks before a field are dropped, and so are all but one after a single word. A quote counts only at the start of a
field, and an empty field at the very end of the text is no field unless it is quoted.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from io import StringIO

_QUOTED = re.compile(r'[^"]*+(?:""[^"]*+)*+')


def lines_of(pieces: Iterable[str]) -> Iterator[str]:
    """The lines of text that arrives in pieces, each with its own line end."""
    held: list[str] = []
    for piece in pieces:
        held.append(piece)
        if "\n" in piece or "\r" in piece:
            lines = StringIO("".join(held), newline="").readlines()
            held = [] if lines[-1].endswith("\n") else [lines.pop()]
            yield from lines
    yield from StringIO("".join(held), newline="")


class Splitter:
    def __init__(self, delimiter: str) -> None:
        self.delimiter = str(delimiter)
        self.between_quotes = f'"{delimiter}"'
        self.before_field = f"{delimiter} "
        self.blanks = " \t".replace(delimiter, "")
        self.lead = re.compile(f"[{self.blanks}]*")
        self.padded_word = re.compile(f'([^"{self.blanks}]++[{self.blanks}])[{self.blanks}]+')
        self.rest = re.compile(rf"[^{re.escape(delimiter)}\r\n]*")
        field, between = rf'"({_QUOTED.pattern})"|([^"{re.escape(delimiter)}]*+)', re.escape(delimiter)
        self.is_tidy = re.compile(f"(?:{field})(?:{between}(?:{field}))*+").fullmatch
        """Whether a line has quotes only around whole fields, and leaves none open."""
        self.tidy_fields = re.compile(f"{between}(?:{field})").findall

    def split(self, line: str, more: Iterator[str]) -> list[str]:
        """The fields of the record that starts with `line`. It goes on into `more` while a quote is open."""
        text = line.rstrip("\r\n")
        if '"' not in text:
            fields = text.split(self.delimiter)
            if self.before_field in text or "  " in text or "\t" in text or text[:1] == " ":
                fields = list(map(self._trim, fields))
        else:
            fields = text[1:-1].split(self.between_quotes)
            if text[0] == '"' == text[-1] and text.count('"') == 2 * len(fields):
                return fields
            if self.delimiter != '"' and self.is_tidy(text):
                pairs = self.tidy_fields(self.delimiter + text)
                fields = [self._trim(bare) if bare else quoted.replace('""', '"') for quoted, bare in pairs]
            else:
                fields, line = self._field_by_field(line, more)
        if not fields[-1] and not line.rstrip(self.blanks).endswith(("\n", "\r", '"')):
            fields.pop()
        return fields

    def _trim(self, field: str) -> str:
        field = field.lstrip(self.blanks)
        padded = self.padded_word.fullmatch(field) if field[-1:] in self.blanks else None
        return padded[1] if padded else field

    def _field_by_field(self, line: str, more: Iterator[str]) -> tuple[list[str], str]:
        fields, at = [], 0
        while True:
            at = _end(self.lead, line, at)
            quoted = None
            if line.startswith('"', at):
                quoted, line, at = _read_quoted(line, at + 1, more)
            end = _end(self.rest, line, at)
            rest = line[at:end]
            fields.append(self._trim(rest) if quoted is None else quoted + rest * bool(rest.strip(self.blanks)))
            if not line.startswith(self.delimiter, end):
                return fields, line
            at = end + 1


def _end(pattern: re.Pattern[str], line: str, at: int) -> int:
    found = pattern.match(line, at)
    return found.end() if found else at


def _read_quoted(line: str, at: int, more: Iterator[str]) -> tuple[str, str, int]:
    """The text up to the closing quote, the line which has that, and the place after it."""
    pieces = []
    while True:
        end = _end(_QUOTED, line, at)
        pieces.append(line[at:end])
        if end < len(line) or not line:
            return "".join(pieces).replace('""', '"'), line, min(end + 1, len(line))
        line, at = next(more, ""), 0
