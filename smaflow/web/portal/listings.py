"""A runbook's source as coloured lines, and the lines that a job marks."""

from __future__ import annotations

import re
import time
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup, escape

from grammar.source import Position, Source
from runtime.model import Job

_LONGEST_COLOURED = 40_000
_COLOURING_SECONDS = 0.1
"""The lexer takes quadratic time on some texts, which are then left plain."""
_CLASSES = {
    "Token.Keyword": "keyword",
    "Token.Name.Builtin": "command",
    "Token.Name.Variable": "variable",
    "Token.Literal.String.Doc": "comment",
    "Token.Literal.String": "string",
    "Token.Comment": "comment",
}


class Mark(NamedTuple):
    tone: str
    text: str


class Listing(NamedTuple):
    name: str
    lines: Sequence[Markup]
    marks: dict[int, Mark]


def listing(source: Source, marks: dict[int, Mark] | None = None) -> Listing:
    text = source.text.removesuffix("\n")
    lines = (len(text) <= _LONGEST_COLOURED and _coloured(text)) or escape(text).split("\n")
    return Listing(source.name, lines, marks or {})


def job_listings(job: Job, sources: Sequence[Source], resumes: Iterable[Position]) -> list[Listing]:
    """The job's own file, and those of its children in which it failed or will resume."""
    marks: dict[str, dict[int, Mark]] = {source.name: {} for source in sources}
    for position in resumes:
        mark = Mark("warn", "resumes here") if job.at_rest else Mark("busy", "last checkpoint")
        marks.get(position.file, {})[position.line] = mark
    for name, lines in marks.items():
        if place := re.match(rf"{re.escape(name)}:(\d{{1,9}}):", job.exception or ""):
            both = int(place[1]) in lines
            lines[int(place[1])] = Mark("bad", "failed and resumes here" if both else "failed here")
    return [listing(source, marks[source.name]) for source in sources if source is sources[0] or marks[source.name]]


@lru_cache(64)
def _coloured(text: str) -> list[Markup] | None:
    from pygments.lexers.shell import PowerShellLexer

    lexer, lines = PowerShellLexer(), [""]
    deadline = time.thread_time() + _COLOURING_SECONDS
    for _, kind, token in lexer.get_tokens_unprocessed(text):
        if time.thread_time() > deadline:
            return None
        name = _class_of(str(kind), token)
        for place, piece in enumerate(token.split("\n")):
            if place:
                lines.append("")
            lines[-1] += f'<span class="{name}">{escape(piece)}</span>' if name and piece else str(escape(piece))
    return list(map(Markup, lines))


def _class_of(kind: str, token: str) -> str:
    if kind == "Token.Name" and token.lower() in ("workflow", "inlinescript", "parallel", "sequence"):
        return "keyword"
    return next((name for prefix, name in _CLASSES.items() if kind.startswith(prefix)), "")
