"""Deep copies, through the same `state` and `load` that checkpoints use."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

from interpreter.values.base import MISSING, Frozen, Tracked, Value
from interpreter.values.objects import PSObject, Reference
from interpreter.values.scalars import Int64, Switch
from interpreter.values.tables import Hashtable

AS_THEY_ARE = frozenset({str, int, float, bool, type(None), Int64, Decimal, Switch})
"""The commonest classes whose instances never change."""
_COLLECTIONS = frozenset({list, tuple, set, frozenset})


class Copier(Tracked, tag="copier"):
    """An object that is copied twice gives the same copy. Code, and handles such as open files, are shared."""

    saved = ()  # An activity's scope holds one, and a closure can carry that scope into a checkpoint.
    is_shared = True

    def load(self, state: Any) -> None:
        self.__init__()  # type: ignore[misc]

    def __init__(self) -> None:
        self._copies: dict[int, tuple[Value, Value]] = {}
        self._blank: list[tuple[Value, Any, Value]] = []
        self._shallow: list[dict[Any, Any]] = []
        """The values of copied records, which are still the originals'."""

    def copy(self, value: Any) -> Any:
        result = self._copy(value)
        while self._shallow or self._blank:
            if self._shallow:
                for key, item in (values := self._shallow.pop()).items():
                    if type(item) not in AS_THEY_ARE:
                        values[key] = self._copy(item)
                continue
            original, state, blank = self._blank.pop()
            blank.load(self._copy(state))
            if original.extended is not None:
                blank.extended = self._copy(original.extended)
        return result

    def _copy(self, value: Any) -> Any:
        kind: Any = type(value)
        if kind in AS_THEY_ARE:
            return value
        if kind is not PSObject:
            if kind is dict:
                return dict(zip(map(self._copy, value), map(self._copy, value.values()), strict=True))
            if kind in _COLLECTIONS:
                return kind(value if AS_THEY_ARE.issuperset(map(type, value)) else map(self._copy, value))
            if kind is bytearray:
                return bytearray(value)
            if not isinstance(value, Value) or isinstance(value, Frozen):
                return self._copy_plain(value)
            if value.is_shared:
                return value
        if known := self._copies.get(identity := id(value)):
            return known[1]
        if (twin := _shallow_copy(value)) is not None:
            self._shallow.append(twin.values)
        else:
            state = Reference(boxed=value.get()).state() if isinstance(value, Reference) else value.state()
            if state is MISSING:
                return value
            twin = kind.__new__(kind)
            self._blank.append((value, state, twin))
        self._copies[identity] = value, twin
        return twin

    def _copy_plain(self, value: Any) -> Any:
        """All that can change of a string, a number or a Frozen value is the members that a script adds to it."""
        added = getattr(value, "extended", None)
        if added is None and not (isinstance(value, Frozen) and value.may_gain_members):
            return value
        if known := self._copies.get(id(value)):
            return known[1]
        if isinstance(value, Frozen):
            twin: Any = value.twin()
        else:
            vars(twin := type(value)(value)).update(vars(value))
        self._copies[id(value)] = value, twin
        if added is not None:
            twin.extended = self._copy(added)
        return twin


def _shallow_copy(value: Any) -> Any:
    """Of an object or a table that has nothing to it but its values, as most arguments do. Otherwise None."""
    kind = type(value)
    if kind is PSObject:
        has_only_notes = not (value.computed or value.empty) and value.type_names is None
        return PSObject(value.names, value.values.copy()) if has_only_notes else None
    if not isinstance(value, Hashtable) or kind.state is not Hashtable.state or value.empty or value.extended:
        return None
    if not AS_THEY_ARE.issuperset(map(type, value.keys.values())):
        return None
    twin = kind.literal(value.keys.copy(), value.values.copy())
    twin.net_type, twin.case_sensitive = value.net_type, value.case_sensitive
    return twin
