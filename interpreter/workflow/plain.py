"""InlineScript and functions, called from a workflow's body."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from interpreter.commands.binder import Plan, bind
from interpreter.commands.call import Call
from interpreter.commands.functions import Function
from interpreter.commands.model import Command, Shape, Sink
from interpreter.commands.signature import ALL_SETS, Parameter, Signature, Usage
from interpreter.isolation import copier_of, isolate, run_isolated
from interpreter.scriptblock import SCRIPT_BLOCK, ScriptBlock
from interpreter.snapshot.copying import Copier


def open_isolated(function: Function, call: Call, signature: Signature, plan: Plan, *, catching: bool = True) -> Sink:
    """Everything is copied now, during the branch's turn, before the steps run beside other branches."""
    isolate(call, function.block.code.using)
    call.copies_input = copier_of(call.scope)
    sink = function.stages(call, signature, plan, function.enter(call, signature))
    return sink.through(partial(run_isolated, call.session, catching))


def open_in_host(function: Function, call: Call, shape: Shape, values: Sequence[Any]) -> Sink | None:
    """None if it is to run here after all."""
    from interpreter.hosted.commands import open_script
    from interpreter.hosted.scripts import packed_for_host

    packed = packed_for_host(call, function.block.code, is_filter=function.kind == "Filter")
    if packed is None:
        return None
    variables, values = Copier().copy([packed.variables(call.scope, call), list(values)])
    return open_script(call, packed.script, variables, shape, values)


class InlineScript(Command):
    name = "InlineScript"
    kind = "Cmdlet"
    _signature = Signature([Parameter("ScriptBlock", SCRIPT_BLOCK, {ALL_SETS: Usage(0, True)})], advanced=True)

    def signature(self, call: Call) -> Signature:
        return self._signature

    def open(self, call: Call, shape: Shape, values: Sequence[Any]) -> Sink:
        bind(call, self._signature, shape, values)
        block: ScriptBlock = call.bound["scriptblock"]
        if block.code.has_needs and (hosted := open_in_host(Function(self.name, block), call, (), ())):
            return hosted
        signature = block.code.signature(call.session, call.scope)
        plan = bind(call, signature, (), ())
        call.dotted = True  # Its variables are the activity's global ones.
        return open_isolated(Function(self.name, block), call, signature, plan, catching=False)


INLINE_SCRIPT = InlineScript()
