"""$MyInvocation, which is also an error record's InvocationInfo."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from interpreter import ambient
from interpreter.commands.call import Call
from interpreter.commands.lookup import find_defined
from interpreter.commands.model import Command
from interpreter.commands.reflection import BoundParameters, bound_parameters
from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION
from interpreter.program import Place, Program
from interpreter.values.arrays import Array
from interpreter.values.base import Tracked
from interpreter.values.enums import define_enum


@lru_cache(maxsize=8)
def _statement_ends(program: Program) -> dict[int, int]:
    """Where the shortest command or statement that starts at each offset ends. Compiled code keeps only the starts."""
    from grammar import nodes
    from grammar.parser import parse

    parts = (node for node in parse(program.source).walk() if isinstance(node, nodes.Command | nodes.Statement))
    return {node.start: node.end for node in sorted(parts, key=lambda node: -node.end)}


class Invocation(Tracked):
    saved = ("name", "place", "command", "bound", "unbound", "piped", "stage")
    stage = (0, 0)

    def __init__(self, name: str, place: Place | None) -> None:
        self.name = name
        self.place = place
        """Where the call is written."""
        self.command: Command | None = None
        self.bound = BoundParameters()
        self.unbound = Array()
        self.piped = False

    @classmethod
    def of(cls, call: Call) -> Invocation:
        invocation = cls(call.invoked_as, call.place)
        invocation.command, invocation.piped, invocation.stage = call.command, call.piped, call.stage
        invocation.unbound = Array(call.arguments or ())
        if signature := call.command.signature(call):
            invocation.bound = bound_parameters(call, signature)
        return invocation

    @property
    def line(self) -> str:
        return self.place.program.source.line_at(self.place.offset) if self.place else ""

    @property
    def statement(self) -> str:
        if self.place is None:
            return ""
        source, start = self.place.program.source, self.place.offset
        return source.text[start : _statement_ends(self.place.program).get(start, start)]

    def position_message(self) -> str:
        if self.place is None:
            return ""
        file, line, column = self.place.position
        underline = " " * (column - 1) + "~" * max(1, len(self.statement.partition("\n")[0].rstrip()))
        return f"At {file}:{line} char:{column}\n+ {self.line}\n+ {underline}"


COMMAND_ORIGIN = define_enum(f"{AUTOMATION}.CommandOrigin", "Runspace Internal")
INVOCATION = define_type(f"{AUTOMATION}.InvocationInfo", Invocation)


@INVOCATION.prop("MyCommand")
def _command(invocation: Invocation) -> Any:
    from interpreter.dotnet.session.commands import command_info

    session = ambient.session()
    command = invocation.command or find_defined(session, session.scope, invocation.name)[0]
    return command and command_info(command)


INVOCATION.prop("BoundParameters")(lambda invocation: invocation.bound)
INVOCATION.prop("UnboundArguments")(lambda invocation: invocation.unbound)
INVOCATION.prop("ScriptLineNumber")(lambda invocation: invocation.place.position.line if invocation.place else 0)
INVOCATION.prop("OffsetInLine")(lambda invocation: invocation.place.position.column if invocation.place else 0)
INVOCATION.prop("ScriptName", "PSCommandPath")(
    lambda invocation: invocation.place.program.path if invocation.place else ""
)
INVOCATION.prop("Line")(lambda invocation: invocation.line and f"{invocation.line}\n")
INVOCATION.prop("PositionMessage")(Invocation.position_message)
INVOCATION.prop("PSScriptRoot")(lambda invocation: invocation.place.program.folder if invocation.place else "")
INVOCATION.prop("InvocationName")(lambda invocation: invocation.name)
INVOCATION.prop("ExpectingInput")(lambda invocation: invocation.piped)
INVOCATION.prop("PipelinePosition")(lambda invocation: invocation.stage[0])
INVOCATION.prop("PipelineLength")(lambda invocation: invocation.stage[1])
INVOCATION.prop("CommandOrigin")(lambda invocation: COMMAND_ORIGIN["Internal"])
INVOCATION.prop("Statement")(lambda invocation: invocation.statement)
INVOCATION.lacks("HistoryId DisplayScriptPosition")
