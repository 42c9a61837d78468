"""What the methods that work on text, times and addresses throw, and the two shapes of parsing that they share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from interpreter.dotnet.types import NetType
from interpreter.errors import PSError, net_error
from interpreter.values.objects import Reference

T = TypeVar("T")


def bad_argument(message: str, parameter: str = "", kind: str = "System.ArgumentException") -> PSError:
    if not parameter:
        return net_error(kind, message)
    return net_error(kind, f"{message} (Parameter '{parameter}')", ParamName=parameter)


def out_of_range(message: str, parameter: str = "") -> PSError:
    return bad_argument(message, parameter, "System.ArgumentOutOfRangeException")


def required(value: T | None, parameter: str) -> T:
    if value is None:
        raise bad_argument("Value cannot be null.", parameter, "System.ArgumentNullException")
    return value


def _not_allowed(number: int, parameter: str, rule: str) -> PSError:
    error = out_of_range(f"{parameter} ('{number}') must be {rule}.", parameter)
    error.record.exception.message += f"\nActual value was {number}."
    return error


def not_negative(number: int, parameter: str) -> int:
    if number < 0:
        raise _not_allowed(number, parameter, "a non-negative value")
    return number


def at_most(number: int, most: int, parameter: str) -> int:
    """A count or a position, which cannot be negative either."""
    if not_negative(number, parameter) > most:
        raise _not_allowed(number, parameter, f"less than or equal to '{most}'")
    return number


def bad_format(message: str = "Input string was not in a correct format.") -> PSError:
    return net_error("System.FormatException", message)


def overflow(message: str) -> PSError:
    return net_error("System.OverflowException", message)


def try_into(result: Reference, parse: Callable[[], Any], otherwise: Any = None) -> bool:
    """The body of a TryParse."""
    try:
        value, parsed = parse(), True
    except PSError as error:
        if error.fatal:
            raise
        value, parsed = otherwise, False
    result.set(value)
    return parsed


def declare_parsing(net_type: NetType, parse: Callable[[str], Any], otherwise: Any = None) -> None:
    """Give a type its Parse and TryParse."""

    @net_type.method("Parse", static=True)
    def parse_text(text: str) -> Any:
        return parse(text)

    @net_type.method("TryParse", static=True)
    def try_parse(text: str, result: Reference) -> bool:
        return try_into(result, lambda: parse(text), otherwise)
