"""`# sma: allow CODE` silences advice on the statement that it follows, opens, or stands above."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict

from grammar import nodes
from interpreter.lazy import lazy
from smaflow.porting.calls import Spans, within
from smaflow.porting.documents import Document

_COMMENT = re.compile(r"#[^\S\n]*sma:[^\S\n]*allow[^\S\n]+([\w-]+(?:[^\S\n]*,[^\S\n]*[\w-]+)*)", re.IGNORECASE)


class Allowances:
    def __init__(self, document: Document) -> None:
        self._document = document
        covered: defaultdict[str, list[nodes.Node]] = defaultdict(list)
        for comment in _COMMENT.finditer(document.source.text):
            for code in comment[1].lower().split(","):
                covered[code.strip()] += self._covered_by(comment.start())
        self._spans = {code: Spans(spans) for code, spans in covered.items()}

    def cover(self, code: str, offset: int) -> bool:
        return code in self._spans and nodes.Node(offset, offset) in self._spans[code]

    def _covered_by(self, offset: int) -> list[nodes.Node]:
        document = self._document
        start = offset - document.lines.position(offset).column + 1
        line, code = nodes.Node(start, offset + 1), document.source.text[start:offset].strip()
        if code and not code.endswith("{"):
            return [line, *within(self._by_end, line, lambda statement: statement.end)]
        following = bisect_left(document.statements, start, key=lambda statement: statement.start)
        return [line, *document.statements[following : following + 1]]

    @lazy
    def _by_end(self) -> list[nodes.Statement]:
        return sorted(self._document.statements, key=lambda statement: statement.end)
