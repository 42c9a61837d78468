"""A workflow's variable that an InlineScript reads without `$using:`, and so reads as null."""

from __future__ import annotations

from collections.abc import Iterator

from grammar import nodes, queries
from interpreter.automatic import COMPUTED, CONSTANTS
from smaflow.porting import values
from smaflow.porting.advice.flow import Advice, Flow
from smaflow.porting.codes import Code
from smaflow.porting.documents import Region

_ALWAYS_THERE = {name.lower() for name in (*CONSTANTS, *COMPUTED, "input", "matches", "this", "PSItem", "LastExitCode")}
_CAPTURES = ("outvariable", "errorvariable", "warningvariable", "pipelinevariable", "ov", "ev", "wv", "pv", "variable")


def missing_usings(flow: Flow) -> Iterator[Advice]:
    blocks = dict.fromkeys(call for step in flow.steps for call in step.calls if call.key == "inlinescript")
    for call in blocks:
        for block in call.blocks():
            region = flow.survey.document.region_at(block.start)
            if region.kind == "inlinescript" and region.outer is flow.workflow:
                yield from _in_block(flow, region)


def _in_block(flow: Flow, region: Region) -> Iterator[Advice]:
    settled = _ALWAYS_THERE | _set_by_commands(flow, region)
    loops = [each for each in flow.survey.statements_in(region.node) if isinstance(each, nodes.Loop)]
    for variable in sorted(region.reads, key=lambda variable: variable.start):
        name = variable.name.lower()
        if variable.qualifier or name in settled:
            continue
        settled.add(name)
        outside = flow.workflow.assigned.get(name, ())
        has_value = any(_done_at(each) <= region.node.start for each in outside[:2])
        if has_value and not any(_may_come_first(own, variable, loops) for own in region.assigned.get(name, ())):
            message = f"${variable.name} is empty here, because InlineScript does not see the workflow's variables"
            yield Advice(Code.MISSING_USING, variable, message, f"Write $using:{variable.name}.")


def _done_at(assignment: nodes.Node) -> int:
    return assignment.variable.end if isinstance(assignment, nodes.ForEach) else assignment.end


def _may_come_first(assignment: nodes.Node, read: nodes.Variable, loops: list[nodes.Loop]) -> bool:
    """Whether the block's own assignment gives this first mention its value, or is this mention."""
    if isinstance(assignment, nodes.Assignment) and assignment.start <= read.start < assignment.end:
        is_target = any(each is read for each in queries.assigned_variables(assignment.target))
        value = assignment.value
        reads_itself = any(isinstance(n, nodes.Variable) and _is_same(n, read) for n in value.walk())
        return is_target and assignment.operator == "=" and not reads_itself
    if isinstance(assignment, nodes.Increment):
        return False
    is_shared_loop = any(
        loop.start < read.start and assignment.end < loop.end and read.end < loop.end for loop in loops
    )
    return assignment.start <= read.start or (is_shared_loop and getattr(assignment, "operator", "=") == "=")


def _is_same(one: nodes.Variable, other: nodes.Variable) -> bool:
    return one.qualifier is None and one.name.lower() == other.name.lower()


def _set_by_commands(flow: Flow, region: Region) -> set[str]:
    names: set[str] = set()
    for call in flow.survey.calls_in(region.node):
        given = [call.arguments.get(key) for key in _CAPTURES]
        if call.key in ("set-variable", "new-variable"):
            given.append(call.arguments.name)
        names.update((values.constant_text(node, call.region) or "").lower().lstrip("+") for node in given)
        if call.node.operator == "." and call.routine:
            names.update(call.routine.assigned)
    return names
