"""From source to a program, through a cache that spares a known file both the parser and the compiler."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from grammar.source import Source
from interpreter.program import Compiled, Program


class Neighbours(NamedTuple):
    """The workflows of other files that a source calls, by lower-case name."""

    workflows: frozenset[str] = frozenset()
    checkpointing: frozenset[str] = frozenset()


ALONE = Neighbours()


def load(source: Source, neighbours: Neighbours = ALONE, cache: Path | None = None, *, checked: bool = True) -> Program:
    """Raises SourceError. Without `checked` the workflow rules are skipped, so that a new one never blocks a resume."""
    if cache is None:
        return Program(source, _compile(source, neighbours, checked))
    from interpreter.code_cache import CacheEntry

    entry = CacheEntry(cache, f"{[sorted(names) for names in neighbours]}{source.text}")
    compiled = entry.read()
    if compiled is None:
        compiled = _compile(source, neighbours, checked)
        if checked:
            entry.write(compiled)
    return Program(source, compiled)


@lru_cache(maxsize=256)
def _compile(source: Source, neighbours: Neighbours, checked: bool) -> Compiled:
    from interpreter.compiler import compile_source

    return compile_source(source, neighbours, checked)
