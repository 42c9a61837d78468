"""Code that is compiled while a script runs: other script files, and text."""

from __future__ import annotations

from pathlib import Path

from grammar.decoding import make_source, read_source
from grammar.diagnostics import SourceError
from grammar.source import Source
from interpreter import ambient
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.loading import load
from interpreter.program import Program
from interpreter.scriptblock import ScriptBlock


def create_block(text: str) -> ScriptBlock:
    """`[scriptblock]::Create(text)`"""
    return ScriptBlock(_load(make_source("<text>", text), None).main, ambient.session().scope.realm.module)


def load_file(path: str, *, same_types: bool = False) -> Program:
    """With `same_types`, a file that has not changed since it defined its classes does not make new ones."""
    try:
        source = read_source(Path(path))
    except SourceError as error:
        raise _parse_error(error) from None
    job = ambient.session().job
    for defined in list(job.types.values()) if same_types else ():
        program: Program | None = getattr(defined, "program", None)
        if program is not None and program.source == source:
            return program
    return _load(source, job.cache)


def _load(source: Source, cache: Path | None) -> Program:
    try:
        program = load(source, cache=cache)
    except SourceError as error:
        raise _parse_error(error) from None
    job = ambient.session().job
    job.keep_spellings({key: name for key, name in program.compiled.spellings.items() if key not in job.spellings})
    return program


def _parse_error(error: SourceError) -> PSError:
    return net_error(f"{AUTOMATION}.ParseException", str(error), "ParseException", category="ParserError")
