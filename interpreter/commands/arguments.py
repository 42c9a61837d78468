"""One argument on its way into one parameter: converted, validated, or refused."""

from __future__ import annotations

from typing import Any

from interpreter.commands.signature import Parameter
from interpreter.conversion import to_str
from interpreter.conversion.text import dates_in_culture
from interpreter.dotnet import core
from interpreter.dotnet.types import type_of
from interpreter.errors import AUTOMATION, NetException, PSError, net_error
from interpreter.scope import is_false_friend, not_a_boolean, transformation_error
from interpreter.values.arrays import Array
from interpreter.values.base import each


def binding_error(
    message: str,
    error_id: str,
    *,
    kind: str = "ParameterBindingException",
    category: str = "InvalidArgument",
    target: Any = None,
    inner: NetException | None = None,
    **fields: Any,
) -> PSError:
    return net_error(f"{AUTOMATION}.{kind}", message, error_id, category=category, target=target, inner=inner, **fields)


def accept(parameter: Parameter, value: Any, advanced: bool) -> Any:
    """The value that the parameter takes for this argument."""
    for validator in parameter.transformers:
        try:
            value = validator.transform(value)
        except PSError as error:
            raise error if error.is_never_wrapped else _not_transformed(parameter, error.record.exception) from None
    if parameter.type is not core.OBJECT and parameter.type.python is not type(value):
        value = _convert(parameter, value, advanced)
    for validator in parameter.validators:
        if cause := validator.complaint(value):
            if validator.name == "pstypename":
                message = f"Cannot bind argument to parameter '{parameter.name}'. {cause.message}"
                raise binding_error(message, "MismatchedPSTypeName", ParameterName=parameter.name)
            message = f"Cannot validate argument on parameter '{parameter.name}'. {cause.message}"
            raise _invalid(parameter, message, "ParameterArgumentValidationError", cause)
    return value


def _keeps_null(parameter: Parameter) -> bool:
    """Of a cmdlet's. A range refuses null, but for a workflow's common parameters, which are passed on unset."""
    if any(validator.name in ("validaterange", "validatenotnull") for validator in parameter.validators):
        return not parameter.is_common or not parameter.type.is_value_type
    return not parameter.type.is_value_type and parameter.type is not core.STRING


def _convert(parameter: Parameter, value: Any, advanced: bool) -> Any:
    wanted = parameter.type
    try:
        takes_words = parameter.is_common and wanted.definition is core.NULLABLE  # `-PSPersist True`
        if (wanted is core.BOOLEAN and value is None) or (is_false_friend(value, wanted) and not takes_words):
            raise not_a_boolean(value, wanted)
        if wanted is core.REFERENCE and parameter.is_scripted:
            raise _cannot_convert("Reference type is expected in argument.")
        is_joined = advanced and wanted is core.STRING and isinstance(value, Array)
        if is_joined and (value.net_type.is_a(core.ARRAY) or not parameter.is_scripted):  # A function takes a list.
            raise _cannot_convert(f"Cannot convert value to type {wanted}.")
        if value is None and not parameter.is_scripted and _keeps_null(parameter):
            return None
        if not parameter.is_scripted and core.STRING in (wanted, wanted.element) and type(value) is not str:
            value = dates_in_culture(value)
        return parameter.convert(value)
    except PSError as error:
        if error.fatal:
            raise
        cause = error.cause
    if not parameter.is_scripted:
        error_id = "CannotConvertArgument" if isinstance(value, Array) else "CannotConvertArgumentNoMessage"
        message = f"Cannot bind parameter '{parameter.name}'. {cause.message}"
        raise binding_error(message, error_id, inner=cause, ParameterName=parameter.name)
    raise _not_transformed(parameter, cause)


def _not_transformed(parameter: Parameter, cause: NetException) -> PSError:
    return binding_error(
        f"Cannot process argument transformation on parameter '{parameter.name}'. {cause.message}",
        "ParameterArgumentTransformationError",
        kind="ParameterBindingArgumentTransformationException",
        category="InvalidData",
        inner=transformation_error(cause).record.exception,
        ParameterName=parameter.name,
    )


def _cannot_convert(message: str) -> PSError:
    return net_error(f"{AUTOMATION}.PSInvalidCastException", message)


def _invalid(parameter: Parameter, message: str, error_id: str, cause: NetException | None = None) -> PSError:
    kind = "ParameterBindingValidationException"
    return binding_error(
        message, error_id, kind=kind, category="InvalidData", inner=cause, ParameterName=parameter.name
    )


def require_value(parameter: Parameter, value: Any) -> None:
    """A mandatory parameter takes no null and nothing empty, unless it says so."""
    if type(value) is int or (type(value) is str and value):
        return
    is_collection = (
        isinstance(value, Array) and parameter.type is not core.OBJECT and parameter.type is not core.PSOBJECT
    )
    if is_collection and not value and not parameter.allow_empty_collection:
        what = "Array" if parameter.type.is_a(core.ARRAY) else "Collection"
        raise _empty(parameter, f"an empty {what.lower()}", f"Empty{what}")
    for item in each(value) if is_collection else (value,):
        if item is None and not parameter.allow_null:
            raise _empty(parameter, "null", "Null")
        if item == "" and core.STRING in (parameter.type, parameter.type.element) and not parameter.allow_empty_string:
            raise _empty(parameter, "an empty string", "EmptyString")


def _empty(parameter: Parameter, what: str, suffix: str) -> PSError:
    message = f"Cannot bind argument to parameter '{parameter.name}' because it is {what}."
    return _invalid(parameter, message, f"ParameterArgumentValidationError{suffix}NotAllowed")


def fits(parameter: Parameter, value: Any) -> bool:
    """Whether the value needs no conversion, apart from becoming an array of one."""
    wanted = parameter.type
    if wanted is core.OBJECT or wanted is core.PSOBJECT or wanted.python is type(value):
        return True
    if value is None:
        return not wanted.is_value_type
    given = type_of(value)
    if given.is_a(wanted):
        return True
    element = wanted.element
    return element is not None and (
        given.is_a(element) or (isinstance(value, Array) and all(i is None or type_of(i).is_a(element) for i in value))
    )


def describe(value: Any) -> str:
    return "$null" if value is None else str(type_of(value)) if isinstance(value, Array) else to_str(value)
