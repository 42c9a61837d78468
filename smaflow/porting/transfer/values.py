"""Values in an export: JSON that a person can read and edit wherever that keeps the type, and otherwise encoded."""

from __future__ import annotations

import base64
import json
import math
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from interpreter.conversion import to_str
from interpreter.cultures import INVARIANT_NAME
from interpreter.dotnet.time.dates import LOCAL, DateTime
from interpreter.errors import PSError
from interpreter.snapshot import DamagedSnapshot, decode_value, encode_value
from interpreter.values.arrays import Array
from interpreter.values.enums import EnumValue
from interpreter.values.objects import PSObject
from interpreter.values.scalars import Int64, Switch
from interpreter.values.tables import Hashtable
from runtime.errors import Refused
from runtime.schedules.linking import parameters_of

if TYPE_CHECKING:
    from runtime.hosting import ServiceHost
    from runtime.schedules.model import Link

_MAX_DEPTH = 20
_SECRET_TYPES = re.compile(rb"System\.Security\.|Net\.NetworkCredential|WebRequestSession|CookieContainer")
_SECRET_NAME = re.compile(r"(?i)passw|passphrase|pwd|secret|token|connectionstring|key$|pass$")


class Secret(Exception):
    """The value holds a password or a key, and is not to be written."""


class _NotPlain(Exception):
    pass


def written(value: Any) -> Any:
    encoded = encode_value(value)
    with suppress(_NotPlain):
        if encode_value(read(plain := _plain(value, _MAX_DEPTH, set()))) == encoded:
            return plain
    if _SECRET_TYPES.search(encoded):
        raise Secret
    return {"encoded": base64.b64encode(encoded).decode()}


def read(given: Any, depth: int = _MAX_DEPTH) -> Any:
    if depth < 0:
        raise Refused(f"A value nests more than {_MAX_DEPTH} deep.")
    match given:
        case bool() | str() | float() | None:
            return given
        case int() if -(2**63) <= given < 2**63:
            return given if -(2**31) <= given < 2**31 else Int64(given)
        case list():
            return Array(read(each, depth - 1) for each in given)
        case {"hashtable": dict(entries), **more} if not more:
            return Hashtable((key, read(each, depth - 1)) for key, each in entries.items())
        case {"object": dict(properties), **more} if not more:
            return PSObject.of((name, read(each, depth - 1)) for name, each in properties.items())
        case {"datetime": str(text), **more} if not more:
            with suppress(PSError):
                return DateTime.parse(text).to_utc() if text.endswith("Z") else DateTime.parse(text)
        case {"encoded": str(text), **more} if not more:
            with suppress(ValueError, DamagedSnapshot):
                return decode_value(base64.b64decode(text, validate=True))
    raise Refused(
        'A value cannot be read. Write text, a number, true, false, null, a list, {"hashtable": {...}}, '
        '{"object": {...}} or {"datetime": "2031-03-09T02:30:00"}.'
    )


def written_parameters(host: ServiceHost, link: Link) -> tuple[dict[str, Any], list[str]]:
    """A link's values, and the names of those that are withheld: secrets, and text with a name like a secret's."""
    runbooks = host.installation.runbooks
    declared = runbooks.version(runbooks.find(link.runbook_id).published_id or "").parameters
    typed = {each.name.lower() for each in declared if not each.type.lower().endswith("object")}
    values, withheld = {}, []
    for name, value in parameters_of(host, link).items():
        try:
            if _names_a_secret(name, value):
                raise Secret
            values[name] = written(_loosened(value) if name.lower() in typed else value)
        except Secret:
            withheld.append(name)
    return values, withheld


def same(first: Any, second: Any) -> bool:
    """Of written values. Python would take 1 for 1.0 and for true."""
    return json.dumps(first, sort_keys=True) == json.dumps(second, sort_keys=True)


def _plain(value: Any, depth: int, seen: set[int]) -> Any:
    kind = type(value)
    if value is None or kind in (bool, int, Int64) or (kind is float and math.isfinite(value)):
        return int(value) if kind is Int64 else value
    if kind is str and not re.search("[\ud800-\udfff]", value):
        return value
    if kind is DateTime and value.kind != LOCAL:
        return {"datetime": value.format("o", INVARIANT_NAME)}
    if not depth or id(value) in seen:
        raise _NotPlain
    seen.add(id(value))
    if kind is Array:
        return [_plain(each, depth - 1, seen) for each in value]
    if kind in (Hashtable, PSObject) and all(type(key) is str and key.isprintable() for key, _ in _members(value)):
        members = {key: _plain(each, depth - 1, seen) for key, each in _members(value)}
        return {"hashtable" if kind is Hashtable else "object": members}
    raise _NotPlain


def _members(value: Hashtable | PSObject) -> list[tuple[Any, Any]]:
    if isinstance(value, Hashtable):
        return list(value.items())
    return [(value.names[key], each) for key, each in value.values.items()]


def _names_a_secret(name: str, value: Any) -> bool:
    """Whether there is text under a name like a secret's, the parameter's or that of a member at any depth."""
    unseen, seen = [(value, bool(_SECRET_NAME.search(name)))], set()
    while unseen:
        part, is_named = unseen.pop()
        if isinstance(part, str) and part and is_named:
            return True
        if (id(part), is_named) not in seen:
            seen.add((id(part), is_named))
            if isinstance(part, Array):
                unseen += [(each, is_named) for each in part]
            elif isinstance(part, Hashtable | PSObject):
                unseen += [(each, is_named or bool(_SECRET_NAME.search(str(key)))) for key, each in _members(part)]
    return False


def _loosened(value: Any) -> Any:
    """Without the exact type, which the parameter's own will give it again."""
    if isinstance(value, Switch):
        return bool(value)
    if isinstance(value, EnumValue):
        return to_str(value)
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) < 2**31:
        return int(value)
    return Array(map(_loosened, value)) if type(value) is Array and value.net_type is not Array.net_type else value
