"""How a loop takes turns with its sprints, which `compiler.sprints` describes."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn

from interpreter.dotnet.core import INT32
from interpreter.scope import Scope

Sprint = Callable[[Scope, range], int]

ENDLESS = range(sys.maxsize)
"""The items of a loop that only its condition ends."""

_LONGEST = 2_000
"""A sprint does not look whether the job is being stopped, so it hands over after this many passes."""
_WORTHWHILE = 4
_PATIENCE = 3


def between_sprints(items: Iterable[Any], sprint: Sprint, scope: Scope) -> Iterator[Any]:
    """The items for which the ordinary loop must run a pass. That includes the first, which makes the variables."""
    disappointments = 0
    while type(items) is range and items and disappointments < _PATIENCE:
        yield items[0]
        passes = sprint(scope, items[1:_LONGEST])
        items = items[1 + passes :]
        disappointments = 0 if passes >= _WORTHWHILE else disappointments + 1
    yield from items


def holds_integers(scope: Scope, read: Iterable[str], assigned: Iterable[str]) -> bool:
    """Whether the variables are Int32s, and those to be assigned are the scope's own and take any other as it is."""
    for key in assigned:
        rule = scope.rules.get(key)
        if key not in scope or (rule is not None and (rule.type is not INT32 or rule.validators or rule.options)):
            return False
    for key in read:
        holder = scope if key in scope else scope.holder(key)
        if holder is None or type(holder.get(key)) is not int:
            return False
    return True


def give_up() -> NoReturn:
    raise ArithmeticError
