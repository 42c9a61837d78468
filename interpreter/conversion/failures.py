"""The errors of conversion. Each is a RuntimeException around a PSInvalidCastException around the cause."""

from __future__ import annotations

from typing import Any

from interpreter.conversion.text import to_str
from interpreter.dotnet.names import require_type
from interpreter.dotnet.types import NetType, type_of
from interpreter.errors import AUTOMATION, NetException, PSError, net_error, runtime_error
from interpreter.values.arrays import Array

_NUMBER_NOUNS = {
    "SByte": "a signed byte",
    "Byte": "an unsigned byte",
    "Char": "a character",
    "Int16": "an Int16",
    "Int32": "an Int32",
    "Int64": "an Int64",
}


def invalid_cast(message: str, error_id: str, cause: NetException | None = None) -> PSError:
    inner = NetException(require_type(f"{AUTOMATION}.PSInvalidCastException"), message, cause)
    return runtime_error(message, error_id, category="InvalidArgument", inner=inner)


def no_conversion(value: Any, target: NetType, error_id: str = "ConvertToFinalInvalidCastException") -> PSError:
    shown = value.to_string() if isinstance(value, Array) else to_str(value)
    return invalid_cast(f'Cannot convert the "{shown}" value of type "{type_of(value)}" to type "{target}".', error_id)


def failed(value: Any, target: NetType, error_id: str, cause: PSError) -> PSError:
    """A conversion exists, and refused this value."""
    if cause.fatal:
        return cause
    exception = cause.record.exception
    message = f'Cannot convert value "{to_str(value)}" to type "{target}". Error: "{exception.message}"'
    return invalid_cast(message, error_id, exception)


def overflow(target: NetType) -> PSError:
    noun = _NUMBER_NOUNS.get(target.short_name, f"a {target.short_name}")
    message = f"Value was either too large or too small for {noun}."
    return net_error("System.OverflowException", message, category="OperationStopped")


def bad_number(text: str) -> PSError:
    message = f"The input string '{text}' was not in a correct format."
    return net_error("System.FormatException", message, category="OperationStopped")


def not_convertible(value: Any, target: NetType) -> PSError:
    """.NET's refusal, as System.Convert words it."""
    message = f"Invalid cast from '{type_of(value).short_name}' to '{target.short_name}'."
    return net_error("System.InvalidCastException", message)
