"""The members that PowerShell gives every object: `.psobject`, `.psbase`, `.pstypenames`, `.ForEach()`, `.Where()`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from interpreter.dotnet.types import type_of
from interpreter.lazy import Deferred
from interpreter.values.base import MISSING

if TYPE_CHECKING:
    from interpreter.dotnet.reflection import psobjects
    from interpreter.intrinsics import iteration
else:
    psobjects = Deferred("interpreter.dotnet.reflection.psobjects")
    iteration = Deferred("interpreter.intrinsics.iteration")

VIEWS = frozenset({"psobject", "psbase", "psadapted", "psextended", "pstypenames"})


def intrinsic_property(target: Any, key: str) -> Any:
    """The property, or a reference to the method of that name, or MISSING."""
    if key in VIEWS:
        return psobjects.intrinsic_view(target, key)
    if key in type_of(target).instance.methods:
        return method_reference(target, key)
    computed = getattr(getattr(target, "extended", None) or target, "computed", None)
    if computed and key in computed:
        from interpreter.dotnet.reflection.member_infos import find_member

        return find_member(target, key)
    return MISSING


def intrinsic_method(target: Any, key: str, arguments: Sequence[Any]) -> Any:
    """The call's result, or MISSING if there is no such method."""
    if key == "foreach" or key == "psforeach":
        return iteration.for_each(target, arguments)
    if key == "where" or key == "pswhere":
        return iteration.where(target, arguments)
    forward = getattr(target, "forward_call", None)
    return MISSING if forward is None else forward(key, arguments)


def has_method(target: Any, name: str) -> bool:
    """Whether the object itself has the method, from its type or from a script."""
    if target is None:
        return False
    from interpreter.intrinsics.added import bags_of

    key = name.lower()
    if key in type_of(target).instance.methods:
        return True
    return any(
        bag.computed[key].kind == "ScriptMethod" for bag in bags_of(target) if bag.computed and key in bag.computed
    )


def method_reference(target: Any, name: str, static: bool = False) -> Any:
    """`$target.name` or `$target::name`, without parentheses."""
    from interpreter.dotnet.reflection.member_infos import reference_to

    return reference_to(target, name, static)
