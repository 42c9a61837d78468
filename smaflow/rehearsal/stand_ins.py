"""The commands that take the place of others in a rehearsal: mocks, and ones that only record."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from cmdlets import CATALOG
from cmdlets.plug_ins.command import PlugIn
from interpreter.commands.binder import Plan
from interpreter.commands.call import Call
from interpreter.commands.catalog import Catalog
from interpreter.commands.functions import Function
from interpreter.commands.lookup import visible_functions
from interpreter.commands.model import Command, Shape, Sink
from interpreter.commands.signature import Signature
from interpreter.execution import Execution
from interpreter.isolation import inherit_preferences
from interpreter.module_loading import run_in
from interpreter.modules import Module
from interpreter.program import Program
from interpreter.scope import Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.snapshot.copying import Copier
from smaflow.rehearsal import reading
from smaflow.rehearsal.actions import Kind, brief, kind_of_command, spelled
from smaflow.rehearsal.director import Director
from smaflow.rehearsal.guard import Uncontainable

_WEB_COMMANDS = ("invoke-restmethod", "invoke-webrequest")
_ONLY_ELSEWHERE = ("Restart-Computer", "Stop-Computer")


class StandIns(Catalog):
    def __init__(self, director: Director) -> None:
        vars(self).update(vars(CATALOG))
        self.overrides = {name.lower(): Recorder(name, self, "Cmdlet") for name in _ONLY_ELSEWHERE}
        self.director = director

    def load_mocks(self, execution: Execution, program: Program) -> None:
        """Their variables belong to no job, so they outlast a crash, as the systems that they stand for would."""
        module = Module("Mocks", Scope.root(), program.path)
        with execution.session.ending_at_errors():
            run_in(execution.session, module.scope, ScriptBlock(program.main), lambda item: None)
        defined = {command.name.lower(): command for command in visible_functions(module.scope)}
        for command in defined.values():
            if not isinstance(command, Function):
                raise Uncontainable(f"The mock {command.name} in {program.path} is a workflow. Make it a function.")
        mocks = {key: Mock(own, self) for key, own in defined.items() if isinstance(own, Function)}
        self.overrides = {**self.overrides, **mocks}

    def stand_in(self, name: str, found: Command | None) -> Command | None:
        if found is None and (mock := self.overrides.get(name.lower().rpartition("\\")[2])):
            return mock  # For `Module\Command`.
        if isinstance(found, PlugIn) and not found.problem and found.effects != "none":
            return Recorder(found.name, self, "Cmdlet", found)
        if found is not None and found.kind != "Application":
            return found
        if name.lower().endswith(".ps1"):
            return None
        is_program = found is not None or not re.fullmatch(r"[\w.\\]+-\w+", name)
        return Recorder(name, self, "Application" if is_program else "Cmdlet")

    def kind_of(self, name: str, arguments: str) -> Kind:
        if name.lower() in _WEB_COMMANDS:
            method = re.search(r"(?i)(?:^| )-(?:custom)?me\w* (\w+)", arguments)
            return Kind.CHANGE if method and method[1].lower() not in ("get", "head", "options") else Kind.LOOK
        plug_in = self.find_plug_in(name.lower())
        if isinstance(plug_in, PlugIn) and plug_in.effects:
            return Kind.CHANGE if plug_in.effects == "changes" else Kind.LOOK
        return kind_of_command(name.rpartition("\\")[2])


class Mock(Function):
    stands_in = True

    def __init__(self, function: Function, stand_ins: StandIns) -> None:
        super().__init__(function.name, function.block, function.kind)
        self._stand_ins = stand_ins

    def run(self, call: Call, shape: Shape, values: Sequence[Any]) -> None:
        Command.run(self, call, shape, values)

    def open(self, call: Call, shape: Shape, values: Sequence[Any]) -> Sink:
        arguments, emit, stand_ins = spelled(shape, values), call.emit, self._stand_ins
        kind = stand_ins.kind_of(self.name, arguments)
        call.emit = lambda item: emit(Copier().copy(item))  # What a job holds does not follow the system's changes.
        sink = super().open(call, shape, values)
        return _recording(call, sink, arguments, lambda text: stand_ins.director.mocked(call, kind, text))

    def stages(self, call: Call, signature: Signature, plan: Plan, scope: Scope) -> Sink:
        inherit_preferences(scope, call.scope)  # As a cmdlet does.
        return super().stages(call, signature, plan, scope)


class Recorder(Command):
    """Succeeds, and writes nothing."""

    stands_in = True

    def __init__(self, name: str, stand_ins: StandIns, kind: str, plug_in: PlugIn | None = None) -> None:
        self.name, self.kind = name, kind
        self._stand_ins = stand_ins
        self._plug_in = plug_in

    def signature(self, call: Call) -> Signature | None:
        return self._plug_in.signature() if self._plug_in else None

    def open(self, call: Call, shape: Shape, values: Sequence[Any]) -> Sink:
        director, arguments = self._stand_ins.director, spelled(shape, values)
        if self._plug_in and self._plug_in.effects is None:
            director.refuse(f"The plug-in {self.name} does not declare its effects. Declare them, or mock it.", call)
        if self._plug_in:
            self._plug_in.open(call, shape, values)  # For its binding errors.
        is_program = self.kind == "Application"
        kind = Kind.CHANGE if is_program else self._stand_ins.kind_of(self.name, arguments)
        is_used = any(re.fullmatch(r"(?i)@?-(ov|outv\w*):?", form) for form in shape)
        is_used |= is_program and call.place is not None and reading.reads_exit_code(call.place)

        def record(text: str) -> None:
            director.withhold(call, kind, text, is_used or None)
            if is_program:
                call.session.set_exit_code(call.scope, 0)

        if is_program:  # It runs once, whatever is piped to it.
            return Sink(lambda item: None, lambda: record(arguments))
        return _recording(call, Sink(lambda item: None), arguments, record)


def _recording(call: Call, sink: Sink, arguments: str, record: Callable[[str], None]) -> Sink:
    """A command acts once for each piped object, or once if nothing is piped."""

    def process(item: Any) -> None:
        record(f"{arguments} (for {brief(item)})".strip())
        sink.process(item)

    def end() -> None:
        if not call.piped:
            record(arguments)
        if sink.end:
            sink.end()

    return Sink(process, end, begin=sink.begin, close=sink.close)
