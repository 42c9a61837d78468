"""Deep copies, through the same `state` and `load` that checkpoints use."""

from __future__ import annotations

from typing import Any

from interpreter.values.base import MISSING, Frozen, Tracked, Value
from interpreter.values.objects import Reference


class Copier(Tracked, tag="copier"):
    """An object that is copied twice gives the same copy. Code, and handles such as open files, are shared."""

    saved = ()  # An activity's scope holds one, and a closure can carry that scope into a checkpoint.
    is_shared = True

    def load(self, state: Any) -> None:
        self.__init__()  # type: ignore[misc]

    def __init__(self) -> None:
        self._copies: dict[int, tuple[Value, Value]] = {}
        self._blank: list[tuple[Value, Any, Value]] = []

    def copy(self, value: Any) -> Any:
        result = self._copy(value)
        while self._blank:
            original, state, blank = self._blank.pop()
            blank.load(self._copy(state))
            if original.extended is not None:
                blank.extended = self._copy(original.extended)
        return result

    def _copy(self, value: Any) -> Any:
        kind: Any = type(value)
        if kind is str or kind is int or value is None:
            return value
        if kind in (list, tuple, set, frozenset):
            return kind(map(self._copy, value))
        if kind is dict:
            return {self._copy(key): self._copy(item) for key, item in value.items()}
        if not isinstance(value, Value) or isinstance(value, Frozen) or value.is_shared:
            return bytearray(value) if kind is bytearray else value
        if id(value) not in self._copies:
            state = Reference(boxed=value.get()).state() if isinstance(value, Reference) else value.state()
            if state is MISSING:
                return value
            self._copies[id(value)] = value, kind.__new__(kind)
            self._blank.append((value, state, self._copies[id(value)][1]))
        return self._copies[id(value)][1]
