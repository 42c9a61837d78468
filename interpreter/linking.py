"""A runbook: the file that a job starts from, with every child runbook that it can reach."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path, PurePath
from typing import Protocol, TypeVar

from grammar.decoding import read_source
from grammar.diagnostics import Diagnostic, SourceError
from grammar.outline import Outline, checkpointing
from grammar.source import Source
from interpreter.commands.catalog import Catalog
from interpreter.errors import nearest
from interpreter.loading import Neighbours, load
from interpreter.program import Program
from interpreter.threads import on_deep_stack

Candidates = Callable[[str], Iterable[Source]]
"""The sources that may define a workflow of this lower-case name, the likeliest first."""

WORKFLOW_DEFINITION = r"(?im)(?:^|[;}>])(?:[^\S\n]|\ufeff)*+workflow\s+([^\s({]+)"
"""Finds the names that a text seems to define, without parsing it."""

KEYWORD_COMMANDS = frozenset({"inlinescript", "checkpoint-workflow", "persist", "suspend-workflow"})


class Outlined(Protocol):
    source: Source
    outline: Outline


_File = TypeVar("_File", bound=Outlined)


class Runbook:
    def __init__(self, programs: Sequence[Program], workflow: str | None, cache: Path | None) -> None:
        self.programs = tuple(programs)
        self.workflow = workflow
        """The one that the job runs; None for a script."""
        self.cache = cache
        self.sources = tuple(program.source for program in programs)
        main = programs[0]
        self.name = workflow or PurePath(main.source.name).stem
        self.has_workflows = any(program.outline.workflows for program in programs)
        defined = _top_level(main)
        is_idle = workflow is None and main.compiled.calls_outside_workflows.isdisjoint(map(str.lower, defined))
        self.uncalled = tuple(defined) if is_idle else ()
        """The workflows of a script that calls none of them."""
        called = {stored_script(name) for program in programs for name in program.outline.calls}
        self.stored_scripts = {each.path.lower(): each for each in programs if each.path.lower() in called}


def stored_script(command: str) -> str | None:
    """`name.ps1`, if the command is written as one script runbook calls another: `.\\Name.ps1`."""
    found = re.fullmatch(r"\.[/\\]([\w-]+\.ps1)", command.lower()) if command.startswith(".") else None
    return found[1] if found else None


def _top_level(program: Outlined) -> list[str]:
    return [workflow.name for workflow in program.outline.workflows if workflow.top_level]


def link(
    source: Source,
    commands: Catalog,
    *,
    workflow: str | None = None,
    candidates: Candidates = lambda name: (),
    cache: Path | None = None,
) -> Runbook:
    """Raises SourceError."""

    def build() -> Runbook:
        read = partial(load, cache=cache)
        programs = [read(source)]
        settled = set(KEYWORD_COMMANDS)
        for program in programs:
            settled.update(name.lower() for name in _top_level(program))
            own = program.outline.functions | {each.name.lower() for each in program.outline.workflows}
            for name in sorted(program.outline.calls - own - settled):
                if name not in settled and name not in commands and (child := find_child(name, candidates, read)):
                    if all(child.source != known.source for known in programs):
                        programs.append(child)
                    settled.update(each.lower() for each in _top_level(child))
        entry = entry_workflow(source, programs[0].outline, workflow)
        return Runbook(_acquaint(programs, cache, checked=True), entry, cache)

    return on_deep_stack(build)


def relink(sources: Sequence[Source], workflow: str | None, cache: Path | None = None) -> Runbook:
    """The runbook of a job that has started, from the sources that were pinned then."""

    def build() -> Runbook:
        programs = [load(source, cache=cache, checked=False) for source in sources]
        return Runbook(_acquaint(programs, cache, checked=False), workflow, cache)

    return on_deep_stack(build)


def find_child(name: str, candidates: Candidates, read: Callable[[Source], _File]) -> _File | None:
    """A file that is named like the workflow settles it. Among others, a choice would be a guess."""
    found: list[_File] = []
    for source in candidates(name):
        program = read(source)
        if name in map(str.lower, _top_level(program)):
            if PurePath(source.name).stem.lower() == name:
                return program
            found.append(program)
    if len({program.source.text for program in found}) > 1:
        first, other = found[0], found[-1]
        workflow = next(each for each in other.outline.workflows if each.name.lower() == name)
        message = f"the child runbook '{workflow.name}' is defined both here and in {first.source.name}"
        remedy = f"Name the right file {workflow.name}.ps1, or move the other out of the folder."
        raise SourceError([Diagnostic(other.source, workflow.start, workflow.start, message, remedy)])
    return found[0] if found else None


def _acquaint(programs: list[Program], cache: Path | None, *, checked: bool) -> list[Program]:
    """Compile again each file that calls another's workflows, now that it can be told which those are."""
    if len(programs) == 1:
        return programs
    pausing = checkpointing(program.outline for program in programs)
    everywhere = {name.lower() for program in programs for name in _top_level(program)}
    acquainted = []
    for program in programs:
        own = program.outline.functions | {name.lower() for name in _top_level(program)}
        foreign = (program.outline.calls & everywhere) - own
        neighbours = Neighbours(foreign, foreign & pausing)
        acquainted.append(load(program.source, neighbours, cache, checked=checked) if foreign else program)
    return acquainted


def entry_workflow(source: Source, outline: Outline, wanted: str | None) -> str | None:
    defined = {each.name.lower(): each.name for each in outline.workflows if each.top_level}
    if wanted is None:
        if outline.is_script or not defined:
            return None
        return defined.get(PurePath(source.name).stem.lower()) or list(defined.values())[-1]
    if wanted.lower() not in defined:
        remedy = nearest(wanted, defined.values()).strip() or f"It defines: {', '.join(defined.values()) or 'none'}."
        raise SourceError([Diagnostic(source, 0, 0, f"This file has no workflow named '{wanted}'.", remedy)])
    return defined[wanted.lower()]


def folder_candidates(folder: Path) -> Candidates:
    """The scripts of a folder whose text looks as if it defines the workflow. One named like it comes first."""

    @cache
    def index() -> dict[str, list[Source]]:
        found: dict[str, list[Source]] = {}
        with suppress(OSError):
            for path in sorted(path for path in folder.iterdir() if path.suffix.lower() == ".ps1" and path.is_file()):
                with suppress(SourceError):  # An unreadable neighbour matters only to a runbook that calls it.
                    source = read_source(path)
                    for name in re.findall(WORKFLOW_DEFINITION, source.text):
                        found.setdefault(name.lower(), []).append(source)
        return found

    def candidates(name: str) -> list[Source]:
        return sorted(index().get(name, ()), key=lambda source: PurePath(source.name).stem.lower() != name)

    return candidates
