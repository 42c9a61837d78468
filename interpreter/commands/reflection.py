"""The variables through which a function sees its own call. They are made only for code that mentions them."""

from __future__ import annotations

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
    return BoundParameters((signature.parameters[key].name, value) for key, value in call.bound.items())


def input_variable(signature: Signature, items: list[Any]) -> Any:
    """Only an advanced function can count its `$input`, or read it twice."""
    from interpreter.dotnet.collections.enumerators import ListEnumerator

    return Array(items) if signature.advanced else ListEnumerator(items)


def describe_call(call: Call, code: BlockCode, signature: Signature, scope: Scope) -> None:
    is_called = call.invoked_as not in ("", ".")
    uses = code.uses | code.uses_if_called if is_called else code.uses
    if "args" in uses and signature.has_args and (call.arguments or not call.dotted):
        scope["args"] = Array() if call.arguments is None else call.arguments
    if "psboundparameters" in uses and (is_called or call.command.name or signature.declared):
        scope["psboundparameters"] = bound_parameters(call, signature)
    if "input" in uses:
        scope["input"] = input_variable(signature, [])
    if "pscmdlet" in uses and signature.advanced:
        scope["pscmdlet"] = cmdlet.ScriptCmdlet(call, signature, scope)
    if "myinvocation" in uses and (is_called or call.command.name):
        from interpreter.dotnet.automation.invocation import Invocation

        scope["myinvocation"] = Invocation.of(call)
