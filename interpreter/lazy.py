"""An attribute that is worked out on first use, and is a plain attribute from then on."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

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
