"""What the grammar lets through and PowerShell's parser does not, such as `1 = 2`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from grammar import nodes
from grammar.builder.numbers import read_number
from grammar.fault import Fault
from grammar.limits import MAX_TREE_DEPTH
from grammar.methods import method_faults
from grammar.queries import assigned_places

_RESERVED_WORDS = ("define", "from", "var")
_CONSTANT_VARIABLES = ("true", "false", "null")
_VALUE_START = re.compile(r"\[|\$[\w{?$^:]")
_LINE_END = re.compile(r"(?>(?:[^\S\n]|`\s|<#.*?#>)*)[#\n]", re.DOTALL)
_REDIRECT = re.compile(r"[^>]?>+")


def find_faults(script: nodes.Script, text: str) -> list[Fault]:
    checks = _Checks(text)
    by_type = checks.by_type()
    level: list[nodes.Node] = [script]
    for _ in range(MAX_TREE_DEPTH):
        below: list[nodes.Node] = []
        for node in level:
            if check := by_type.get(type(node)):
                check(node)
            # The resources of a configuration only look like commands.
            if type(node) is not nodes.Configuration:
                below += node.children()
        if not below:
            return sorted(checks.faults, key=lambda fault: fault.start)
        level = below
    message = f"this statement is more than {MAX_TREE_DEPTH} operations deep"
    return [Fault(level[0].start, level[0].start + 1, message, "Split it into several statements.", "too-deep")]


class _Checks:
    def __init__(self, text: str) -> None:
        self._text = text
        self.faults: list[Fault] = []

    def by_type(self) -> dict[type, Callable[[Any], None]]:
        return {
            nodes.Assignment: self._assignment,
            nodes.Attribute: self._attribute,
            nodes.Block: self._block,
            nodes.Cast: self._cast,
            nodes.ClassDefinition: self._class,
            nodes.Command: self._command,
            nodes.CommandParameter: self._command_parameter,
            nodes.EnumDefinition: self._enum,
            nodes.HashLiteral: self._hash_literal,
            nodes.Increment: self._increment,
            nodes.MethodCall: self._method_call,
            nodes.ParamBlock: self._param_block,
            nodes.Pipeline: self._pipeline,
            nodes.ScriptBlock: self._script_block,
            nodes.Switch: self._switch,
            nodes.Try: self._try,
        }

    def _refuse(self, node: nodes.Node, message: str, remedy: str) -> None:
        self.faults.append(Fault(node.start, node.end, message, remedy))

    def _refuse_repeats(self, what: str, named: Iterable[tuple[str, nodes.Node]]) -> None:
        seen = set()
        for name, node in named:
            if name.lower() in seen:
                self._refuse(node, f"the {what} '{name}' appears twice", "Remove or rename one of them.")
            seen.add(name.lower())

    def _refuse_line_end(self, node: nodes.Node, operator: str, wanted: str) -> None:
        if _LINE_END.match(self._text, node.start + len(operator)):
            remedy = "Put it on the same line, or end this line with a backtick."
            self._refuse(node, f"'{operator}' needs {wanted} after it", remedy)

    # Statements

    def _script_block(self, block: nodes.ScriptBlock) -> None:
        self._refuse_repeats("block", ((named.name, named) for named in block.blocks))

    def _block(self, block: nodes.Block) -> None:
        types = nodes.ClassDefinition | nodes.EnumDefinition
        self._refuse_repeats("type", ((each.name, each) for each in block.statements if isinstance(each, types)))
        for statement in block.statements:
            self._first_word(statement)

    def _first_word(self, statement: nodes.Statement) -> None:
        match statement:
            case nodes.Pipeline(head=None, commands=[nodes.Command(operator=None, name=nodes.String() as word), *_]):
                if word.value.lower() in _RESERVED_WORDS:
                    remedy = f"To call a command of that name, write '& {word.value}'."
                    self._refuse(word, f"'{word.value}' is a reserved word", remedy)
                elif word.value.lower() == "using":
                    self._refuse(word, "'using' must come before all other statements", "Move it to the top.")

    def _assignment(self, assignment: nodes.Assignment) -> None:
        if not _is_assignable(assignment.target, several=assignment.operator == "="):
            remedy = "Assign to a variable, a property or an element. To compare, use -eq."
            self._refuse(assignment.target, f"'{assignment.operator}' cannot assign to this", remedy)
        self._value(assignment.value)

    def _value(self, value: nodes.Statement) -> None:
        if isinstance(value, nodes.Trap):
            self._refuse(value, "a 'trap' has no value", "Put it on a line of its own.")
        self._first_word(value)

    def _switch(self, switch: nodes.Switch) -> None:
        self._refuse_repeats("clause", (("default", clause) for clause in switch.clauses if clause.pattern is None))

    def _try(self, statement: nodes.Try) -> None:
        for catch in statement.catches[:-1]:
            if not catch.types:
                self._refuse(catch, "a 'catch' without a type must be the last one", "Move it below the others.")
        for leaving in _ways_out(statement.final) if statement.final else ():
            keyword = leaving.kind if isinstance(leaving, nodes.Jump) else "return"
            self._refuse(leaving, f"'{keyword}' cannot leave a 'finally' block", "Move it after the block.")

    # Commands

    def _pipeline(self, pipeline: nodes.Pipeline) -> None:
        self._redirections(pipeline.head_redirections)
        for command in pipeline.commands:
            name = self._text[command.name.start : command.name.end] if command.start > pipeline.start else ""
            if command.operator is None and (_VALUE_START.match(name) or read_number(name, 0)):
                remedy = "Only the first stage can be a value. Use ForEach-Object { ... }, or '&' to call it."
                self._refuse(command.name, "a command must follow '|'", remedy)

    def _command(self, command: nodes.Command) -> None:
        if command.operator:
            self._refuse_line_end(command, command.operator, "a command")
        elif self._text[command.start] == "@":
            self._refuse(command.name, "a command's name cannot start with '@'", "Write a variable with '$' alone.")
        self._redirections(command.redirections)

    def _command_parameter(self, parameter: nodes.CommandParameter) -> None:
        if parameter.argument:
            self._refuse_line_end(parameter, f"-{parameter.name}:", "a value")

    def _redirections(self, redirections: list[nodes.Redirection]) -> None:
        for index, redirection in enumerate(redirections):
            if redirection.target and (operator := _REDIRECT.match(self._text, redirection.start)):
                self._refuse_line_end(redirection, operator[0], "a file's name")
            if any(earlier.stream == redirection.stream for earlier in redirections[:index]):
                self._refuse(redirection, "this stream is already redirected", "Remove one of the redirections.")
                return

    # Expressions

    def _increment(self, increment: nodes.Increment) -> None:
        if not _is_assignable(increment.target, several=False):
            operator = "++" if increment.step == 1 else "--"
            self._refuse(increment, f"'{operator}' cannot change this", "Use it on a variable, property or element.")

    def _cast(self, cast: nodes.Cast) -> None:
        if cast.type.name.lower() == "ordered" and not isinstance(cast.operand, nodes.HashLiteral):
            self._refuse(cast, "[ordered] must stand directly before '@{'", "Write [ordered]@{ ... }.")

    def _method_call(self, call: nodes.MethodCall) -> None:
        for argument in call.arguments:
            if isinstance(argument, nodes.ArrayLiteral):
                remedy = "Remove the comma. To pass an array of one item, write (,$item)."
                self._refuse(argument, "an argument is missing before this comma", remedy)

    def _hash_literal(self, literal: nodes.HashLiteral) -> None:
        keys = (entry.key for entry in literal.entries)
        self._refuse_repeats("key", ((str(k.value), k) for k in keys if isinstance(k, nodes.String | nodes.Number)))
        for entry in literal.entries:
            self._value(entry.value)

    # Definitions

    def _param_block(self, block: nodes.ParamBlock) -> None:
        self._refuse_repeats("parameter", ((f"${parameter.name}", parameter) for parameter in block.parameters))

    def _attribute(self, attribute: nodes.Attribute) -> None:
        self._refuse_repeats("argument", ((argument.name, argument) for argument in attribute.named))
        for value in [*attribute.positional, *(argument.value for argument in attribute.named)]:
            is_variable = isinstance(value, nodes.Variable) and value.name.lower() not in _CONSTANT_VARIABLES
            if value and (is_variable or isinstance(value, nodes.ExpandableString | nodes.MethodCall)):
                remedy = "Write the value out, or test it in [ValidateScript({ ... })]."
                self._refuse(value, "an attribute's argument must be a constant or a script block", remedy)

    def _class(self, definition: nodes.ClassDefinition) -> None:
        self._refuse_repeats("property", ((member.name, member) for member in definition.properties))
        for method in definition.methods:
            self.faults += method_faults(method)

    def _enum(self, definition: nodes.EnumDefinition) -> None:
        self._refuse_repeats("member", ((member.name, member) for member in definition.members))


def _is_assignable(target: nodes.Expression, *, several: bool) -> bool:
    places = list(assigned_places(target))
    return (several or len(places) == 1) and all(map(_is_place, places))


def _is_place(expression: nodes.Expression) -> bool:
    if isinstance(expression, nodes.Variable):
        return expression.qualifier != "using"
    return isinstance(expression, nodes.Member | nodes.Index | nodes.MethodCall) and not expression.null_conditional


def _ways_out(final: nodes.Block) -> Iterator[nodes.Return | nodes.Jump]:
    """The statements that would leave a `finally` block. One nested in it is checked on its own."""
    pending: list[tuple[nodes.Node, tuple[str, ...]]] = [(final, ())]
    while pending:
        node, loops = pending.pop()
        match node:
            case nodes.Return():
                yield node
            case nodes.Jump(label=label):
                if not loops or (isinstance(label, nodes.String) and label.value.lower() not in loops):
                    yield node
            case nodes.Try():
                pending += ((child, loops) for child in (node.body, *node.catches))
            case nodes.Loop(label=name):
                pending += ((child, (*loops, (name or "").lower())) for child in node.children())
            case nodes.ScriptBlock() | nodes.Trap():
                pass
            case _:
                pending += ((child, loops) for child in node.children())
