"""ForEach-Object."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any

from cmdlets.objects.common import INPUT, argument_error, one_member, operation_error
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import to_bool, to_str
from interpreter.errors import ErrorRecord, PSError
from interpreter.intrinsics import VIEWS, has_method, intrinsic_property
from interpreter.members import call_method, find_property
from interpreter.scriptblock import ScriptBlock
from interpreter.values.base import MISSING, Out
from interpreter.values.emptiness import emptiness

_BLOCKS = "ScriptBlockSet"
_MEMBER = "PropertyAndMethodSet"
_PARALLEL = "ParallelParameterSet"


@cmdlet("ForEach-Object", input=INPUT, default_set=_BLOCKS, should_process=True)
def for_each_object(
    call: Call,
    *,
    begin: Annotated[ScriptBlock | None, Param(sets=_BLOCKS)] = None,
    process: Annotated[
        list[ScriptBlock] | None, Param(position=0, mandatory=True, allow_empty=True, sets=_BLOCKS, aliases="Sequence")
    ] = None,
    end: Annotated[ScriptBlock | None, Param(sets=_BLOCKS)] = None,
    remaining_scripts: Annotated[list[ScriptBlock] | None, Param(remaining=True, sets=_BLOCKS)] = None,
    member_name: Annotated[str, Param(position=0, mandatory=True, sets=_MEMBER)] = "",
    argument_list: Annotated[list[Any] | None, Param(remaining=True, sets=_MEMBER, aliases="Args")] = None,
    parallel: Annotated[ScriptBlock | None, Param(mandatory=True, sets=_PARALLEL)] = None,
    throttle_limit: Annotated[int, Param(sets=_PARALLEL, limits=(1, 2**31 - 1))] = 5,
    timeout_seconds: Annotated[int, Param(sets=_PARALLEL, limits=(0, 2**31 // 1000))] = 0,
    as_job: Annotated[bool, Param(sets=_PARALLEL)] = False,
    use_new_runspace: Annotated[bool, Param(sets=_PARALLEL)] = False,
) -> Sink:
    """Runs script blocks for each object, or reads a property or calls a method of each.

    With -Parallel, each object always has a new runspace.
    """
    if parallel:
        from cmdlets.objects.parallel import in_parallel

        return in_parallel(call, parallel, throttle_limit, timeout_seconds, as_job=as_job)
    if member_name:
        return Sink(_member_step(call, member_name, argument_list or ()))
    if call.preferences and (to_bool(call.bound.get("whatif")) or to_bool(call.bound.get("confirm"))):
        message = "The -WhatIf and -Confirm parameters are not supported for script blocks."
        raise operation_error(message, "NoShouldProcessForScriptBlockSet")
    blocks: list[ScriptBlock | None] = [begin] if "begin" in call.bound else []
    blocks += [*([None] if process is None else process), *(remaining_scripts or ())]
    if len(blocks) > 2 and "end" not in call.bound:
        end = blocks.pop()
    if len(blocks) > 1:
        begin = blocks.pop(0)
    session, scope, emit = call.session, call.block_scope, call.emit
    runs = [block.each(session, scope, emit) for block in blocks if block is not None]

    def finish() -> None:
        if not call.piped and "inputobject" not in call.bound:
            step(None)
        if end is not None:
            end.dot(session, scope, emit)

    step: Out = runs[0] if len(runs) == 1 else lambda item: [run(item) for run in runs]
    return Sink(step, finish, begin=(lambda: begin.dot(session, scope, emit)) if begin else None)


def _member_step(call: Call, name: str, arguments: Sequence[Any]) -> Out:
    is_pattern = any(mark in name for mark in "*?[")
    asks = call.preferences or to_bool(call.scope["whatifpreference"])

    def use(item: Any) -> Any:
        member = one_member(item, name, "AmbiguousPropertyOrMethodName") if is_pattern and item is not None else name
        value = MISSING if arguments else find_property(item, member)
        if value is MISSING and item is not None and member.lower() in VIEWS:
            value = intrinsic_property(item, member.lower())
        if value is not MISSING:
            return emptiness(item, member) if value is None else value
        if not has_method(item, member):
            if arguments:
                raise argument_error(f'Input name "{name}" cannot be resolved to a method.', "MethodNotFound", item)
            if call.scope.strict_version() >= 2:
                raise argument_error(
                    f'Input name "{name}" cannot be resolved to a property or method.', "PropertyOrMethodNotFound", item
                )
            return None
        if asks and not call.should_process(f"InputObject: {to_str(item)}", f"Invoke method '{member}'"):
            return MISSING
        try:
            return call_method(item, member, arguments)
        except PSError as error:
            if error.fatal:
                raise
            raise PSError(
                ErrorRecord(error.record.exception, "MethodInvocationError", "InvalidOperation", item)
            ) from None

    def step(item: Any) -> None:
        try:
            value = use(item)
        except PSError as error:
            call.error(error)
        else:
            if value is not MISSING:
                call.emit_all(value)

    return step
