"""How a loop takes turns with its sprints, which `compiler.sprints` describes."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NoReturn

from interpreter.dotnet.core import INT32
from interpreter.scope import Scope
from interpreter.values.arrays import Array

Sprint = Callable[[Scope, Any, range], int]
"""Takes the items and the positions of those for which to run a pass, and returns how many it ran."""

ENDLESS = range(sys.maxsize)
"""The items of a loop that only its condition ends."""
SURPRISES = (ArithmeticError, LookupError, TypeError)

_LONGEST = 2_000
"""A sprint does not look whether the job is being stopped, so it hands over after this many passes."""
_WORTHWHILE = 8
"""The passes that repay a sprint's start."""
_MOST_CREDIT = 200
_PATIENCE = 3
_REST = 16
"""How many runs of a loop go without sprints, for each that failed to repay its start when it had no credit."""


class Sprinter:
    """One loop of a script."""

    __slots__ = ("_credit", "_resting", "_sprint")

    def __init__(self, sprint: Sprint) -> None:
        self._sprint = sprint
        self._resting = 0
        self._credit = 0
        """In passes: what recent sprints have gained."""

    def leftovers(self, items: Iterable[Any], scope: Scope) -> Iterable[Any]:
        """The items for which the ordinary loop must run a pass. That includes the first, which makes the variables."""
        if self._resting > 0:
            self._resting -= 1
        elif (type(items) is range or type(items) is Array) and len(items) > 2 * _WORTHWHILE:
            return self._take_turns(items, scope)
        return items

    def _take_turns(self, items: range | Array, scope: Scope) -> Iterator[Any]:
        position = disappointments = 0
        while position < len(items) and disappointments < _PATIENCE:
            yield items[position]
            passes = self._sprint(scope, items, range(position + 1, min(position + _LONGEST, len(items))))
            position += 1 + passes
            credit = self._credit + passes - _WORTHWHILE
            self._credit = 0 if credit < 0 else credit if credit < _MOST_CREDIT else _MOST_CREDIT
            disappointments = 0 if credit >= 0 else disappointments + 1
            self._resting = disappointments * _REST
        if type(items) is range:
            yield from items[position:]
        else:
            yield from islice(items, position, None)


def can_sprint(scope: Scope, numbers: Iterable[str], others: Iterable[str], assigned: Iterable[str]) -> bool:
    """Whether the variables exist, these are Int32s or Doubles, and those are the scope's own and take an Int32."""
    for key in assigned:
        rule = scope.rules.get(key)
        if key not in scope or (rule is not None and (rule.type is not INT32 or rule.validators or rule.options)):
            return False
    for key in numbers:
        holder = scope if key in scope else scope.holder(key)
        if holder is None or type(holder.get(key)) not in (int, float):
            return False
    return all(map(scope.holder, others))


def give_up() -> NoReturn:
    raise ArithmeticError
