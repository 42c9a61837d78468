"""Values as text. PowerShell's own way (`"$x"`) ignores the culture, and differs from .NET's `ToString()`."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from interpreter import ambient
from interpreter.dotnet.types import NetType
from interpreter.lazy import Deferred
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, NOTHING, Frozen, Value, elements
from interpreter.values.enums import EnumValue
from interpreter.values.objects import PSObject
from interpreter.values.scalars import BigInteger, Byte, Char, Int64, Single, SpelledDouble, SpelledInt

if TYPE_CHECKING:
    from interpreter.dotnet.numbers import formats
else:
    formats = Deferred("interpreter.dotnet.numbers.formats")

_NOT_FINITE = {"INF": "Infinity", "-INF": "-Infinity", "NAN": "NaN"}


def _real(value: float, digits: str = ".15G") -> str:
    text = format(value, digits)
    return _NOT_FINITE.get(text, text)


_SCALARS: dict[type, Callable[[Any], str]] = {
    int: str,
    bool: str,
    Char: str,
    Byte: str,
    Int64: str,
    float: _real,
    Single: lambda value: _real(value, ".7G"),
    Decimal: "{:f}".format,
    BigInteger: lambda value: str(Decimal(value)),  # Python refuses to print a very long int.
    SpelledInt: lambda value: _scripted(value) or value.spelling,
    SpelledDouble: lambda value: _scripted(value) or value.spelling,
    type(None): lambda _: "",
    type(NOTHING): lambda _: "",
}


_NUMBERS = (int, float, Decimal)
_PLAINLY_WRITTEN = frozenset({int, SpelledInt, SpelledDouble})


def to_str(value: Any) -> str:
    """`[string]$value`"""
    kind = type(value)
    if kind is str:
        return value  # type: ignore[no-any-return]
    if kind in _SCALARS:
        return _SCALARS[kind](value)
    text = _scripted(value)
    if text is not None:
        return text
    if kind is PSObject:
        return _describe(value)
    if kind is EnumValue:
        return value.name  # type: ignore[no-any-return]
    items = elements(value)
    if items is not None:
        return _separator().join([item if type(item) is str else _element(item) for item in items])
    return value.invariant_string() if isinstance(value, Value) else str(value)


def spaced(value: Any) -> str:
    """`to_str` where `$OFS` has no say: for a member's name, and an environment variable's value."""
    items = None if type(value) in _SCALARS or _scripted(value) is not None else elements(value)
    return to_str(value) if items is None else " ".join(map(_element, items))


def interpolate(value: Any) -> str:
    """The text of `"$value"`, which differs from `to_str` only in forgetting how a number was spelled."""
    kind = type(value)
    if kind is str or kind is int:
        return f"{value}"
    if kind is float:
        return _real(value)
    if kind is SpelledInt or kind is SpelledDouble:
        value = int(value) if kind is SpelledInt else float(value)
    return to_str(value)


def net_string(value: Any, pattern: str = "") -> str:
    """The text of `'{0:pattern}' -f $value`."""
    kind = type(value)
    if kind is str or value is None or kind is bool or (not pattern and kind in _PLAINLY_WRITTEN):
        return to_str(value)
    if kind is float or kind is int or isinstance(value, _NUMBERS):
        return formats.format_number(value, pattern)
    text = _scripted(value)
    if text is not None:
        return text
    if kind is PSObject:
        return _describe(value, pattern)
    if not isinstance(value, Value):
        return str(value)
    if not pattern:
        return value.to_string()
    if isinstance(value, EnumValue):
        from interpreter.dotnet.numbers.enums import format_enum

        return format_enum(value, pattern)
    return value.format(pattern)


def bare_string(value: Any) -> str:
    """`ToString()` as .NET code calls it, which knows nothing of the names that PowerShell gives XML nodes."""
    if type(value) is str or type(value) is int:
        return f"{value}"
    return to_str(value) if is_xml_node(value) else net_string(value)


def is_xml_node(value: Any) -> bool:
    """By what only a node has, so that the modules of XML need not be loaded."""
    return hasattr(value, "child_nodes")


def dates_in_culture(value: Any) -> Any:
    """On their way to a built-in command's string, or to `$env:`, dates are written as `ToString()` has them."""
    if isinstance(value, Array) and any(map(_is_date, set(map(type, value)))):
        return Array([item.to_string() if _is_date(type(item)) else item for item in value])
    return value.to_string() if _is_date(type(value)) else value


def _is_date(kind: type) -> bool:
    """By its tag, so that the module of dates need not be loaded."""
    return getattr(kind, "tag", "") in ("System.DateTime", "System.DateTimeOffset")


def script_method(net_type: NetType, key: str) -> Any:
    """The overloads of a method that a script's class declares or inherits from another, or None."""
    ancestor: NetType | None = net_type
    while ancestor is not None:
        method = ancestor.own.methods.get(key)
        if method is not None and hasattr(method.functions[0], "overload"):
            return net_type.instance.methods[key].overloads
        ancestor = ancestor.base
    return None


def _scripted(value: Any) -> str | None:
    """The result of a ToString that the script supplied, by Add-Member, Update-TypeData or a class."""
    own = value if type(value) is PSObject else getattr(value, "extended", None)
    session = ambient.SESSION.get(None)
    if own is None and not (session and (session.job.types or session.job.type_data.values)):
        return None
    bags = [own]
    if session is not None and session.job.type_data.values:
        from interpreter.members import type_names

        bags += map(session.job.type_data.get, type_names(value))
    for bag in bags:
        if bag and bag.computed and (member := bag.computed.get("tostring")) and member.kind == "ScriptMethod":
            return to_str(member.getter.evaluate(this=value))
    if session is not None and session.job.types and isinstance(value, Value) and not isinstance(value, Frozen):
        overloads = script_method(value.net_type, "tostring")
        if overloads is not None:
            return to_str(overloads.call((value,), ()))
    return None


def _separator() -> str:
    session = ambient.current()
    holder = session and session.scope.holder("ofs")
    separator = holder.get("ofs") if holder else None
    return " " if separator is None else _shallow(separator)


def _shallow(value: Any) -> str:
    """A value inside another one, which is not opened in its turn."""
    if type(value) is PSObject or elements(value) is not None:
        text = _scripted(value)
        return value.to_string() if text is None else text
    return to_str(value)


def _element(value: Any) -> str:
    if type(value) in _SCALARS:
        return _SCALARS[type(value)](value)
    if isinstance(value, NetType):
        return value.name
    return net_string(value) if is_xml_node(value) else _shallow(value)


def _describe(value: PSObject, pattern: str | None = None) -> str:
    """With a pattern, even an empty one, the values are written as `-f` writes them, but for reals' last digits."""
    from interpreter.members import find_property, property_names

    pairs = ((name, find_property(value, name)) for name in property_names(value))

    def text(item: Any) -> str:
        if pattern is None or isinstance(item, NetType) or not isinstance(item, (Frozen, *_NUMBERS)):
            return _shallow(item)
        return net_string(item, pattern) if pattern or not isinstance(item, float) else to_str(item)

    shown = "; ".join(f"{name}={text(item)}" for name, item in pairs if item is not MISSING)
    return f"@{{{shown}}}" if shown else ""
