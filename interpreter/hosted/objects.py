"""An object that lives in a real PowerShell. Its properties are known here, and its methods run there."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Protocol

from interpreter import ambient
from interpreter.conversion import to_str
from interpreter.errors import PSError, net_error, unsupported
from interpreter.hosted import available
from interpreter.hosted.types import ForeignType
from interpreter.operators.collation import same_text
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, NOTHING, Tracked


class Home(Protocol):
    """Where an object lives, together with those that it holds."""

    @property
    def is_open(self) -> bool: ...

    def freshen(self, target: HostedObject) -> None:
        """Read the object again if anything may have changed it."""

    def use(self, target: HostedObject, how: str, member: str, arguments: Sequence[Any]) -> list[Any]: ...


class HostedObject(Tracked, tag="hosted object"):
    saved = ("net_type", "names", "values", "text", "type_names", "items")
    is_shared = True
    has_unknown_view = True
    net_type: ForeignType
    names: dict[str, str]
    """Each property's spelling, by key."""
    values: dict[str, Any]
    """Those that have been read. Reading a computed property may cost or do anything, so it waits until asked for."""
    text: str
    type_names: Array
    items: list[Any] | None = None
    """What it unrolled into, when it last did."""
    home: Home | None = None
    place = 0
    """Its number in that home."""
    is_fixed = False
    """Whether it was found that no other session can make its equal."""
    last_read: Mapping[str, Any] = MappingProxyType({})
    """Of one that changes by itself, such as a process: each property as it last was, for a checkpoint to keep."""

    def state(self) -> Any:
        return super().state() | {"values": {**self.last_read, **self.values}}

    @property
    def is_live(self) -> bool:
        return self.home is not None and self.home.is_open

    def _freshen(self) -> None:
        if self.home is not None:
            self.home.freshen(self)

    def to_string(self) -> str:
        self._freshen()
        return self.text

    def elements(self) -> Iterable[Any] | None:
        if "enumerable" not in self.net_type.traits:
            return None
        self._freshen()
        if self.items is None:
            self.items = self._ask("items", "", (), "Its items were not kept")
            self.touch()
        return self.items

    def dynamic_names(self) -> Iterable[str]:
        return self.names.values()

    def get_dynamic(self, name: str) -> Any:
        self._freshen()
        key = name.lower()
        if key not in self.values and key in self.names:
            self.values[key] = self._ask("get", name, (), f"Its property '{name}' was not kept")[0]
            self.touch()
        return self.values.get(key, MISSING)

    def set_dynamic(self, name: str, value: Any) -> bool:
        key = name.lower()
        if key not in self.names:
            return False
        if self.is_live:
            self.use("set", name, [value])
        else:
            self.values[key] = value
            self.touch()
        return True

    def forward_call(self, name: str, arguments: Sequence[Any]) -> Any:
        return self.use("call", name, arguments)

    def forward_equals(self, other: Any) -> bool:
        """Modules have classes that stand for one of a few words, and scripts compare those with strings."""
        traits = self.net_type.traits
        if "word" in traits and isinstance(other, str | HostedObject):
            own, text = self.to_string(), to_str(other)
            if own == text or not same_text(own, text, False) or not self.is_live:  # Else it is up to the class.
                return same_text(own, text, False)
        return "equatable" in traits and self.use("equals", "Equals", [other])

    def forward_compare(self, other: Any) -> int | None:
        return self.use("compare", "CompareTo", [other]) if "comparable" in self.net_type.traits else None

    def use(self, how: str, member: str, arguments: Sequence[Any]) -> Any:
        if how == "getItem" and not self.is_live and self.items is not None and type(arguments[0]) is int:
            return self.items[arguments[0]] if -len(self.items) <= arguments[0] < len(self.items) else None
        results = self._ask(how, member, arguments, f"Its method '{member}' cannot be called")
        return results[0] if results else NOTHING

    def _ask(self, how: str, member: str, arguments: Sequence[Any], otherwise: str) -> list[Any]:
        if not (self.is_live or self.is_fixed) and (hosting := available(ambient.session())):
            hosting.revive(ambient.session(), self)
        if self.home is None or not self.home.is_open:
            raise self._gone(otherwise)
        return self.home.use(self, how, member, arguments)

    def refusal_by_built_in(self) -> PSError:
        """It passes for its base types, but our own code for those cannot work on it."""
        what = f"giving a [{self.net_type}] from a real PowerShell to a built-in method or command"
        return unsupported(what, "Make and use it within one InlineScript, which then runs there whole.")

    def _gone(self, consequence: str) -> PSError:
        message = (
            f"The [{self.net_type}] lived in a PowerShell session that has ended, as it does when a job is resumed. "
            f"{consequence}. Get the object again after the checkpoint."
        )
        error = net_error("System.InvalidOperationException", message, "NotKeptByCheckpoint")
        error.fatal = error.passes_branches = True
        return error
