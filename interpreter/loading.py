"""From source to a program, through a cache that spares a known file both the parser and the compiler."""

from __future__ import annotations

import marshal
import os
import sys
from contextlib import suppress
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from grammar.outline import Outline
from grammar.source import Source
from interpreter.program import Compiled, Program


class Neighbours(NamedTuple):
    """The workflows of other files that a source calls, by lower-case name."""

    workflows: frozenset[str] = frozenset()
    checkpointing: frozenset[str] = frozenset()


ALONE = Neighbours()


def digest(text: str) -> str:
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def load(source: Source, neighbours: Neighbours = ALONE, cache: Path | None = None, *, checked: bool = True) -> Program:
    """Raises SourceError. Without `checked` the workflow rules are skipped, so that a new one never blocks a resume."""
    if cache is None:
        return Program(source, _compile(source, neighbours, checked))
    names = [sorted(group) for group in neighbours]
    entry = cache / f"{digest(f'{_compiler_version()}{names}{source.text}')}.code"
    try:
        code, offsets, outline, *rest = marshal.loads(entry.read_bytes())
        compiled = Compiled(code, offsets, Outline.from_plain(outline), *rest)
    except (OSError, EOFError, ValueError, TypeError):
        compiled = _compile(source, neighbours, checked)
        if checked:
            _store(entry, compiled)
    return Program(source, compiled)


@lru_cache(maxsize=256)
def _compile(source: Source, neighbours: Neighbours, checked: bool) -> Compiled:
    from interpreter.compiler import compile_source

    return compile_source(source, neighbours, checked)


def _store(entry: Path, compiled: Compiled) -> None:
    draft = entry.with_suffix(f".{os.getpid()}")
    with suppress(OSError):  # A cache that cannot be written costs only time.
        entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.touch(mode=0o600)
        draft.write_bytes(marshal.dumps(tuple(compiled._replace(outline=compiled.outline.to_plain()))))  # type: ignore[arg-type]
        draft.replace(entry)


@cache
def _compiler_version() -> str:
    """Changes whenever the parser or the compiler does, in a checkout as well as between releases."""
    root = Path(__file__).parent.parent
    stamps = [
        (status.st_mtime_ns, status.st_size)
        for package in ("grammar", "grammar/builder", "interpreter/compiler")
        for file in os.scandir(root / package)
        if file.is_file() and (status := file.stat())
    ]
    return f"{sys.implementation.cache_tag}{sorted(stamps)}"
