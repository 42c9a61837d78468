"""What is wrong with a script, and how that is shown."""

from __future__ import annotations

from typing import NamedTuple

from grammar.source import Source

_MOST_SHOWN = 100
_EXCERPT_WIDTH = 120
_ELLIPSIS = "..."
# A script must not be able to steer the terminal that shows it. One character for one keeps the caret in place.
_PRINTABLE = {**dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], "\ufffd"), ord("\t"): " "}


class Diagnostic(NamedTuple):
    """One fault, at `source.text[start:end]`."""

    source: Source
    start: int
    end: int
    message: str
    remedy: str = ""
    code: str = ""
    """A stable name for the kind of fault, as listed in docs/workflow-rules.md."""

    def render(self) -> str:
        """`file:line:column: error: message`, then the line with a caret under the fault, then the remedy."""
        where = self.source.position(self.start) if self.source.text else self.source.name
        lines = [f"{where}: error: {self.message}" + (f" [{self.code}]" if self.code else "")]
        lines += [f"    {line}" for line in self._excerpt()]
        if self.remedy:
            lines.append(f"  {self.remedy}")
        return "\n".join(line.translate(_PRINTABLE) for line in lines)

    def _excerpt(self) -> list[str]:
        line = self.source.line_at(self.start).rstrip()
        if not line:
            return []
        column = self.source.position(self.start).column - 1
        first = min(len(line) - len(line.lstrip()), column)
        lead = ""
        if column - first > _EXCERPT_WIDTH * 3 // 4:
            first, lead = column - _EXCERPT_WIDTH // 2, _ELLIPSIS
        last = min(first + _EXCERPT_WIDTH, len(line))
        shown = lead + line[first:last] + (_ELLIPSIS if last < len(line) else "")
        width = min(self.end - self.start, last - column)
        return [shown, " " * (len(lead) + column - first) + "^" + "~" * (width - 1)]


class SourceError(Exception):
    """A script is refused before any of it runs. Takes diagnostics one by one or as one list."""

    def __init__(self, *found: Diagnostic | list[Diagnostic]) -> None:
        self.diagnostics = [each for item in found for each in (item if isinstance(item, list) else [item])]
        super().__init__(*self.diagnostics)

    def __str__(self) -> str:
        lines = [diagnostic.render() for diagnostic in self.diagnostics[:_MOST_SHOWN]]
        if len(self.diagnostics) > _MOST_SHOWN:
            lines.append(f"... and {len(self.diagnostics) - _MOST_SHOWN} more")
        return "\n".join(lines)
