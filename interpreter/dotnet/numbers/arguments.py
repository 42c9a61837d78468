"""Checks that the methods of this group share."""

from __future__ import annotations

from typing import Any

from interpreter.dotnet.types import type_of
from interpreter.errors import PSError, net_error


def out_of_range(parameter: str, problem: str) -> PSError:
    message = f"{problem} (Parameter '{parameter}')"
    return net_error("System.ArgumentOutOfRangeException", message, ParamName=parameter)


def bad_argument(problem: str) -> PSError:
    return net_error("System.ArgumentException", problem)


def bad_format(problem: str) -> PSError:
    return net_error("System.FormatException", problem)


def divided_by_zero() -> PSError:
    return net_error("System.DivideByZeroException", "Attempted to divide by zero.")


def portion(data: bytes, start: int, count: int | None) -> bytes:
    """`count` bytes from `start`, or all the rest."""
    if not 0 <= start <= len(data):
        problem = "Index was out of range. Must be non-negative and less than the size of the collection."
        raise out_of_range("startIndex", problem)
    if count is not None and not 0 <= count <= len(data) - start:
        raise bad_argument(
            "The array starting from the specified index is not long enough to read a value of the specified type."
        )
    return data[start:] if count is None else data[start : start + count]


def require_same_type(value: Any, other: Any) -> None:
    """What `CompareTo` asks of its argument."""
    if type_of(other) is not type_of(value):
        raise bad_argument(f"Object must be of type {type_of(value).short_name}.")
