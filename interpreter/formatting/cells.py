"""The text of one value in a table or a list."""

from __future__ import annotations

import re
from decimal import Decimal
from itertools import islice
from math import isinf
from typing import Any

from interpreter import ambient
from interpreter.conversion import net_string, to_int, to_str
from interpreter.dotnet.core import HASHTABLE, OBJECT, STRING, VALUE_TYPE
from interpreter.dotnet.types import NetType, type_of
from interpreter.errors import PSError
from interpreter.formatting.fitting import ELLIPSIS
from interpreter.members import find_property, property_names
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Value, elements
from interpreter.values.enums import EnumValue
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable

_ENUMERATION_LIMIT = 4
_INNER_PATTERN = re.compile(r"\{0[^:}]*:([^{}]*)\}")


def is_scalar(value: Any) -> bool:
    if not isinstance(value, Value) or type(value) is EnumValue:
        return True
    return value.net_type.name == "System.Security.SecureString"


def aligns_right(value: Any) -> bool:
    return value is not None and is_scalar(value) and type_of(value) is not STRING


def parts_of(value: Any) -> Any:
    """What is shown in place of a collection. Unlike a pipeline, formatting unrolls a dictionary too."""
    if isinstance(value, Hashtable):
        from interpreter.dotnet.collections.pairs import entries_of

        return entries_of(value)
    return elements(value)


def plain_text(value: Any) -> str:
    """The text of a single value in the user's culture."""
    if value is None:
        return ""
    if isinstance(value, float) and isinf(value):
        return net_string(value)
    return net_string(value) if isinstance(value, Value) and not isinstance(value, Array) else to_str(value)


def cell_text(value: Any, pattern: str = "") -> str:
    if type(value) is str and not pattern:
        return value
    if pattern and (value is not None or "{0" in pattern) and not isinstance(value, Hashtable):
        try:
            return _formatted(value, pattern)
        except PSError as error:  # A pattern that does not suit the value is left out.
            if error.fatal:
                raise
    parts = parts_of(value)
    return plain_text(value) if parts is None else _list_text(parts)


def table_cell_text(value: Any, pattern: str) -> str:
    """In a table made from an object's own properties, fractions have the culture's number of decimals."""
    if not pattern and (type(value) is str or type(value) is int):
        return str(value)
    return cell_text(value, pattern or ("F" if isinstance(value, float | Decimal) else ""))


def _formatted(value: Any, pattern: str) -> str:
    """The items of a collection are formatted one by one, and then stand together for the value."""
    items = elements(value)
    if "{0" not in pattern:
        return " ".join(
            plain_text(item) if isinstance(item, str | PSObject) else net_string(item, pattern)
            for item in ((value,) if items is None else items)
        )
    if items is not None:
        inner = _INNER_PATTERN.search(pattern)
        value = _formatted(value, inner[1] if inner else "")
    from interpreter.operators.text import op_f

    return to_str(op_f(pattern, Array([value])))


def enumeration_limit() -> int:
    """How many items of a collection are shown; all of them if it is negative."""
    session = ambient.current()
    setting = session.scope["formatenumerationlimit"] if session else None
    return _ENUMERATION_LIMIT if setting is None else to_int(setting)


def _list_text(parts: Any) -> str:
    limit = enumeration_limit()
    shown = list(parts if limit < 0 else islice(parts, limit + 1))
    more = 0 <= limit < len(shown)
    return "{" + ", ".join(map(_item_text, shown[:limit] if more else shown)) + ELLIPSIS * more + "}"


def _item_text(item: Any) -> str:
    if item is None:
        return "$null"
    if elements(item) is not None:
        return to_str(item)
    if isinstance(item, Hashtable) and item.net_type.is_a(HASHTABLE):
        key = _best_name([key for key in item.keys.values() if isinstance(key, str)])
        if key is not None:
            return plain_text(item.get(key))
    text = plain_text(item)
    if isinstance(item, Value) and not isinstance(item, Hashtable | NetType):
        name = naming_property(item) if text == item.net_type.name else "Name" if _inherits_text(item) else None
        value = MISSING if name is None else find_property(item, name)
        if value is not MISSING and value is not None:
            return plain_text(value)
    return text


def _inherits_text(item: Value) -> bool:
    """PowerShell shows an item by its name unless its very own type has a ToString, or it came from a provider."""
    base = item.net_type.base
    if base in (None, OBJECT, VALUE_TYPE) or str(base) == "System.IO.FileSystemInfo":
        return False
    return "tostring" not in item.net_type.own.methods


def naming_property(value: Any) -> str | None:
    """The property that best stands for the object."""
    return _best_name(property_names(value))


def _best_name(names: list[str]) -> str | None:
    for matches in (str.__eq__, str.endswith):
        for wanted in ("name", "id", "key") if matches is str.__eq__ else ("key", "name", "id"):
            for name in names:
                if matches(name.lower(), wanted):
                    return name
    return None
