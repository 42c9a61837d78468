"""Values on their way to the agent, as tokens with `|` between. Each begins with its tag; `~0` is `~` and `~1` is `|`.

| Tags | Values |
|---|---|
| n t f | Null, true, false |
| s i d c | A string, an Int32, a Double's bits, a Char |
| p | A type's name, and text that converts to it |
| D b w N | A date, bytes, a switch, DBNull |
| R M | A regex with its options and timeout; an XML document and whether it preserves whitespace |
| k y e - | A script block, a type, an enum, a parameter's name |
| $ C Z X | The next secure string, a credential, the empty one, a certificate |
| x E | An exception, an error record |
| a h o | A list, a table, a bag of properties: its size, its type, its contents |
| r L | An earlier one of those, by number; a live object, by its family and its place there |

A table says after its type whether its keys heed case. Secure strings travel beside the text, encrypted by PSRP.
"""

from __future__ import annotations

import base64
import os
import struct
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from interpreter.conversion import net_string, to_str
from interpreter.dotnet.security.credentials import PSCredential, SecureString
from interpreter.dotnet.types import NetType, type_of
from interpreter.errors import AUTOMATION, ErrorRecord, NetException, PSError, net_error, unsupported
from interpreter.hosted.objects import HostedObject
from interpreter.members import call_method, find_property, get_member, property_names, type_names
from interpreter.scriptblock import ScriptBlock
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, elements
from interpreter.values.enums import EnumValue
from interpreter.values.objects import PSObject
from interpreter.values.scalars import Char, Switch
from interpreter.values.tables import Hashtable, OrderedDictionary
from runtime.hosts.families import Family

if TYPE_CHECKING:
    from runtime.hosts.shell import Shell

MOST_NESTING = 100
_DEEPEST_PROPERTIES = 2
"""Of a .NET object of our own, whose properties may lead on for ever."""
_PARSED_NAMES = (
    "Byte SByte Int16 UInt16 UInt32 Int64 UInt64 Decimal Guid Version TimeSpan Numerics.BigInteger "
    "Net.IPAddress Net.Mail.MailAddress Net.Mime.ContentType"
)
PARSED = frozenset(f"System.{name}" for name in _PARSED_NAMES.split())
_TEXT_PROPERTIES = {
    "System.Uri": "OriginalString",
    "System.IO.FileInfo": "FullName",
    "System.IO.DirectoryInfo": "FullName",
    "System.Globalization.CultureInfo": "Name",
}
_CANNOT_CROSS = {
    f"{AUTOMATION}.PSReference": "a [ref]",
    f"{AUTOMATION}.Runspaces.PSSession": "a PSSession",
}


class ParameterName(NamedTuple):
    name: str


class Member(NamedTuple):
    """A collection or a custom object within a live one, meant as itself and not as its contents."""

    family: Family
    place: int


class Writer:
    def __init__(self, shell: Shell | None) -> None:
        """Objects that live in `shell` are named. All others are copied."""
        self.shell = shell
        self.tokens: list[str] = []
        self.secrets: list[str] = []
        self.families: set[Family] = set()
        self._numbers: dict[int, tuple[int, Any]] = {}
        self._nesting = 0
        self._objects_around = 0

    def text_of(self, value: Any) -> str:
        self.value(value)
        return "|".join(self.tokens)

    def begin_table(self, size: int) -> None:
        """Its pairs follow, so that a later one can depend on what the earlier ones held."""
        self.tokens += f"h{size}", "n", "f"
        self._numbers[id(self)] = 0, self

    def pair(self, key: str, value: Any) -> None:
        self._each(f"s{key}", value)

    def _text(self, tag: str, text: str) -> None:
        text = text.replace("~", "~0").replace("|", "~1")
        # XML, which carries the text, cannot hold these two, and PSRP does not escape them.
        self.tokens.append(tag + text.replace("\ufffe", "~2").replace("\uffff", "~3"))

    def _each(self, token: str, *parts: Any) -> None:
        self._text("", token)
        for part in parts:
            self.value(part)

    def value(self, value: Any) -> None:
        kind = type(value)
        if kind is str:
            self._text("s", value)
        elif value is None or kind is bool:
            self.tokens.append("n" if value is None else "t" if value else "f")
        elif kind is ParameterName:
            self._text("-", value.name)
        elif kind is Member:
            self.tokens.append(f"L{value.family.id} {value.place}")
        elif kind is HostedObject and isinstance(value.home, Family) and value.home.shell is self.shell:
            self.families.add(value.home)
            self.tokens.append(f"L{value.home.id} {value.place}")
        elif kind in (list, tuple, dict, HostedObject) or not self._simple(value):
            self._compound(value)

    def _simple(self, value: Any) -> bool:
        name = type_of(value).name
        if name == "System.Int32":
            self.tokens.append(f"i{int(value)}")
        elif name == "System.Double":
            self.tokens.append(f"d{struct.unpack('q', struct.pack('d', value))[0]}")
        elif isinstance(value, str):
            self._text(*(("c", str(ord(value))) if type(value) is Char else ("s", str.__str__(value))))
        elif name in PARSED:
            self._text("p", f"{name} {to_str(value)}")
        elif name in ("System.Single", "System.DateTimeOffset"):
            self._text("p", f"{name} {net_string(value, 'R' if isinstance(value, float) else 'o')}")
        elif name in _TEXT_PROPERTIES:
            self._text("p", f"{name} {get_member(value, _TEXT_PROPERTIES[name])}")
        elif name == "System.Text.RegularExpressions.Regex":
            self._each(f"R{value.source}", value.options, value.timeout)
        elif name == "System.Xml.XmlDocument":
            self._each(f"M{get_member(value, 'OuterXml')}", value.preserves_whitespace)
        elif name == "System.DateTime":
            self.tokens.append(f"D{value.ticks} {value.kind}")
        elif name == "System.Byte[]":
            self.tokens.append("b" + base64.b64encode(bytes(value)).decode())
        elif name == "System.DBNull":
            self.tokens.append("N")
        elif name.endswith(".X509Certificate2"):
            password = os.urandom(18).hex()
            self._each("X", call_method(value, "Export", ["Pfx", password]), SecureString(password))
        elif name in _CANNOT_CROSS:
            raise unsupported(f"passing {_CANNOT_CROSS[name]} to a command that runs in another PowerShell")
        else:
            return self._special(value)
        return True

    def _special(self, value: Any) -> bool:
        match value:
            case SecureString():
                self.tokens.append("$")
                self.secrets.append(value.text)
            case PSCredential():
                self._each("C", value.user_name, value.password) if value.user_name else self._each("Z")
            case Switch():
                self.tokens.append(f"w{int(value.present)}")
            case ScriptBlock():
                self._text("k", value.text)
            case NetType():
                self._text("y", value.name)
            case EnumValue():
                self._text("e", f"{value.net_type} {value.number} {value.name}")
            case NetException():
                self._each(f"x{value.net_type}", value.message, value.inner)
            case ErrorRecord():
                self._each("E", value.exception, value.error_id, value.category, to_str(value.target) or None)
            case _:
                return False
        return True

    def _compound(self, value: Any) -> None:
        if id(value) in self._numbers:
            return self.tokens.append(f"r{self._numbers[id(value)][0]}")
        is_ours = not isinstance(value, list | tuple | dict | Hashtable | PSObject | HostedObject)
        items = value if isinstance(value, list | tuple) else elements(value) if is_ours else None
        if is_ours and items is None and self._objects_around >= _DEEPEST_PROPERTIES:
            return self._text("s", to_str(value))
        if self._nesting >= MOST_NESTING:
            message = f"A value that is nested deeper than {MOST_NESTING} cannot be passed to another PowerShell."
            raise net_error("System.ArgumentException", message)
        self._numbers[id(value)] = len(self._numbers), value
        self._nesting += 1
        if items is not None:
            items = list(items)
            is_typed = isinstance(value, Array) and value.net_type.name != "System.Object[]"
            self._each(f"a{len(items)}", value.net_type.name if is_typed else None, *items)
        elif isinstance(value, dict | Hashtable):
            heeds_case = isinstance(value, Hashtable) and value.case_sensitive
            self._each(f"h{len(value)}", _table_type(value), heeds_case, *_flat(value.items()))
        else:
            self._objects_around += is_ours
            self._bag(value)
            self._objects_around -= is_ours
        self._nesting -= 1
        return None

    def _bag(self, value: Any) -> None:
        """One with a text of its own arrives as a deserialized object, and any other as a custom one."""
        original, text, names = None, None, list(type_names(value))
        if type(value) is HostedObject:
            pairs = [(value.names[key], item) for key, item in value.values.items()]
            pairs += [(name, find_property(value.extended, name)) for name in property_names(value.extended)]
            original, text, names = value.net_type.name, value.text, value.type_names
        else:
            pairs = [(name, item) for name in property_names(value) if (item := _read(value, name)) is not MISSING]
            text = to_str(value) if type(value) is not PSObject or "tostring" in value.names else None
        unique = {name.lower(): (name, item) for name, item in pairs}.values()
        self._each(f"o{len(unique)}", original, "\n".join(names), text, *_flat(zip(*unique, strict=True)))


def _read(value: Any, name: str) -> Any:
    try:
        return find_property(value, name)
    except PSError:
        return MISSING


def _flat(pairs: Iterable[tuple[Any, ...]]) -> Iterator[Any]:
    return (part for pair in pairs for part in pair)


def _table_type(table: dict[Any, Any] | Hashtable) -> str | None:
    if isinstance(table, dict):
        return None
    if table.net_type.name.startswith("System.Collections.Generic.Dictionary`2["):
        return table.net_type.name
    return "ordered" if isinstance(table, OrderedDictionary) else None


def hosted_in(values: Iterable[Any]) -> list[HostedObject]:
    """The hosted objects among the values, or in their lists, tables and custom objects."""
    found, seen, pending = [], set(), list(values)
    while pending:
        value = pending.pop()
        if isinstance(value, HostedObject | list | Hashtable | PSObject) and id(value) not in seen:
            seen.add(id(value))
            if isinstance(value, HostedObject):
                found.append(value)
            else:
                pending += value if isinstance(value, list) else value.values.values()
    return found
