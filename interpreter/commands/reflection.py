"""The variables through which a function sees its own call. They are made only for code that mentions them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from interpreter.commands.call import Call
from interpreter.commands.signature import Signature
from interpreter.dotnet import core
from interpreter.dotnet.collections.dictionaries import DICTIONARY
from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION
from interpreter.lazy import Deferred
from interpreter.program import BlockCode
from interpreter.scope import Scope
from interpreter.session import Session
from interpreter.values.arrays import Array
from interpreter.values.tables import Hashtable

if TYPE_CHECKING:
    from interpreter.dotnet.automation import cmdlet
else:
    cmdlet = Deferred("interpreter.dotnet.automation.cmdlet")


class BoundParameters(Hashtable):
    pass


_ARGUMENTS = (core.STRING, core.OBJECT)
define_type(f"{AUTOMATION}.PSBoundParametersDictionary", BoundParameters, base=DICTIONARY.of_arguments(*_ARGUMENTS))
BoundParameters.net_type.arguments = _ARGUMENTS


def bound_parameters(call: Call, signature: Signature) -> BoundParameters:
    """One table serves `$PSBoundParameters` and `$MyInvocation`."""
    if call.listed is None:
        call.listed = BoundParameters((signature.parameters[key].name, value) for key, value in call.bound.items())
    return call.listed


def input_variable(signature: Signature, items: list[Any]) -> Any:
    """Only an advanced function can count its `$input`, or read it twice."""
    from interpreter.dotnet.collections.enumerators import ListEnumerator

    return Array(items) if signature.advanced else ListEnumerator(items)


def describe_call(call: Call, code: BlockCode, signature: Signature, scope: Scope) -> None:
    is_called = bool(call.invoked_as)
    uses = code.uses | code.uses_if_called if is_called else code.uses
    if "args" in uses and signature.has_args and (call.arguments or call.place or not call.dotted):
        scope["args"] = Array() if call.arguments is None else call.arguments
    if "psboundparameters" in uses and (is_called or call.command.name or signature.declared):
        scope["psboundparameters"] = bound_parameters(call, signature)
    elif "psboundparameters" in uses:
        reveal(call.session, scope, "psboundparameters")
    if "input" in uses:
        scope["input"] = input_variable(signature, [])
    if "pscmdlet" in uses and signature.advanced:
        scope["pscmdlet"] = cmdlet.ScriptCmdlet(call, signature, scope)
    elif "pscmdlet" in uses:
        _inherit_cmdlet(call.session, scope)
    if "myinvocation" in uses and (is_called or call.command.name):
        from interpreter.dotnet.automation.invocation import Invocation

        scope["myinvocation"] = Invocation.of(call)


def _running_in(session: Session, scope: Scope, calls: list[Call]) -> Iterator[tuple[Call, Signature]]:
    """The files that are being dot-sourced in this scope, the latest first, and the call for which it was made."""
    for call in reversed(calls):
        block = getattr(call.command, "block", None)
        is_sourced = call.command.kind == "ExternalScript" and call.scope is scope
        if block is not None and (is_sourced if call.dotted else block.code is scope.made_for):
            yield call, block.code.signature(session, call.scope)


def _inherit_cmdlet(session: Session, scope: Scope) -> None:
    """Code that is not advanced sees the `$PSCmdlet` of its nearest caller that is, which may never mention it."""
    advanced = [call for call in session.calls if _is_advanced(call)]
    for outer in scope.chain() if advanced else ():
        if "pscmdlet" in outer:
            return
        for call, signature in _running_in(session, outer, advanced):
            scope["pscmdlet"] = cmdlet.ScriptCmdlet(call, signature, outer)
            return


def _is_advanced(call: Call) -> bool:
    block = getattr(call.command, "block", None)
    return block is not None and block.code.signature(call.session, call.scope).advanced


def reveal(session: Session, scope: Scope, key: str) -> None:
    """Make one of these variables late, for other code that asks for it in this very scope."""
    if key in scope or not (running := next(_running_in(session, scope, session.calls), None)):
        return
    call, signature = running
    if key == "myinvocation":
        from interpreter.dotnet.automation.invocation import Invocation

        scope[key] = Invocation.of(call)
    elif key == "psboundparameters":
        scope[key] = bound_parameters(call, signature)
    elif key == "args" and signature.has_args and call.arguments:
        scope[key] = call.arguments
    elif key == "pscmdlet" and signature.advanced:
        scope[key] = cmdlet.ScriptCmdlet(call, signature, scope)
