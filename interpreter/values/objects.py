"""Custom objects, which are also the bag of members that a script adds to any other object."""

from __future__ import annotations

from collections.abc import Iterable
from sys import getrefcount
from typing import TYPE_CHECKING, Any, Literal

from interpreter.values.base import Tracked

if TYPE_CHECKING:
    from interpreter.values.arrays import Array

MemberKind = Literal["AliasProperty", "ScriptProperty", "ScriptMethod", "MemberSet", "PropertySet"]
_WIDE = 64


class Computed(Tracked, tag="computed member"):
    """A member that is worked out on each use. It never changes."""

    saved = ("kind", "getter", "setter")

    def __init__(self, kind: MemberKind, getter: Any, setter: Any = None) -> None:
        self.kind = kind
        self.getter = getter
        """The other property's name, a script block, or the set itself."""
        self.setter = setter


class PSObject(Tracked):
    """All three dicts are indexed by the lower-case name. Read them freely; write through the methods."""

    computed: dict[str, Computed] | None = None
    type_names: Array | None = None
    """The whole `pstypenames` list, once it differs from the type's own or the script has asked for it."""
    empty: set[str] | frozenset[str] = frozenset()
    """Properties whose null came from a command with no output, in a literal."""

    def __init__(self, names: dict[str, str], values: dict[str, Any]) -> None:
        self.names = names
        """Every member's spelling, in order. Objects of one shape share it, so it never changes under a holder."""
        self.values = values
        """The note properties."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, Any]] = ()) -> PSObject:
        made = cls({}, {})
        for name, value in pairs:
            key = name.lower()
            made.names.setdefault(key, name)
            made.values[key] = value
        return made

    def _own_names(self) -> dict[str, str]:
        """To change. Those of a wide object are copied only if something else can see them."""
        if len(self.names) < _WIDE or getrefcount(self.names) > _UNSHARED:
            self.names = self.names.copy()
        return self.names

    def put(self, name: str, value: Any) -> None:
        """Set a note property, adding it if it is new."""
        key = name.lower()
        if key not in self.values:
            self.remove(key)
            self._own_names()[key] = name
        self.values[key] = value
        if self.empty:
            self.empty -= {key}
        if self.entry is not None:
            self.entry.rewrite()

    def put_computed(self, name: str, member: Computed) -> None:
        key = name.lower()
        self.remove(key)
        self._own_names()[key] = name
        self.computed = {**(self.computed or {}), key: member}
        self.touch()

    def remove(self, name: str) -> None:
        key = name.lower()
        if key in self.names:
            del self._own_names()[key]
            self.values.pop(key, None)
            if self.computed:
                self.computed = {other: member for other, member in self.computed.items() if other != key}
            self.touch()

    def set_type_names(self, names: Array) -> None:
        self.type_names = names
        self.touch()

    def to_string(self) -> str:
        return ""

    def state(self) -> Any:
        members = {**self.values, **self.computed} if self.computed else self.values
        return [self.type_names, sorted(self.empty), list(self.names.values()), [members[key] for key in self.names]]

    def load(self, state: Any) -> None:
        self.type_names, empty, names, members = state
        self.empty = frozenset(empty)
        self.names = {name.lower(): name for name in names}
        self.values = dict(zip(self.names, members, strict=True))
        computed = {key: member for key, member in self.values.items() if type(member) is Computed}
        for key in computed:
            del self.values[key]
        self.computed = computed or None


_probe = PSObject({}, {})
_UNSHARED = getrefcount(_probe.names)


class Reference(Tracked):
    """`[ref]$x`. Of a variable, it reads and writes that variable; of any other value, it is a box."""

    saved = ("scope", "key", "boxed")

    def __init__(self, scope: Any = None, key: str = "", boxed: Any = None) -> None:
        self.scope = scope
        self.key = key
        self.boxed = boxed

    def get(self) -> Any:
        return self.boxed if self.scope is None else self.scope[self.key]

    def set(self, value: Any) -> None:
        if self.scope is None:
            self.boxed = value
            self.touch()
        else:
            self.scope.assign(self.key, value)
