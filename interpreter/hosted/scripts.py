"""A block as another PowerShell can run it, and the choice of whether an activity's plain code goes there whole."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from grammar import nodes
from grammar.parser import parse
from grammar.queries import assigned_variables, command_name, defined_name, named_parameters
from interpreter.commands.call import Call
from interpreter.commands.elsewhere import needs_windows
from interpreter.commands.functions import Function
from interpreter.commands.lookup import find_alias, find_function, visible_functions
from interpreter.dotnet.names import find_type
from interpreter.errors import runtime_error
from interpreter.hosted import Script, Text, available
from interpreter.hosted.needs import Need, needs_of
from interpreter.hosted.types import is_foreign
from interpreter.program import WHOLE_FILE, BlockCode, Program
from interpreter.scope import Scope
from interpreter.values.base import MISSING

_OWN_USING = ("invoke-command", "icm", "start-job", "sajb", "start-threadjob")
"""In a block that is given to one of these, `$using:` means a variable of the code around it."""
_ONLY_HERE = re.compile(r"invoke-command|new-pssession|\w+-az(ure(rm)?)?automationjob\w*")
"""PowerShell has no WinRM client except on Windows, and Azure's job cmdlets may mean this installation."""


class _Reading(NamedTuple):
    text: Text
    using: dict[str, str]
    """For each variable that stands for a `$using:` one in the text, the name of that."""
    calls: frozenset[str]
    """With "" for a computed name."""
    defines: frozenset[str]
    globals: frozenset[str]
    types: frozenset[str]
    needs: tuple[Need, ...]


@lru_cache(maxsize=8)
def _blocks(program: Program) -> dict[int, nodes.ScriptBlock]:
    script = parse(program.source)
    inner = (node for node in script.body.walk() if isinstance(node, nodes.ScriptBlock) and node is not script.body)
    return {WHOLE_FILE: script.body, **{node.start: node for node in inner}}


def _using(root: nodes.Node) -> Iterator[nodes.Variable]:
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, nodes.Variable) and node.qualifier == "using":
            yield node
        has_own = isinstance(node, nodes.Command) and (
            command_name(node) in _OWN_USING or any(each.name.lower() == "parallel" for each in named_parameters(node))
        )
        pending += (child for child in node.children() if not (has_own and isinstance(child, nodes.ScriptBlock)))


@lru_cache(maxsize=64)
def _read(code: BlockCode, is_filter: bool = False) -> _Reading:
    program, block = code.program, _blocks(code.program)[code.key]
    source, using, parts, at = program.source.text, dict[str, str](), list[str](), code.span.start
    for variable in sorted((each for each in _using(block) if each.start >= at), key=lambda each: each.start):
        name = "SmaUsing_" + "".join(each if each.isalnum() else f"_{ord(each)}_" for each in variable.name.lower())
        using[name] = variable.name
        parts += source[at : variable.start], f"@{name}" if variable.splatted else f"${{{name}}}"
        at = variable.end
    body = "".join(parts) + source[at : code.span.stop]
    if is_filter and not (block.params and block.params.start > block.start):
        body = f"process {{{body}}}"
    start = program.source.position(code.span.start)
    heading = "".join(f"using namespace {name}; " for name in program.namespaces if code.key != WHOLE_FILE)
    heading += code.heading.rstrip("\n")
    lines = "\n" * max(start.line - 1 - heading.count("\n"), 0)
    everything = list(block.walk())
    assigned = (v for node in everything if isinstance(node, nodes.Assignment) for v in assigned_variables(node.target))
    return _Reading(
        Text(f"{heading}{lines}{' ' * (start.column - 1)}{body}", program),
        using,
        frozenset(command_name(node) or "" for node in everything if isinstance(node, nodes.Command)),
        frozenset(defined_name(node) for node in everything if isinstance(node, nodes.FunctionDefinition)),
        frozenset(variable.name for variable in assigned if variable.qualifier == "global"),
        frozenset(node.name.lower() for node in everything if isinstance(node, nodes.TypeName)),
        tuple(needs_of(block, program.namespaces)),
    )


class Packed(NamedTuple):
    script: Script
    using: dict[str, str]
    stays: bool
    """Whether it uses something that cannot go with it: a workflow, a script module, a class."""

    def variables(self, scope: Scope, call: Call, *, required: bool = False) -> dict[str, Any]:
        return {alias: _value_of(name, scope, call, required) for alias, name in self.using.items()}


def _value_of(name: str, scope: Scope, call: Call, required: bool) -> Any:
    key = name.lower()
    if key.startswith("env:"):
        return call.session.job.environment.get(name[4:])
    value = scope.find(key)
    if value is MISSING and not scope.realm.is_body and scope.realm.globals.realm.outside is not None:
        value = scope.realm.globals.realm.outside.find(key)  # A block in an InlineScript, naming the workflow's.
    if value is MISSING and required:
        message = f"The value of the using variable '$using:{name}' cannot be retrieved because it has not been set."
        raise runtime_error(message, "UsingVariableIsUndefined", target=name)
    return None if value is MISSING else value


def pack(call: Call, code: BlockCode, *, is_filter: bool = False, with_functions: bool = True) -> Packed:
    readings, functions, calls, stays = [_read(code, is_filter)], dict[str, Text](), set[str](), False
    for reading in readings:
        names = reading.calls - reading.defines
        if "" in names and with_functions:
            plain = (each for each in visible_functions(call.scope) if isinstance(each, Function))
            names |= {each.name.lower() for each in plain if each.block.module is None}
        for written in sorted(names - {""}):
            alias = find_alias(call.session, call.scope, written)
            name = alias.target.lower() if alias else written
            found = find_function(call.scope, name) if with_functions else None
            if isinstance(found, Function) and found.block.module is None:
                if found.name not in functions:
                    readings.append(_read(found.block.code, found.kind == "Filter"))
                    functions[found.name] = readings[-1].text
            else:
                calls.add(name)
                stays |= found is not None or bool(_ONLY_HERE.fullmatch(name))
        stays |= not reading.types.isdisjoint(reading.text.program.classes)
    windows = any(need.windows for reading in readings for need in reading.needs) or any(map(needs_windows, calls))
    assigned = frozenset().union(*(reading.globals for reading in readings))
    script = Script(readings[0].text, functions, frozenset(calls), assigned, windows)
    return Packed(script, {alias: name for reading in readings for alias, name in reading.using.items()}, stays)


def packed_for_host(call: Call, code: BlockCode, *, is_filter: bool = False) -> Packed | None:
    """An InlineScript or a function that the compiler marked, if it is to run in the job's real PowerShell.

    One that stays here reaches the same types one member at a time, and fails only at a line that cannot run.
    """
    hosting = available(call.session)
    if hosting is None:
        return None
    needs = [need for need in _read(code, is_filter).needs if need.kind != "type" or _is_lacking(need.name, code)]
    if not any(available(call.session, windows=need.windows) for need in needs):
        return None
    packed = pack(call, code, is_filter=is_filter)
    # A sign-in is recorded only if it runs as a command of its own.
    return None if packed.stays or any(map(hosting.signs_in, packed.script.calls)) else packed


def _is_lacking(name: str, code: BlockCode) -> bool:
    found = find_type(name, code.program.namespaces, code.program.classes)
    return found is None or is_foreign(found)
