"""The members that every ordered value type has."""

from __future__ import annotations

from typing import Annotated, Any

from interpreter.dotnet.text.faults import bad_argument
from interpreter.dotnet.types import NetType, type_of


def sign_of_order(left: Any, right: Any) -> int:
    return int(left > right) - int(left < right)


def compare_to_other_type(value: Any, other: Any) -> int:
    """CompareTo's overload for an Object, which PowerShell would rather call than convert the argument."""
    if other is not None:
        raise bad_argument(f"Object must be of type {type_of(value).short_name}.")
    return 1


def declare_ordering(net_type: NetType, *, converts: bool = False) -> None:
    """CompareTo, Compare and Equals, from the values' `sort_key`. Null comes before everything."""

    def compare(left: Any, right: Any) -> int:
        if left is None or right is None:
            return sign_of_order(left is not None, right is not None)
        return sign_of_order(left.sort_key(), right.sort_key())

    def equals(left: Any, right: Any) -> bool:
        return bool(left == right)

    compare.__annotations__.update(left=Annotated[Any, net_type], right=Annotated[Any, net_type])
    net_type.method("CompareTo")(compare)
    if not converts:
        net_type.method("CompareTo")(compare_to_other_type)
    net_type.method("Compare", static=True)(compare)
    net_type.method("Equals")(equals)
    net_type.method("Equals", static=True)(equals)
