"""`dynamicparam`: parameters that a function makes for one call, having seen its other arguments."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from typing import Any

from interpreter.commands.arguments import binding_error
from interpreter.commands.attributes import Attribute, Declared, signature_of
from interpreter.commands.binder import bind
from interpreter.commands.call import Call
from interpreter.commands.functions import run_body, take_arguments
from interpreter.commands.model import Shape
from interpreter.commands.signature import Parameter, Signature
from interpreter.commands.validation import Validator
from interpreter.dotnet.session.attributes import DYNAMIC_PARAMETERS, DynamicParameter
from interpreter.dotnet.types import type_of
from interpreter.scriptblock import ScriptBlock

_BY_NAME_ONLY = Attribute("cmdletbinding", (), {"positionalbinding": False})


def with_dynamic_parameters(
    block: ScriptBlock, call: Call, signature: Signature, shape: Shape, values: Sequence[Any]
) -> Signature:
    made = _run_block(block, call, signature, shape, values)
    if not made:
        return signature
    declared = [
        Declared(each.name, [each.parameter_type, *(a.as_written() for a in each.attributes)], None) for each in made
    ]
    dynamic = signature_of([_BY_NAME_ONLY], declared).declared
    for parameter, source in zip(dynamic, made, strict=True):
        parameter.validators += (_Reporter(source),)
        parameter.takes_anything, parameter.rule, parameter.blank = False, None, None
        if parameter.key in signature.names:
            message = f"A parameter with the name '{parameter.name}' was defined multiple times for the command."
            raise binding_error(message, "ParameterNameAlreadyExistsForCommand")
    return _like(signature, [*signature.declared, *dynamic])


class _Reporter(Validator):
    """A last check, which hands the argument to the object from which the function may read it."""

    def __init__(self, source: DynamicParameter) -> None:
        super().__init__("")
        self.source = source

    def complaint(self, value: Any) -> None:
        self.source.value, self.source.is_set = value, True
        self.source.touch()


def _like(signature: Signature, parameters: list[Parameter]) -> Signature:
    return Signature(
        parameters,
        advanced=True,
        default_set=signature.default_set,
        should_process=signature.should_process,
        confirm_impact=signature.confirm_impact,
    )


def _run_block(
    block: ScriptBlock, call: Call, signature: Signature, shape: Shape, values: Sequence[Any]
) -> list[DynamicParameter]:
    """On a trial binding, in which nothing is mandatory and unknown arguments are left over."""
    output: list[Any] = []
    trial = Call(call.command, call.session, call.scope, output.append, call.place)
    trial.invoked_as, trial.piped = call.invoked_as, call.piped
    lenient = _like(signature, [_optional(parameter) for parameter in signature.declared])
    lenient.advanced = False
    bind(trial, lenient, shape, values)
    scope = block.new_scope(call.scope)
    take_arguments(trial, block.code, signature, scope)
    run_body(trial, scope, block.code.dynamic_parameters)
    if not (call.dotted or call.scope.realm.is_body):
        call.scope = scope  # so that the other blocks see the variables of this one
    tables = [item for item in output if item is not None]
    if len(tables) > 1 or any(type_of(table) is not DYNAMIC_PARAMETERS for table in tables):
        message = "A dynamicparam block must write one RuntimeDefinedParameterDictionary, or nothing."
        raise binding_error(message, "GetDynamicParametersException")
    return [parameter for table in tables for parameter in table.values.values()]


def _optional(parameter: Parameter) -> Parameter:
    relaxed = copy(parameter)
    relaxed.sets = {name: usage._replace(mandatory=False) for name, usage in parameter.sets.items()}
    return relaxed
