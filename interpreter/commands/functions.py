"""Commands written in PowerShell: functions, script files, and script blocks that are called."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from interpreter.commands.binder import Plan, bind
from interpreter.commands.call import Call
from interpreter.commands.model import Command, Shape, Sink
from interpreter.commands.signature import Signature
from interpreter.conversion import convert
from interpreter.errors import PSError
from interpreter.flow import DownstreamError, Exit, Jump
from interpreter.handling import depth_exceeded, restore_item, swap_item
from interpreter.isolation import isolate, run_isolated
from interpreter.lazy import Deferred
from interpreter.program import BlockCode, Body, Program
from interpreter.scope import NO_RULES, OF_THE_CALL, Realm, Rule, Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.session import Session
from interpreter.streams import ERROR
from interpreter.values.arrays import Array
from interpreter.values.base import Out

if TYPE_CHECKING:
    from interpreter.commands import piped as piping
    from interpreter.commands import reflection
else:
    reflection = Deferred("interpreter.commands.reflection")
    piping = Deferred("interpreter.commands.piped")

MAX_CALL_DEPTH = 4_000


class Function(Command, tag="function"):
    saved = ("name", "kind", "block")

    def __init__(self, name: str, block: ScriptBlock, kind: str = "Function") -> None:
        self.name = name
        self.block = block
        self.kind = kind

    @property
    def module_name(self) -> str:  # type: ignore[override]
        return self.block.module.name if self.block.module else ""

    def signature(self, call: Call) -> Signature:
        return self.block.code.signature(call.session, call.scope)

    def run(self, call: Call, shape: Shape, values: Sequence[Any]) -> None:
        """Most calls need no sink, and are spared its making."""
        code, is_activity = self.block.code, call.scope.realm.is_body
        if code.needs_sink or (is_activity and (code.has_needs or code.begin or self.kind == "Script")):
            return super().run(call, shape, values)
        signature = code.known_signature or code.signature(call.session, call.scope)
        plan = bind(call, signature, shape, values)
        if call.streams is not None or (call.dotted and (call.preferences or code.uses or code.uses_if_called)):
            return call.routed(self._open_bound(call, signature, plan)).run()
        if is_activity:
            isolate(call, code.using)
        scope = self.block.home(call.scope) if call.dotted else self.block.new_scope(call.scope)
        take_arguments(call, code, signature, scope)
        if code.begin or code.process:
            if is_activity:
                run_isolated(call.session, True, _run_blocks, call, scope, code)
            else:
                _run_blocks(call, scope, code)
        elif is_activity:
            run_isolated(call.session, True, run_body, call, scope, code.end)
        else:
            run_body(call, scope, code.end)
        return None

    def open(self, call: Call, shape: Shape, values: Sequence[Any]) -> Sink:
        if self.block.code.has_needs and call.scope.realm.is_body and self.kind != "Script" and not self.block.module:
            from interpreter.workflow.plain import open_in_host

            if hosted := open_in_host(self, call, shape, values):
                return hosted
        signature = self.signature(call)
        if self.block.code.dynamic_parameters:
            from interpreter.commands.dynamic import with_dynamic_parameters

            signature = with_dynamic_parameters(self.block, call, signature, shape, values)
        return self._open_bound(call, signature, bind(call, signature, shape, values))

    def _open_bound(self, call: Call, signature: Signature, plan: Plan) -> Sink:
        if call.scope.realm.is_body and self.kind != "Script":
            from interpreter.workflow.plain import open_isolated

            return open_isolated(self, call, signature, plan)
        if call.dotted and call.place is not None:
            keys = {*call.preferences, *OF_THE_CALL, "input"}
            lending = partial(_lending, self.dotted_scope(call), keys, dict(call.preferences))
            with lending():
                return self.stages(call, signature, plan, self.enter(call, signature)).within(lending)
        return self.stages(call, signature, plan, self.enter(call, signature))

    def dotted_scope(self, call: Call) -> Scope:
        return self.block.home(call.scope)

    def enter(self, call: Call, signature: Signature) -> Scope:
        """The scope in which this call runs, with its arguments."""
        scope = self.block.home(call.scope) if call.dotted else self.block.new_scope(call.scope)
        take_arguments(call, self.block.code, signature, scope)
        return scope

    def stages(self, call: Call, signature: Signature, plan: Plan, scope: Scope) -> Sink:
        return block_sink(call, self.block.code, signature, plan, scope)


class ScriptFile(Function, tag="script file"):
    def dotted_scope(self, call: Call) -> Scope:
        return call.scope

    def enter(self, call: Call, signature: Signature) -> Scope:
        scope = call.scope
        if not call.dotted:
            scope = self.block.new_scope(call.scope)
            scope.realm = Realm(scope, scope.realm.globals, scope.realm.module, scope.realm.outside)
            scope.own_definitions()
        take_arguments(call, self.block.code, signature, scope)
        return scope

    def signature(self, call: Call) -> Signature:
        run_prelude(self.block.code, call.session, call.scope)
        return super().signature(call)

    def run(self, call: Call, shape: Shape, values: Sequence[Any]) -> None:
        Command.run(self, call, shape, values)

    def stages(self, call: Call, signature: Signature, plan: Plan, scope: Scope) -> Sink:
        from interpreter.commands.lookup import hoist

        hoist(self.block.code, scope)
        sink = super().stages(call, signature, plan, scope)
        skipped: list[object] = []

        def take(step: Callable[..., object], *item: Any) -> None:
            try:
                if step not in skipped:
                    step(*item)
            except Exit as leaving:
                # As in PowerShell, a plain script that exits in `process` still gets an expression's other objects.
                goes_on = item and not signature.advanced and call.stage[0] == 1
                skipped[:] = [sink.end] if goes_on else [sink.process, sink.end]
                # Called from a workflow's body, it runs in an activity's scope, which is about to end.
                is_activity = call.copies_input is not None
                call.session.set_exit_code((is_activity and call.scope.realm.outside) or scope, leaving.code)
                call.failed |= leaving.code != 0

        return sink.through(take)


def script_command(program: Program) -> Command:
    """A job's own script."""
    return Function(os.path.basename(program.path), ScriptBlock(program.main), "ExternalScript")


@contextmanager
def _lending(scope: Scope, keys: Collection[str], own: dict[str, Any]) -> Iterator[None]:
    """Dot-sourced code has its own `$args`, preferences and the like in the caller's scope, but only while it runs.

    `own` keeps them from one of its steps to the next.
    """
    outer = {key: scope[key] for key in keys if key in scope}
    scope.update(own)
    try:
        yield
    finally:
        own.update({key: scope.pop(key) for key in keys if key in scope})
        scope.update(outer)


def run_prelude(code: BlockCode, session: Session, scope: Scope) -> None:
    if code.prelude:
        code.prelude(session, scope, session.job.output)


def take_arguments(call: Call, code: BlockCode, signature: Signature, scope: Scope) -> None:
    """Make the parameters, and the variables that describe the call, in the scope where it runs."""
    if call.preferences and (not call.dotted or call.place is None):
        scope.update(call.preferences)
    if code.uses or code.uses_if_called:
        reflection.describe_call(call, code, signature, scope)
    if not signature.declared:
        return
    bound, defaulted = call.bound, False
    for parameter in signature.declared:
        key = parameter.key
        if key in bound:
            scope[key] = bound[key]
        elif parameter.default is None:
            scope[key] = parameter.blank
        else:
            defaulted = True
    scope.rules = signature.rules if scope.rules is NO_RULES else _rules_under(signature, scope)
    if defaulted:
        for parameter in signature.declared:
            if parameter.default is not None and parameter.key not in bound:
                value = parameter.default(call.session, scope)
                scope[parameter.key] = parameter.convert(value)


def _rules_under(signature: Signature, scope: Scope) -> dict[str, Rule]:
    return {key: rule for key, rule in scope.rules.items() if key not in signature.parameters} | signature.rules


def run_body(call: Call, scope: Scope, body: Body | None) -> Any:
    session = call.session
    calls, outer = session.calls, session.scope
    if session.cancel.abort:
        session.cancel.check()
    if len(calls) >= MAX_CALL_DEPTH:
        raise depth_exceeded()
    calls.append(call)
    session.scope = scope
    try:
        return body and body(session, scope, call.emit)
    except DownstreamError as passing:
        if passing.pipeline is not call:
            raise
        raise passing.error from None
    except PSError as error:
        if _adopts_errors(call):
            call.adopt(error)
        raise
    finally:
        calls.pop()
        session.scope = outer


def _adopts_errors(call: Call) -> bool:
    """Advanced code does, unless it is the job's own script or a block that a method runs."""
    command = call.command
    if not isinstance(command, Function) or (call.place is None and command.kind != "Function"):
        return False
    return command.kind != "Workflow" and command.block.code.signature(call.session, call.scope).advanced


def _run_blocks(call: Call, scope: Scope, code: BlockCode) -> None:
    if code.begin:
        run_body(call, scope, code.begin)
    if code.process:
        _process_nothing(call, scope, code.process)
    if code.end:
        run_body(call, scope, code.end)


def _process_nothing(call: Call, scope: Scope, body: Body) -> None:
    """With no pipeline, `process` runs once. It sees the caller's `$_` only if a method or a cmdlet runs it."""
    outer = swap_item(scope, scope["_"] if call.place is None else None)
    try:
        run_body(call, scope, body)
    finally:
        if call.dotted or call.place is None:
            restore_item(scope, outer)


def block_sink(call: Call, code: BlockCode, signature: Signature, plan: Plan, scope: Scope) -> Sink:
    """The `begin`, `process`, `end` and `clean` of a block whose arguments are in `scope`."""
    reads_input = "input" in code.uses
    held: list[Any] = []
    rebind = piping.rebinder(call, signature, plan, scope) if call.piped and signature.advanced else None

    def set_input(items: list[Any]) -> None:
        scope["input"] = reflection.input_variable(signature, items)

    def process(item: Any) -> None:
        if rebind is not None and not rebind(item):
            return
        if code.process is None:
            if reads_input:
                held.append(item)
            return
        if reads_input:
            set_input([item])
        outer = swap_item(scope, item)
        try:
            run_body(call, scope, code.process)
        finally:
            if call.dotted:
                restore_item(scope, outer)

    def end() -> None:
        if reads_input:
            set_input(held)
        if code.process and not call.piped:
            _process_nothing(call, scope, code.process)
        run_body(call, scope, code.end)

    sink = Sink(process, end, begin=(lambda: run_body(call, scope, code.begin)) if code.begin else None)
    return _with_clean(sink, call, scope, code.clean) if code.clean else sink


def _with_clean(sink: Sink, call: Call, scope: Scope, body: Body) -> Sink:
    """`clean` runs if another block has. Nothing that it does ends its caller, or hides the error that led to it."""
    has_run = False

    def take(step: Callable[..., object], *item: Any) -> None:
        nonlocal has_run
        has_run = True
        step(*item)

    def clean() -> None:
        session = call.session
        if not has_run or session.cancel.abort:
            return
        call.emit = lambda item: None
        catching, session.catching = session.catching, 0
        try:
            run_body(call, scope, body)
        except PSError as error:
            if error.is_never_wrapped:
                raise
            session.report(ERROR, error.record, "Continue")
        except (Jump, Exit):
            pass
        finally:
            session.catching = catching

    sink = sink.through(take)
    sink.close = clean
    return sink


def run_block(
    block: ScriptBlock, session: Session, scope: Scope, out: Out, arguments: Sequence[Any], piped: Sequence[Any] = ()
) -> None:
    """Run a block in `scope` for a .NET method or a cmdlet, which pass their arguments by position alone."""
    if block.code.uses and scope.made_for is not block.code:
        with _lending(scope, block.code.uses, {}):
            return _run_block(block, session, scope, out, arguments, piped)
    return _run_block(block, session, scope, out, arguments, piped)


def _run_block(
    block: ScriptBlock, session: Session, scope: Scope, out: Out, arguments: Sequence[Any], piped: Sequence[Any]
) -> None:
    code = block.code
    call = Call(Function("", block, "Script"), session, scope, out, None)
    call.piped = bool(piped)
    run_prelude(code, session, scope)
    signature = code.signature(session, scope)
    declared = signature.declared
    call.bound = {p.key: convert(value, p.type) for p, value in zip(declared, arguments)}
    call.arguments = Array(arguments[len(declared) :])
    take_arguments(call, code, signature, scope)
    if code.hoisted:
        from interpreter.commands.lookup import hoist

        hoist(code, scope)
    if code.begin or code.process or code.clean or "input" in code.uses:
        block_sink(call, code, signature, Plan(signature.sets), scope).run(piped)
    else:
        run_body(call, scope, code.end)
