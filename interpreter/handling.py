"""What compiled code does about an error: end the statement, run a trap, or choose a `catch`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from interpreter.conversion import to_str
from interpreter.dotnet.names import require_type
from interpreter.dotnet.types import NetType
from interpreter.errors import (
    AUTOMATION,
    EXCEPTION,
    ErrorRecord,
    NetException,
    PSError,
    changed_while_enumerating,
    net_error,
    runtime_error,
)
from interpreter.flow import Break, Continue
from interpreter.lazy import Memo
from interpreter.program import Body
from interpreter.scope import Scope
from interpreter.session import Session, preference
from interpreter.streams import ERROR
from interpreter.threads import NoThread
from interpreter.values.base import MISSING, NOTHING, Out

if TYPE_CHECKING:
    from interpreter.support import TypeRef

OUT_OF_MEMORY = "There is not enough memory to continue. Hold less at once, or allow the process more."
_WRAPPERS = frozenset(
    f"{AUTOMATION}.{name}Exception"
    for name in ("Runtime", "MethodInvocation", "GetValueInvocation", "SetValueInvocation", "CmdletInvocation")
)
_CARRIERS: Memo[str, NetType] = Memo(lambda name: require_type(f"{AUTOMATION}.{name}Exception"))


def depth_exceeded(detail: str = "") -> PSError:
    message = f"The script failed due to call depth overflow.{detail}"
    cause = net_error(f"{AUTOMATION}.ScriptCallDepthException", message).record.exception
    error = runtime_error(message, "CallDepthOverflow", target=0, inner=cause)
    error.fatal = True
    return error


def script_error(error: Exception) -> PSError:
    """Any Python exception as the error that a script sees, placed at the innermost script line it came through."""
    result = error if isinstance(error, PSError) else _translate(error)
    if result.record.place is None:
        trace, innermost = error.__traceback__, None
        while trace is not None:
            innermost = trace if "PROGRAM" in trace.tb_frame.f_globals else innermost
            trace = trace.tb_next
        if innermost is not None:
            result.record.place = innermost.tb_frame.f_globals["PROGRAM"].place_of(innermost)
        result.record.touch()
    return result.with_traceback(None)


def _translate(error: Exception) -> PSError:
    if isinstance(error, RecursionError):
        return depth_exceeded()
    if isinstance(error, RuntimeError) and "during iteration" in str(error):
        return changed_while_enumerating()
    if isinstance(error, AttributeError) and hasattr(error.obj, "refusal_by_built_in"):
        return error.obj.refusal_by_built_in()  # type: ignore[no-any-return]
    if isinstance(error, OSError):
        return net_error("System.IO.IOException", str(error))
    if isinstance(error, MemoryError):
        message = str(error) if isinstance(error, NoThread) else OUT_OF_MEMORY
        translated = net_error("System.OutOfMemoryException", message)
    else:
        if os.environ.get("SMA_TRACEBACK"):
            import traceback

            traceback.print_exception(error)
        message = f"smaflow failed here, which is a fault of its own: {type(error).__name__}: {error}"
        translated = net_error("System.InvalidProgramException", message, "InternalError")
    translated.fatal = True
    return translated


def bad_enumeration(failure: Exception) -> PSError:
    """For an error of the collection that feeds a pipeline."""
    error = failure if isinstance(failure, PSError) else _translate(failure)
    if error.fatal:
        return error
    cause = error.record.exception
    message = f"An error occurred while enumerating through a collection: {cause.message}."
    return runtime_error(message, "BadEnumeration", inner=cause)


def statement_failed(session: Session, scope: Scope, failure: Exception) -> None:
    """Write the error, so that the next statement runs, or raise it for a handler further out."""
    error = script_error(failure)
    session.succeeded = False
    session.trace(error.record)
    if not session.catching:
        action = preference(scope, ERROR)
        if action in ("Stop", "Suspend"):
            error.escalate()
        is_silenced = error.thrown and not error.broke_from_trap and action in ("SilentlyContinue", "Ignore")
        if not error.fatal or is_silenced:
            return session.report(ERROR, error.record, action)
    raise error


def caught(session: Session, failure: Exception) -> PSError:
    error = script_error(failure)
    session.succeeded = False
    session.remember(error.record)
    return error


def _layers(error: PSError) -> list[NetException]:
    """The error's exception, and then each that PowerShell wrapped in it."""
    layers = [error.record.exception]
    while layers[-1].inner is not None and layers[-1].net_type.name in _WRAPPERS:
        layers.append(layers[-1].inner)
    return layers


def best_match(error: PSError, refs: Sequence[TypeRef]) -> TypeRef | None:
    """Of the types that a statement's handlers name, the one that takes the error.

    Each layer, from the innermost out, offers its own type or else the first that it derives from. The most
    derived of those wins.
    """
    named: dict[NetType, TypeRef] = {}
    for ref in refs:
        if ref.may_be_thrown:
            named.setdefault(ref.type, ref)
    thrown = *[layer.net_type for layer in reversed(_layers(error))], _carrier(error)
    best = _most_derived(thrown, tuple(named))
    return None if best is None else named[best]


@lru_cache(maxsize=256)
def _most_derived(thrown: tuple[NetType, ...], named: tuple[NetType, ...]) -> NetType | None:
    best = None
    for layer in thrown:
        offer = layer if layer in named else next(filter(layer.is_a, named), None)
        if offer and (best is None or offer.is_a(best)):
            best = offer
    return best


def _carrier(error: PSError) -> NetType:
    """A cmdlet's or a thrown exception travels inside a RuntimeException, and one under Stop inside its subclass."""
    return _CARRIERS["ActionPreferenceStop" if error.fatal and not error.thrown else "Runtime"]


def caught_item(error: PSError, types: Sequence[TypeRef]) -> ErrorRecord:
    """`$_` in a handler for these types. Where an inner exception is what matched, it takes the wrapper's place."""
    record = error.record
    if not types:
        return record
    ref = best_match(error, types)
    exception = next((layer for layer in _layers(error) if ref and layer.net_type.is_a(ref.type)), record.exception)
    return record if exception is record.exception else record.with_exception(exception)


def caught_in_workflow(error: PSError) -> NetException:
    """`$_` in a workflow's handler: the exception itself, which answers for its record too."""
    exception = _layers(error)[-1]
    exception.stand_for(error.record.with_exception(exception))
    return exception


def throw(value: Any, *, in_workflow: bool = False) -> PSError:
    """The error that `throw value` raises. Accepts NOTHING."""
    if isinstance(value, ErrorRecord):
        record = value
    elif isinstance(value, NetException):
        record = value.as_record()
    else:
        message = "ScriptHalted" if value is None or value is NOTHING else to_str(value)
        kind = EXCEPTION.name if in_workflow else f"{AUTOMATION}.RuntimeException"
        target = None if value is NOTHING else value
        record = net_error(kind, message, message, category="OperationStopped", target=target).record
        record.error_id = message
        if not in_workflow:
            record.exception.fields["WasThrownFromThrowStatement"] = True
    return rethrow(PSError(record), in_workflow=in_workflow)


def rethrow(error: PSError, *, in_workflow: bool = False) -> PSError:
    error.fatal = error.thrown = True
    error.leaves_branch, error.was_escalated = in_workflow, False
    return error


def run_trap(
    session: Session, scope: Scope, out: Out, failure: Exception, traps: Sequence[tuple[TypeRef | None, Body]]
) -> None:
    """Handle the failure of a statement in a block that has traps."""
    error = script_error(failure)
    matched = best_match(error, [ref for ref, _ in traps if ref])
    chosen = next((trap for trap in traps if trap[0] is matched), None)
    if chosen is None:
        error.escalate()
        session.catching -= 1
        try:
            return statement_failed(session, scope, error)
        finally:
            session.catching += 1
    outer, session.scope = session.scope, Scope(scope)
    try:
        session.scope["_"] = caught_item(caught(session, error), [chosen[0]] if chosen[0] else [])
        chosen[1](session, session.scope, out)
    except Continue:
        return None
    except Break:
        raise _out_of_trap(error) from None
    finally:
        session.scope = outer
    action = preference(scope, ERROR)
    if action in ("Stop", "Suspend"):
        raise _out_of_trap(error)
    if action not in ("SilentlyContinue", "Ignore"):
        session.report(ERROR, error.record, "Continue")
    return None


def _out_of_trap(error: PSError) -> PSError:
    error.thrown |= not error.fatal
    error.escalate()
    error.broke_from_trap, error.leaves_branch = True, False
    return error


def swap_item(scope: Scope, item: Any) -> list[Any]:
    """Set `$_`, and return what `restore_item` needs."""
    outer = scope.get("_", MISSING)
    scope["_"] = item
    return [] if outer is MISSING else [outer]


def restore_item(scope: Scope, outer: list[Any]) -> None:
    if outer:
        scope["_"] = outer[0]
    else:
        scope.pop("_", None)
