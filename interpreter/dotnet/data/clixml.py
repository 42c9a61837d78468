"""CLIXML, PowerShell's own format for objects: writing it, and PSSerializer."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Iterable
from typing import Any

from interpreter import ambient, utf16
from interpreter.conversion import net_string, to_str
from interpreter.dotnet.data.date_text import iso_text
from interpreter.dotnet.data.markup import Markup, escape_attribute, escape_text, outer_xml
from interpreter.dotnet.data.nodes import invalid
from interpreter.dotnet.time.durations import write_duration
from interpreter.dotnet.types import define_type, type_of
from interpreter.errors import AUTOMATION
from interpreter.intrinsics.added import bags_of
from interpreter.json_writing import read_property
from interpreter.limits import DeepObjects
from interpreter.members import property_names, type_names
from interpreter.values.arrays import Array, value_of
from interpreter.values.base import Frozen, Value, elements
from interpreter.values.enums import EnumValue
from interpreter.values.objects import Computed, PSObject
from interpreter.values.tables import Hashtable

NAMESPACE = "http://schemas.microsoft.com/powershell/2004/04"
MAX_NESTING = 300

_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]|_(?=[xX])")


def _encode(text: str) -> str:
    if text.isascii() and text.isalnum():
        return text
    return _UNSAFE.sub(lambda found: f"_x{ord(found[0]):04X}_", utf16.units(text))


def _real(value: float) -> str:
    return net_string(value, "R").replace("Infinity", "INF").replace("∞", "INF")


_PRIMITIVES: dict[str, tuple[str, Callable[[Any], str]]] = {
    "System.String": ("S", _encode),
    "System.Char": ("C", lambda value: str(ord(value))),
    "System.Boolean": ("B", lambda value: str(value).lower()),
    "System.Byte": ("By", str),
    "System.SByte": ("SB", str),
    "System.Int16": ("I16", str),
    "System.Int32": ("I32", str),
    "System.Int64": ("I64", str),
    "System.UInt16": ("U16", str),
    "System.UInt32": ("U32", str),
    "System.UInt64": ("U64", str),
    "System.Single": ("Sg", _real),
    "System.Double": ("Db", _real),
    "System.Decimal": ("D", to_str),
    "System.DateTime": ("DT", iso_text),
    "System.TimeSpan": ("TS", write_duration),
    "System.Guid": ("G", to_str),
    "System.Version": ("Version", to_str),
    "System.Uri": ("URI", lambda value: _encode(value.original)),
    "System.Byte[]": ("BA", lambda value: base64.b64encode(bytes(value)).decode()),
    "System.Xml.XmlDocument": ("XD", lambda value: _encode(outer_xml(value))),
    "System.Security.SecureString": ("SS", lambda value: value.export()),
    f"{AUTOMATION}.ScriptBlock": ("SBK", lambda value: _encode(value.text)),
}


def is_primitive(value: Any) -> bool:
    return type_of(value).name in _PRIMITIVES


class _Writer(Markup):
    def __init__(self, depth: int) -> None:
        super().__init__("  ")
        self.objects: dict[int, tuple[int, Any]] = {}
        """The number of each object written, by its id. Holding the object keeps that id taken."""
        self.count = 0
        self.type_lists: dict[tuple[str, ...], int] = {}
        self.cancel = ambient.session().cancel
        self.deep = DeepObjects(depth)

    def start(self, tag: str, name: str | None = None, number: int | None = None) -> None:
        self.start_element(tag)
        if name is not None:
            self.attribute("N", None, _encode(name))
        if number is not None:
            self.attribute("RefId", None, str(number))

    def leaf(self, tag: str, text: str | None, name: str | None = None, number: int | None = None) -> None:
        opening = tag if name is None else f'{tag} N="{escape_attribute(_encode(name))}"'
        opening += "" if number is None else f' RefId="{number}"'
        self.markup(f"<{opening} />" if text is None else f"<{opening}>{escape_text(text)}</{tag}>")

    def value(self, value: Any, name: str | None, depth: int) -> None:
        if value is None:
            return self.leaf("Nil", None, name)
        primitive = _PRIMITIVES.get(type_of(value).name)
        bag = value if type(value) is PSObject else getattr(value, "extended", None)
        if primitive and not (bag and bag.names):
            return self.leaf(primitive[0], primitive[1](value), name)
        if id(value) in self.objects:
            return self.leaf("Ref", None, name, self.objects[id(value)][0])
        is_container = isinstance(value, Hashtable) or elements(value) is not None
        if depth <= 0 and not (primitive or is_container):
            return self.leaf("S", _encode(to_str(value)), name)
        if depth < self.deep.below:
            self.deep.add()
        self._start_object(value, name)
        added = {key for holder in bags_of(value) for key in holder.names}
        if primitive:
            self.leaf(primitive[0], primitive[1](value))
        else:
            self._type_names(tuple(type_names(value)))
            if is_container:
                self._contents(value, depth)
            else:
                self._properties(value, added, depth)
        self._members("MS", value, [name for name in property_names(value) if name.lower() in added], depth)
        return self.end_element()

    def _start_object(self, value: Any, name: str | None) -> None:
        self.cancel.check()
        if len(self.open) > 3 * MAX_NESTING:
            raise invalid(f"The objects are nested deeper than the limit of {MAX_NESTING}.")
        if isinstance(value, Value) and not isinstance(value, Frozen):
            self.objects[id(value)] = self.count, value
        self.start("Obj", name, self.count)
        self.count += 1

    def _type_names(self, names: tuple[str, ...]) -> None:
        if names in self.type_lists:
            return self.leaf("TNRef", None, None, self.type_lists[names])
        self.start("TN", None, self.type_lists.setdefault(names, len(self.type_lists)))
        for name in names:
            self.leaf("T", _encode(name))
        return self.end_element()

    def _contents(self, value: Any, depth: int) -> None:
        if isinstance(value, Hashtable):
            self.start("DCT")
            for key, item in value.items():
                self.start("En")
                self.value(key, "Key", depth)
                self.value(item, "Value", depth)
                self.end_element()
        else:
            kinds = {"Queue": "QUE", "Stack": "STK"}
            self.start(
                "LST" if isinstance(value, Array) else kinds.get(value.net_type.short_name.removesuffix("`1"), "IE")
            )
            for item in elements(value) or ():
                self.value(item, None, depth)
        self.end_element()

    def _properties(self, value: Any, added: set[str], depth: int) -> None:
        if type(value) is not PSObject or "tostring" in value.names:
            self.leaf("ToString", _encode(to_str(value)))
        if isinstance(value, EnumValue):
            self.leaf(_PRIMITIVES[value.net_type.underlying.name][0], str(value.number))
        elif type(value) is not PSObject:
            names = [name for name in property_names(value) if name.lower() not in added]
            self._members("Props", value, names, depth - 1)

    def _members(self, tag: str, value: Any, names: Iterable[str], depth: int) -> None:
        if names := list(names):
            self.start(tag)
            for name in names:
                self.value(read_property(value, name), name, depth)
            self.end_element()


def serialize(values: Iterable[Any], depth: int) -> str:
    """`depth` counts only the properties of .NET objects. Collections and custom objects are written whole."""
    writer = _Writer(depth)
    writer.start("Objs")
    writer.attribute("Version", None, "1.1.0.1")
    writer.attribute("xmlns", None, NAMESPACE)
    for value in values:
        writer.value(value, None, depth)
    writer.end_element()
    return writer.take()


def deserialize(text: str) -> list[Any]:
    from interpreter.dotnet.data.clixml_reading import read_objects

    return read_objects(text)


class FixedText(Frozen):
    """Stands for the script block of a deserialized object's ToString, which gives what the original's gave."""

    saved = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def evaluate(self, **_: Any) -> str:
        return self.text

    def invoke(self, *_: Any, **__: Any) -> list[str]:
        return [self.text]


def fix_text(bag: PSObject, text: str) -> PSObject:
    bag.put_computed("ToString", Computed("ScriptMethod", FixedText(text)))
    return bag


define_type(f"{AUTOMATION}.DeserializedText", FixedText)
SERIALIZER = define_type(f"{AUTOMATION}.PSSerializer")


@SERIALIZER.method("Serialize", static=True)
def serialize_one(value: Any, depth: int = 1) -> str:
    return serialize([value], max(depth, 1))


@SERIALIZER.method("Deserialize", static=True)
def deserialize_one(text: str) -> Any:
    return value_of(deserialize(text))


@SERIALIZER.method("DeserializeAsList", static=True)
def deserialize_all(text: str) -> Array:
    return Array(deserialize(text))
