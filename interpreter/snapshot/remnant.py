"""What a checkpoint keeps of a handle, such as an open file: its simple properties."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from typing import Any

from interpreter import ambient
from interpreter.dotnet.types import define_type
from interpreter.errors import PSError, net_error
from interpreter.values.base import MISSING, Frozen, Tracked, Value

_OUTDATED: dict[str, tuple[Any, Any]] = {
    "HasExited": (False, MISSING),
    "ExitCode": (None, MISSING),
    "IsCompleted": (False, MISSING),
    "State": ("Opened", "Broken"),
    "Availability": ("Available", "None"),
}
"""What a handle says while it is at work, and what is kept in its place. A script would wait for ever on the first."""


class Remnant(Tracked, tag="remnant"):
    saved = ("type_name", "properties")

    def __init__(self, type_name: str, properties: dict[str, Any]) -> None:
        self.type_name = type_name
        self.properties = properties

    @classmethod
    def of(cls, handle: Value) -> Remnant:
        net_type = getattr(handle, "net_type", None)
        properties = {}
        for prop in net_type.instance.properties.values() if net_type else ():
            with suppress(Exception):  # Reading a closed handle may fail, and must not fail the checkpoint.
                value = prop.get(handle)
                if prop.name in _OUTDATED and value == _OUTDATED[prop.name][0]:
                    value = _OUTDATED[prop.name][1]
                if value is None or isinstance(value, int | float | str | Decimal | Frozen):
                    properties[prop.name] = value
        return cls(str(net_type or type(handle).__name__), properties)

    def to_string(self) -> str:
        return f"Deserialized.{self.type_name}"

    def dynamic_names(self) -> Iterable[str]:
        return self.properties

    def get_dynamic(self, name: str) -> Any:
        for known, value in self.properties.items():
            if known.lower() == name.lower():
                return value
        if name.lower().startswith("ps"):
            return MISSING
        raise self.lost(f"Its property '{name}' was not kept")

    def set_dynamic(self, name: str, value: Any) -> bool:
        raise self.lost(f"Its property '{name}' cannot be set")

    def lost(self, consequence: str) -> PSError:
        session = ambient.session()
        keys = (key for scope in session.scope.chain() for key, value in scope.items() if value is self)
        name = next((f" in ${session.job.spellings.get(key, key)}" for key in keys), "")
        message = (
            f"The [{self.type_name}]{name} was made before the job was resumed, and a checkpoint cannot keep "
            f"one alive. {consequence}. Make it again after the checkpoint, or use it within one InlineScript."
        )
        error = net_error("System.InvalidOperationException", message, "NotKeptByCheckpoint")
        error.fatal = True
        return error


define_type("Deserialized.System.Object", Remnant)
