"""What a workflow may not do, found before anything runs.

This is apart from parsing because a resume skips it: a rule added later must never block a job that has begun.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from grammar import nodes, queries, refusals
from grammar.diagnostics import Diagnostic, SourceError
from grammar.outline import outline
from grammar.source import Source

_FOREIGN_SCOPES = frozenset({"global", "script", "local", "private", "using"})
_RUNTIME_VARIABLES = frozenset(
    {"pspersist", "input", "psrunningtimeoutsec", "pselapsedtimeoutsec", "pscomputername", "pscredential", "psport"}
    | {"psusessl", "psallowredirection", "psapplicationname", "psconfigurationname", "psconnectionuri"}
    | {"psauthentication", "psauthenticationlevel", "pscertificatethumbprint", "pssessionoption"}
    | {"psconnectionretrycount", "psconnectionretryintervalsec", "psparametercollection"}
)
_GENERIC_ACTIVITY = re.compile(r"(?!get-psworkflowdata\[)[\w.-]+\[.+\]")
_REQUIRED_ASSEMBLY = re.compile(r"(?<!\S)[-–—―]assembly\b", re.IGNORECASE)
_INLINESCRIPT, _FUNCTION, _SCRIPT_BLOCK = "InlineScript", "a function", "a script block"
_PARALLEL, _PARALLEL_LOOP = "'parallel'", "'foreach -parallel'"


def check(source: Source, script: nodes.Script, checkpointing: frozenset[str]) -> None:
    """Raise SourceError with every broken rule. `checkpointing` is grammar.outline.checkpointing of the files used."""
    if found := _Checker(source, script, checkpointing).run():
        raise SourceError(found)


@dataclass
class _Workflow:
    name: str
    parameters: set[str]
    defined: set[str] = field(default_factory=set)


@dataclass
class _Scope:
    """The variables that a workflow, a parallel or sequence block, or a parallel item has assigned so far."""

    owner: str
    outer: _Scope | None
    names: set[str] = field(default_factory=set)

    def is_assigned_outside(self, name: str) -> bool:
        scope = self.outer
        while scope and name not in scope.names:
            scope = scope.outer
        return scope is not None


class _Place(NamedTuple):
    """Where a node stands."""

    workflow: _Workflow | None = None
    scope: _Scope | None = None
    """Set in a workflow's own body, and nowhere else."""
    plain: str | None = None
    """What kind of plain code this is, in words; None in a workflow's body and at the top of a script."""
    in_expression: bool = False
    steerable: tuple[nodes.Loop | nodes.Parallel, ...] = ()
    """What a `break` or `continue` would meet on its way out, outermost first."""

    def expression(self) -> _Place:
        return self if self.in_expression else self._replace(in_expression=True)

    def plain_code(self, kind: str) -> _Place:
        """A script block within InlineScript or a function is as cut off as they are, so it goes by their name."""
        return _Place(self.workflow, plain=self.plain if self.plain and kind == _SCRIPT_BLOCK else kind)

    def inner_scope(self, owner: str) -> _Place:
        return self._replace(scope=_Scope(owner, self.scope)) if self.scope else self

    def within(self, construct: nodes.Loop | nodes.Parallel) -> _Place:
        return self._replace(steerable=(*self.steerable, construct)) if self.scope else self


# A visit yields the nodes to go through before it continues, so that a deep tree needs no deep stack.
_Visit = Iterator[tuple[nodes.Node | None, _Place]]


def _each_child(node: nodes.Node, place: _Place) -> _Visit:
    return ((child, place) for child in node.children())


def _operands(node: nodes.Node, place: _Place) -> _Visit:
    return _each_child(node, place.expression())


class _Checker:
    def __init__(self, source: Source, script: nodes.Script, checkpointing: frozenset[str]) -> None:
        file = outline(script)
        self._source = source
        self._script = script
        self._defined = file.functions | {workflow.name.lower() for workflow in file.workflows}
        self._checkpoint_commands = queries.CHECKPOINT_COMMANDS - self._defined
        self._checkpointing = checkpointing - file.only_functions()
        self._workflow_names: set[str] = set()
        self._found: list[Diagnostic] = []

    def run(self) -> list[Diagnostic]:
        visitors = self._visitors()
        visits = [_each_child(self._script.body, _Place())]
        while visits:
            for node, place in visits[-1]:
                if node and type(node) is not nodes.String:
                    visits.append(visitors.get(type(node), _operands)(node, place))
                    break
            else:
                visits.pop()
        for line in self._script.requires:
            if self._workflow_names and _REQUIRED_ASSEMBLY.search(line.text):
                self._refuse(line, refusals.WORKFLOW_FOUNDATION, "an activity assembly")
        return sorted(self._found, key=lambda diagnostic: diagnostic.start)

    def _visitors(self) -> dict[type, Callable[[Any, _Place], _Visit]]:
        """The children of any other node are inside an expression."""
        holding_statements = (nodes.NamedBlock, nodes.Block, nodes.If, nodes.IfClause, nodes.Try, nodes.Catch)
        return {
            **dict.fromkeys([*holding_statements, nodes.SwitchClause, nodes.Return], _each_child),
            **dict.fromkeys([nodes.While, nodes.Do, nodes.For], self._loop),
            nodes.Assignment: self._assignment,
            nodes.Configuration: self._configuration,
            nodes.ForEach: self._foreach,
            nodes.FunctionDefinition: self._definition,
            nodes.Increment: self._increment,
            nodes.Jump: self._jump,
            nodes.MethodDefinition: self._method,
            nodes.Parallel: self._parallel,
            nodes.Pipeline: self._pipeline,
            nodes.ScriptBlock: self._script_block,
            nodes.Sequence: self._sequence,
            nodes.Switch: self._switch,
            nodes.Trap: self._trap,
            nodes.Variable: self._variable,
        }

    def _refuse(self, node: nodes.Node, refusal: refusals.Refusal, what: str = "", where: str = "") -> None:
        message, remedy = (text.format(what=what, where=where) for text in (refusal.message, refusal.remedy))
        self._found.append(Diagnostic(self._source, node.start, node.end, message, remedy, refusal.code))

    def _text(self, node: nodes.Node) -> str:
        return self._source.text[node.start : node.end]

    # Definitions and plain code

    def _definition(self, definition: nodes.FunctionDefinition, place: _Place) -> _Visit:
        self._check_unique(definition, place)
        if definition.kind != "workflow":
            return _each_child(definition.body, place.plain_code(_FUNCTION))
        # A script's own blocks may define workflows, as Pester tests do. Those are then called without checkpoints.
        if place.plain and (place.workflow or place.plain != _SCRIPT_BLOCK):
            self._refuse(definition, refusals.KEYWORD_IN_PLAIN_CODE, "a workflow's definition", place.plain)
        for block in definition.body.blocks:
            if block.name != "end":
                self._refuse(block, refusals.NAMED_BLOCK, f"'{block.name}'")
        parameters = definition.body.params.parameters if definition.body.params else []
        workflow = _Workflow(definition.name, {parameter.name.lower() for parameter in parameters})
        return _each_child(definition.body, _Place(workflow, _Scope("the workflow", None)))

    def _check_unique(self, definition: nodes.FunctionDefinition, place: _Place) -> None:
        name = queries.defined_name(definition)
        siblings = place.workflow.defined if place.workflow and place.scope else set()
        if place.workflow and name in siblings:
            self._refuse(
                definition, refusals.DEFINED_TWICE, f"'{definition.name}'", f"workflow '{place.workflow.name}'"
            )
        elif definition.kind == "workflow" and name in self._workflow_names:
            self._refuse(definition, refusals.DEFINED_TWICE, f"workflow '{definition.name}'", "this file")
        siblings.add(name)
        if definition.kind == "workflow":
            self._workflow_names.add(name)

    def _method(self, method: nodes.MethodDefinition, place: _Place) -> _Visit:
        return _each_child(method, place.plain_code("a method"))

    def _script_block(self, block: nodes.ScriptBlock, place: _Place) -> _Visit:
        return _each_child(block, place.plain_code(_SCRIPT_BLOCK))

    def _trap(self, trap: nodes.Trap, place: _Place) -> _Visit:
        if place.scope:
            self._refuse(trap, refusals.TRAP)
        return _each_child(trap, place._replace(plain=place.plain or "a trap", scope=None))

    def _configuration(self, configuration: nodes.Configuration, place: _Place) -> _Visit:
        self._refuse(configuration, refusals.CONFIGURATION)
        return iter(())

    # Parallel work and loops

    def _check_in_body(self, statement: nodes.Statement, keyword: str, place: _Place) -> None:
        if place.plain and place.workflow:
            self._refuse(statement, refusals.KEYWORD_IN_PLAIN_CODE, keyword, place.plain)
        elif not place.workflow:
            self._refuse(statement, refusals.KEYWORD_OUTSIDE_WORKFLOW, keyword)

    def _parallel(self, block: nodes.Parallel, place: _Place) -> _Visit:
        self._check_in_body(block, _PARALLEL, place)
        yield block.body, place.inner_scope(_PARALLEL).within(block)

    def _sequence(self, block: nodes.Sequence, place: _Place) -> _Visit:
        self._check_in_body(block, "'sequence'", place)
        yield block.body, place.inner_scope("'sequence'")

    def _loop(self, loop: nodes.Loop, place: _Place) -> _Visit:
        return _each_child(loop, place.within(loop))

    def _switch(self, switch: nodes.Switch, place: _Place) -> _Visit:
        if switch.parallel:
            self._refuse(switch, refusals.PARALLEL_SWITCH)
        yield switch.subject, place
        inside = place.within(switch)
        yield from ((clause, inside) for clause in switch.clauses)

    def _foreach(self, loop: nodes.ForEach, place: _Place) -> _Visit:
        inside = place.within(loop)
        if loop.parallel:
            self._check_in_body(loop, _PARALLEL_LOOP, place)
            inside = inside.inner_scope(_PARALLEL_LOOP)
        elif loop.throttle:
            self._refuse(loop.throttle, refusals.THROTTLE_WITHOUT_PARALLEL)
        yield from ((child, place) for child in (loop.throttle, loop.variable, loop.subject))
        # The variable belongs to its loop: it may hide a namesake, and is gone afterwards.
        names = inside.scope.names if inside.scope else set()
        own = {loop.variable.name.lower()} - names
        names |= own
        yield loop.body, inside
        names -= own

    def _jump(self, jump: nodes.Jump, place: _Place) -> _Visit:
        if place.scope:
            self._check_jump(jump, place)
        return _operands(jump, place)

    def _check_jump(self, jump: nodes.Jump, place: _Place) -> None:
        label = jump.label.value if isinstance(jump.label, nodes.String) else ""
        left_branch = None
        for construct in reversed(place.steerable):
            if isinstance(construct, nodes.Parallel):
                left_branch = left_branch or _PARALLEL
                continue
            is_target = not label or label.lower() == (construct.label or "").lower()
            ends_only_the_item = is_target and jump.kind == "continue"
            if isinstance(construct, nodes.ForEach) and construct.parallel and not ends_only_the_item:
                left_branch = left_branch or _PARALLEL_LOOP
            if is_target:
                if left_branch:
                    self._refuse(jump, refusals.JUMP_OUT_OF_BRANCH, f"'{jump.kind}'", left_branch)
                return
        target = f"loop labelled '{label}'" if label else "loop or switch"
        self._refuse(jump, refusals.JUMP_WITHOUT_LOOP, f"'{jump.kind}'", target)

    # Variables

    def _variable(self, variable: nodes.Variable, place: _Place) -> _Visit:
        if variable.qualifier == "workflow" and place.plain in (_INLINESCRIPT, _FUNCTION):
            self._refuse(variable, refusals.WORKFLOW_SCOPE, variable.name, place.plain)
        elif variable.qualifier in _FOREIGN_SCOPES and place.scope:
            self._refuse(variable, refusals.FOREIGN_SCOPE, variable.name, variable.qualifier)
        return iter(())

    def _assignment(self, assignment: nodes.Assignment, place: _Place) -> _Visit:
        yield assignment.target, place
        yield assignment.value, place if assignment.operator in ("=", "+=") else place.expression()
        self._note_assigned(assignment.target, place)

    def _increment(self, increment: nodes.Increment, place: _Place) -> _Visit:
        self._note_assigned(increment.target, place)
        return _operands(increment, place)

    def _note_assigned(self, target: nodes.Expression, place: _Place) -> None:
        scope = place.scope
        if place.workflow and place.plain == _SCRIPT_BLOCK:  # It may read the workflow's variables, but not set them.
            for variable in queries.assigned_variables(target):
                if variable.qualifier == "workflow":
                    self._refuse(variable, refusals.WORKFLOW_SCOPE, variable.name, place.plain)
        if not (scope and place.workflow):
            return
        for variable in queries.assigned_variables(target):
            name = variable.name.lower()
            if variable.qualifier not in (None, "workflow") or name == "null" or name in place.workflow.parameters:
                continue
            if name in _RUNTIME_VARIABLES:
                self._refuse(variable, refusals.RUNTIME_VARIABLE, variable.name)
            elif variable.qualifier and scope.outer:
                continue
            elif name not in scope.names and scope.is_assigned_outside(name):
                self._refuse(variable, refusals.OUTER_VARIABLE, variable.name, scope.owner)
            else:
                scope.names.add(name)

    # Commands

    def _pipeline(self, pipeline: nodes.Pipeline, place: _Place) -> _Visit:
        inside = place.expression()
        yield pipeline.head, inside
        yield from ((redirection, inside) for redirection in pipeline.head_redirections)
        for command in pipeline.commands:
            name = queries.command_name(command) or ""
            self._check_checkpoint(command, name, pipeline, place)
            if place.scope:
                self._check_activity(command, name)
            if name == "inlinescript" and name not in self._defined:
                yield from self._inline_script(command, inside)
            else:
                yield from _each_child(command, inside)

    def _check_checkpoint(self, command: nodes.Command, name: str, pipeline: nodes.Pipeline, place: _Place) -> None:
        if name in self._checkpoint_commands:
            what = self._text(command.name)
            if not place.workflow and not place.plain:
                self._refuse(command, refusals.CHECKPOINT_OUTSIDE_WORKFLOW, what)
            elif self._check_place(command, what, place) and (pipeline.head or len(pipeline.commands) > 1):
                self._refuse(command, refusals.CHECKPOINT_IN_PIPELINE, what, "a stage")
            if name == "suspend-workflow":
                if command.elements and not _is_constant_label(command):
                    self._refuse(command.elements[0], refusals.SUSPEND_ARGUMENT, what)
            elif command.elements:
                self._refuse(command.elements[0], refusals.CHECKPOINT_ARGUMENT, what)
        elif name in self._checkpointing and not _is_job_of_its_own(command):
            what = f"workflow {self._text(command.name)}"
            if self._check_place(command, what, place) and command.start > pipeline.start:
                self._refuse(command, refusals.CHECKPOINT_IN_PIPELINE, what, "a later stage")
        elif parameter := queries.persist_parameter(command):
            self._check_place(parameter, "-PSPersist", place)

    def _check_place(self, node: nodes.Node, what: str, place: _Place) -> bool:
        """Whether a checkpoint can be taken here."""
        if place.plain:
            self._refuse(node, refusals.CHECKPOINT_IN_PLAIN_CODE, what, place.plain)
        elif place.in_expression:
            self._refuse(node, refusals.CHECKPOINT_IN_EXPRESSION, what)
        return not (place.plain or place.in_expression)

    def _check_activity(self, command: nodes.Command, name: str) -> None:
        if command.operator == ".":
            self._refuse(command, refusals.DOT_SOURCING)
        if name in self._defined or name in self._checkpointing:
            return
        if _GENERIC_ACTIVITY.fullmatch(name) and not command.operator:
            self._refuse(command.name, refusals.WORKFLOW_FOUNDATION, "a generic activity")
        for parameter in queries.named_parameters(command):
            if parameter.name.lower() == "result" and name:
                self._refuse(parameter, refusals.RESULT_PARAMETER, self._text(command.name))
            elif parameter.name.lower() == "language" and name in ("invoke-expression", "iex"):
                self._refuse(parameter, refusals.WORKFLOW_FOUNDATION, "Invoke-Expression -Language")

    def _inline_script(self, command: nodes.Command, place: _Place) -> _Visit:
        for parameter in queries.named_parameters(command):
            if parameter.name.lower() in ("command", "commandname", "parameters"):
                self._refuse(parameter, refusals.INLINESCRIPT_PARAMETER, f"-{parameter.name}")
        if not any(isinstance(element, nodes.ScriptBlock) for element in command.elements):
            self._refuse(command, refusals.INLINESCRIPT_BLOCK)
        for child in command.children():
            yield child, place.plain_code(_INLINESCRIPT) if isinstance(child, nodes.ScriptBlock) else place


def _is_job_of_its_own(command: nodes.Command) -> bool:
    return any(parameter.name.lower() == "asjob" for parameter in queries.named_parameters(command))


def _is_constant_label(command: nodes.Command) -> bool:
    match command.elements:
        case [nodes.CommandParameter(name=name, argument=nodes.String() | nodes.Number())]:
            return "label".startswith(name.lower())
        case [nodes.CommandParameter(name=name, argument=None), nodes.String() | nodes.Number()]:
            return "label".startswith(name.lower())
    return False
