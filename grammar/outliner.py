"""The walk over a tree that makes its grammar.outline.Outline."""

from __future__ import annotations

from dataclasses import dataclass, field

from grammar import nodes
from grammar.outline import Outline, WorkflowOutline
from grammar.queries import CHECKPOINT_COMMANDS, assigned_variables, command_name, defined_name, persist_parameter

_PREFERENCE = "pspersistpreference"
_DEFINITIONS = nodes.FunctionDefinition | nodes.ClassDefinition | nodes.EnumDefinition


@dataclass
class _Findings:
    """What one workflow holds, or the file outside all workflows."""

    outer: _Findings | None
    calls: set[str] = field(default_factory=set)
    persists: bool = False


def outline_of(script: nodes.Script) -> Outline:
    file = _Findings(None)
    workflows: dict[nodes.FunctionDefinition, _Findings] = {}
    functions: set[str] = set()
    pending: list[tuple[nodes.Node, _Findings]] = [(script, file)]
    while pending:
        node, findings = pending.pop()
        if isinstance(node, nodes.Command):
            if name := command_name(node):
                findings.calls.add(name)
            findings.persists |= persist_parameter(node) is not None
        elif isinstance(node, nodes.Assignment | nodes.Parameter):
            findings.persists |= _sets_preference(node)
        elif isinstance(node, nodes.FunctionDefinition):
            if node.kind == "workflow":
                findings = workflows[node] = _Findings(findings)
            else:
                functions.add(defined_name(node))
        pending += [(child, findings) for child in node.children()]

    statements = {statement for block in script.body.blocks for statement in block.body.statements}
    checkpoint_commands = CHECKPOINT_COMMANDS - functions - set(map(defined_name, workflows))
    checkpoints = {
        w: found.persists or not checkpoint_commands.isdisjoint(found.calls) for w, found in workflows.items()
    }
    # A workflow was met before those nested in it, so going backwards hands calls all the way out.
    for findings in reversed(workflows.values()):
        (findings.outer or file).calls |= findings.calls
    return Outline(
        workflows=tuple(
            WorkflowOutline(w.name, w.start, w in statements, checkpoints[w], frozenset(workflows[w].calls))
            for w in sorted(workflows, key=lambda workflow: workflow.start)
        ),
        functions=frozenset(functions),
        calls=frozenset(file.calls),
        is_script=not workflows or not all(isinstance(statement, _DEFINITIONS) for statement in statements),
    )


def _sets_preference(node: nodes.Assignment | nodes.Parameter) -> bool:
    if isinstance(node, nodes.Parameter):
        return node.name.lower() == _PREFERENCE
    return any(variable.name.lower() == _PREFERENCE for variable in assigned_variables(node.target))
