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
    return Program(source, _compile(source, neighbours, cache, checked))


@lru_cache(maxsize=256)
def _compile(source: Source, neighbours: Neighbours, cache: Path | None, checked: bool) -> Compiled:
    entry = None
    if cache is not None:
        from interpreter.code_cache import CacheEntry

        content = f"{[sorted(names) for names in neighbours]}{source.text}"
        entry = CacheEntry(cache, content)
        compiled = entry.read()
        if compiled is None and not checked:  # Kept apart, so that a new job is still held to the rules.
            entry = CacheEntry(cache, f"unchecked {content}")
            compiled = entry.read()
        if compiled is not None:
            return compiled
    from interpreter.compiler import compile_source

    compiled = compile_source(source, neighbours, checked)
    if entry is not None:
        entry.write(compiled)
    return compiled
