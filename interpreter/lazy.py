"""Attributes, entries and modules that are worked out on first use."""

from __future__ import annotations

import re
from collections.abc import Callable
from importlib import import_module
from typing import Any, Generic, TypeVar, cast

K = TypeVar("K")
T = TypeVar("T")


class lazy(Generic[T]):
    """Python 3.11's `cached_property` holds one lock for all instances, which deadlocks against lazy imports."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = self._compute(instance)
        setattr(instance, self._compute.__name__, value)
        return value


class Memo(dict[K, T]):
    """For keys that are few. A lookup costs a third of a call to a cached function."""

    def __init__(self, compute: Callable[[K], T]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> T:
        value = self[key] = self._compute(key)
        return value


class _StandIn:
    """Has the attributes of an object that is not made until one of them is read."""

    def __init__(self, make: Callable[[], object]) -> None:
        self._make = make

    def __getattr__(self, attribute: str) -> Any:
        value = getattr(self._make(), attribute)
        setattr(self, attribute, value)
        return value


class Deferred(_StandIn):
    """A module that is imported on first use. An import statement in a function would cost a microsecond a call."""

    def __init__(self, name: str) -> None:
        super().__init__(lambda: import_module(name))


def deferred_pattern(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """For one that few scripts need. Compiling it can cost more than loading the rest of its module."""
    return cast(re.Pattern[str], _StandIn(lambda: re.compile(pattern, flags)))
