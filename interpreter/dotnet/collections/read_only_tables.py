"""A view of a dictionary that follows it and cannot change it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn

from interpreter.dotnet.types import NetType
from interpreter.errors import PSError, net_error
from interpreter.values.tables import Hashtable


def _read_only() -> PSError:
    return net_error("System.NotSupportedException", "Collection is read-only.")


class ReadOnlyTable(Hashtable, tag="read-only table"):
    def __init__(self, net_type: NetType, source: Hashtable) -> None:
        self.net_type = net_type
        self.source = source

    @property
    def keys(self) -> dict[Any, Any]:  # type: ignore[override]
        return self.source.keys

    @property
    def values(self) -> dict[Any, Any]:  # type: ignore[override]
        return self.source.values

    @property
    def case_sensitive(self) -> bool:  # type: ignore[override]
        return self.source.case_sensitive

    def order(self) -> Sequence[Any]:
        return self.source.order()

    def put(self, key: Any, value: Any) -> NoReturn:
        raise _read_only()

    def remove(self, key: Any) -> NoReturn:
        raise _read_only()

    def clear(self) -> NoReturn:
        raise _read_only()

    def state(self) -> Any:
        return [self.net_type, self.source]

    def load(self, state: Any) -> None:
        self.net_type, self.source = state
