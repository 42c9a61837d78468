"""What a file defines and calls, as plain data that can be cached beside its compiled code.

Importing this module loads neither the parser nor the tree. The walk behind `outline` is in grammar.outliner.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from grammar.nodes import Script


class WorkflowOutline(NamedTuple):
    name: str
    """As it is spelled."""
    start: int
    top_level: bool
    """Defined by one of the file's own statements, not within another."""
    checkpoints: bool
    """It uses Checkpoint-Workflow, Persist, Suspend-Workflow or -PSPersist itself, or sets $PSPersistPreference."""
    calls: frozenset[str]
    """The constant command names anywhere in it, in lower case."""


class Outline(NamedTuple):
    workflows: tuple[WorkflowOutline, ...]
    """In the order of the text, nested ones included."""
    functions: frozenset[str]
    """The functions and filters defined anywhere, in lower case and without a scope prefix."""
    calls: frozenset[str]
    """The constant command names in the whole file, in lower case."""
    is_script: bool
    """It has top-level statements other than definitions, or no workflow at all."""

    def to_plain(self) -> tuple[Any, ...]:
        """The same in exact tuples, which is all that `marshal` takes."""
        return (tuple(map(tuple, self.workflows)), *self[1:])

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> Outline:
        return cls(tuple(map(WorkflowOutline._make, plain[0])), *plain[1:])

    def only_functions(self) -> frozenset[str]:
        """The names that mean a function in this file, even if another file has a workflow of that name."""
        return self.functions - {workflow.name.lower() for workflow in self.workflows}


def outline(script: Script) -> Outline:
    from grammar.outliner import outline_of

    return outline_of(script)


def checkpointing(outlines: Iterable[Outline]) -> frozenset[str]:
    """The lower-case names of the workflows that checkpoint, themselves or through workflows that they call."""
    callers: defaultdict[str, list[str]] = defaultdict(list)
    pending: list[str] = []
    for file in outlines:
        functions = file.only_functions()
        for workflow in file.workflows:
            if workflow.checkpoints:
                pending.append(workflow.name.lower())
            for callee in workflow.calls - functions:
                callers[callee].append(workflow.name.lower())
    found: set[str] = set()
    while pending:
        name = pending.pop()
        found.add(name)
        pending += callers.pop(name, ())
    return frozenset(found)
