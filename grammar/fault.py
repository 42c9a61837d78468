"""A fault found by code that sees tokens or nodes, but not the file they came from."""

from __future__ import annotations

from grammar.diagnostics import Diagnostic
from grammar.source import Source


class Fault(Exception):
    def __init__(self, start: int, end: int, message: str, remedy: str = "", code: str = "syntax") -> None:
        super().__init__(message)
        self.start, self.end, self.message, self.remedy, self.code = start, end, message, remedy, code

    def in_source(self, source: Source) -> Diagnostic:
        return Diagnostic(source, self.start, self.end, self.message, self.remedy, self.code)
