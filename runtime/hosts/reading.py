"""The agent's frames, as values. Tokens are those of writing.py, with these differences.

A frame starts with its kind and its family's number. Lists (a), tables (h), custom objects (m) and other objects (o)
carry their place in that family, or -1 where they are mere copies. `?` is a property that has not been read, and `g` a
Single. Texts that recur, such as a type's description, come once as `=TEXT` and then as `#NUMBER`.
"""

from __future__ import annotations

import base64
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from interpreter import utf16
from interpreter.conversion import convert
from interpreter.dotnet import core
from interpreter.dotnet.collections.dictionaries import DICTIONARY, Dictionary
from interpreter.dotnet.collections.lists import LIST, List
from interpreter.dotnet.data.clixml import fix_text
from interpreter.dotnet.names import find_built_in_type, require_type
from interpreter.dotnet.security.credentials import PSCredential, SecureString
from interpreter.dotnet.time.dates import DateTime
from interpreter.dotnet.types import NetType
from interpreter.errors import ErrorRecord, NetException
from interpreter.evaluation import create_block
from interpreter.hosted.objects import HostedObject
from interpreter.hosted.types import described, learn
from interpreter.members import call_method, call_static, construct, get_static
from interpreter.values.arrays import Array, ArrayList, byte_array
from interpreter.values.base import MISSING
from interpreter.values.enums import EnumType
from interpreter.values.objects import PSObject
from interpreter.values.scalars import OFF, ON, Char
from interpreter.values.tables import Hashtable, OrderedDictionary
from runtime.hosts.families import Family
from runtime.hosts.writing import PARSED

if TYPE_CHECKING:
    from runtime.hosts.shell import Shell

_CUSTOM = "System.Management.Automation.PSCustomObject\nSystem.Object"
_FROM_TEXT = PARSED | {"System.DateTimeOffset", "System.DBNull", "System.Uri"}
_CONSTANTS = {"n": None, "t": True, "f": False, "?": MISSING, "w0": OFF, "w1": ON}
_SCALARS: dict[str, Callable[[str], Any]] = {
    "i": int,
    "d": float,
    "g": lambda text: convert(float(text), core.SINGLE),
    "c": lambda text: Char(chr(int(text))),
    "D": lambda text: DateTime(*map(int, text.split())),  # type: ignore[arg-type]
    "b": lambda text: byte_array(base64.b64decode(text)),
}


def _unescaped(text: str) -> str:
    if "~" in text:
        text = text.replace("~3", "\uffff").replace("~2", "\ufffe").replace("~1", "|").replace("~0", "~")
    return text if text.isascii() else utf16.rejoin(text)


def _parsed(name: str, text: str) -> Any:
    if name not in _FROM_TEXT:  # Of some types, making one from a text opens a file.
        raise ValueError(f"the type '{name}'")
    kind = require_type(name)
    if name in ("System.Numerics.BigInteger", "System.Decimal"):  # A cast would drop digits, or zeros.
        return call_static(kind, "Parse", [text])
    return get_static(kind, "Value") if name == "System.DBNull" else convert(text, kind)


def _document(text: str, *, preserves_whitespace: bool) -> Any:
    """All the whitespace in the text was in the document, whatever its setting is now."""
    document = construct(require_type("System.Xml.XmlDocument"))
    document.preserves_whitespace = True
    if text:
        call_method(document, "LoadXml", [text])
    document.preserves_whitespace = preserves_whitespace
    return document


@lru_cache(maxsize=1024)
def _spellings(names: str) -> dict[str, str]:
    return {name.lower(): name for name in names.split("\n") if names}


@lru_cache(maxsize=1024)
def _collection(name: str) -> tuple[type, NetType]:
    """The class and the type that stand for a collection here. Elements of a type that we lack are Objects."""
    ours = find_built_in_type(name)
    if name.endswith("[]"):
        return Array, ours if ours and ours.element and ours.element.python else core.OBJECT_ARRAY
    if "`" not in name:
        kind = ArrayList if "ArrayList" in name else OrderedDictionary if "Ordered" in name else Hashtable
        return (List, LIST.of_arguments(core.OBJECT)) if name.endswith("Collection") else (kind, kind.net_type)
    arguments = ours.arguments if ours and all(each.python for each in ours.arguments) else ()
    if "`1[" in name.partition("[")[0] + "[":
        return List, LIST.of_arguments(*arguments or [core.OBJECT])
    return Dictionary, DICTIONARY.of_arguments(*arguments or [core.OBJECT] * 2)


class Reader:
    """For the frames of one request, which must all be read, in order."""

    def __init__(self, shell: Shell, place_record: Callable[[ErrorRecord, str, int, int], None]) -> None:
        self.shell = shell
        self._place_record = place_record
        self._words: list[str] = []
        self._types: dict[tuple[str, bool], NetType] = {}
        self._tokens: Iterator[str] = iter(())
        self._secrets: Iterator[str] = iter(())
        self._seen: list[Any] = []
        self.family: Family | None = None

    def frame(self, text: str, secrets: Sequence[str]) -> tuple[str, Any]:
        self._tokens, self._secrets, self._seen = iter(text.split("|")), iter(secrets), []
        head = next(self._tokens)
        self.family = self.shell.family(int(head[1:])) if head[1:] else None
        return head[0], self._value()

    def _word(self) -> str:
        token = next(self._tokens)
        if token[0] == "#":
            return self._words[int(token[1:])]
        self._words.append(_unescaped(token[1:]))
        return self._words[-1]

    def _type(self, *, of_object: bool = False) -> Any:
        key = self._word(), of_object
        if key not in self._types:
            self._types[key] = learn(self.shell.job, described(*key))
        return self._types[key]

    def _value(self) -> Any:
        token = next(self._tokens)
        tag, text = token[0], token[1:]
        if tag == "s":
            return _unescaped(text)
        if tag in _SCALARS:
            return _SCALARS[tag](text)
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        if tag in "om":
            return self._object(int(text), is_custom=tag == "m")
        if tag in "ah":
            return self._container(*map(int, text.split()), is_table=tag == "h")
        return self._rarer(tag, _unescaped(text))

    def _rarer(self, tag: str, text: str) -> Any:
        match tag:
            case "r":
                return self._seen[int(text)]
            case "p":
                name, _, written = text.partition(" ")
                return _parsed(name, written)
            case "M":
                return _document(text, preserves_whitespace=self._value())
            case "e":
                enum: EnumType = self._type()
                return enum.of(int(text))
            case "y":
                return self._type()
            case "$":
                return SecureString(next(self._secrets))
            case "C":
                return PSCredential(self._value(), self._value())
            case "k":  # As in PowerShell, code from another computer is only text.
                return create_block(text) if self.shell.is_live else text
            case "x":
                exception = NetException(self._type(), self._value(), self._value())
                exception.fields = {name: value for name, value in self._value().items() if value is not None}
                return exception
            case "E":
                return self._record()
        raise ValueError(f"the unknown token '{tag}'")

    def _record(self) -> ErrorRecord:
        exception, target, error_id, category, details, command, file, line, column = (self._value() for _ in range(9))
        record = ErrorRecord(exception, error_id, category, target)
        record.details, record.command = details or None, command
        self._place_record(record, file, int(line or 0), int(column or 0))
        return record

    def _known(self, place: int) -> Any:
        """An object that is read again stays the same object, for whoever holds it."""
        return self.family.members.get(place) if self.family else None

    def _container(self, place: int, size: int, *, is_table: bool) -> Any:
        kind, net_type = _collection(self._word())
        if is_table != issubclass(kind, Hashtable):
            kind, net_type = (Hashtable, core.HASHTABLE) if is_table else (ArrayList, core.ARRAY_LIST)
        made = self._known(place)
        if made is None:
            made = kind()
            if made.net_type is not net_type:
                made.net_type = net_type
        else:
            made.clear()
        self._seen.append(made)
        if is_table:
            heeds_case, pairs = self._value(), [(self._value(), self._value()) for _ in range(size)]
            made.case_sensitive = heeds_case
            made.case_sensitive |= len({made.fold(key) for key, _ in pairs}) < size
            for key, value in pairs:
                made.put(key, value)
        else:
            made.extend([self._value() for _ in range(size)])
        if self.family and place >= 0:
            self.family.keep_part(place, made)
        return made

    def _object(self, place: int, *, is_custom: bool) -> Any:
        is_live = place >= 0 and not is_custom
        net_type = self._type(of_object=True) if is_live else self._word()
        type_names, names, text = self._word(), _spellings(self._word()), self._value()
        made = self._known(place)
        if made is None:
            made = HostedObject() if is_live else PSObject(names, {})
        self._seen.append(made)
        if is_live and self.family:
            self.family.keep_object(place, made)
            made.net_type, made.text, made.type_names = net_type, text, Array(type_names.split("\n"))
        values = {key: value for key in names if (value := self._value()) is not MISSING}
        if is_live and self.family and len(values) < len(names):
            if "volatile" in made.net_type.traits:
                made.last_read = {**made.last_read, **vars(made).get("values", {})}
            elif not place:
                self.shell.stale.add(self.family)  # So that a checkpoint reads the rest.
        made.names, made.values = names, values
        made.touch()
        if not is_live:
            self._as_bag(made, type_names, text, is_custom)
            if self.family and place >= 0:
                self.family.keep_part(place, made)
        return made

    def _as_bag(self, bag: PSObject, type_names: str, text: str, is_custom: bool) -> None:
        if len(bag.values) < len(bag.names):
            bag.names = {key: bag.names[key] for key in bag.values}
        if not is_custom:
            type_names = "\n".join(f"Deserialized.{name}" for name in type_names.split("\n"))
        if type_names != _CUSTOM:
            bag.type_names = Array(type_names.split("\n"))
        if text and type_names.startswith("Deserialized."):
            fix_text(bag, text)
