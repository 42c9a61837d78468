"""Reading CLIXML. It makes only plain values and bags of properties, whatever types the text names."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLParser, fromstring

from interpreter import utf16
from interpreter.conversion import convert, to_int, to_str
from interpreter.dotnet.data.clixml import NAMESPACE, fix_text
from interpreter.dotnet.data.date_text import as_date_time, read_iso
from interpreter.dotnet.data.nodes import Document, xml_error
from interpreter.dotnet.data.reading import load_document
from interpreter.dotnet.names import require_type
from interpreter.dotnet.security.credentials import PSCredential, SecureString
from interpreter.dotnet.time.durations import read_duration
from interpreter.errors import AUTOMATION, PSError
from interpreter.members import call_method, construct
from interpreter.values.arrays import Array, ArrayList, byte_array
from interpreter.values.base import Value
from interpreter.values.objects import PSObject
from interpreter.values.scalars import Char, DecoratedString, SpelledInt, Switch
from interpreter.values.tables import Hashtable, OrderedDictionary

_ESCAPE = re.compile(r"_[xX]([0-9A-Fa-f]{4})_")
_COLLECTIONS = ("LST", "IE", "DCT", "QUE", "STK")
_FROM_TEXT = ("System.Net.IPAddress", "System.Net.Mail.MailAddress", "System.Globalization.CultureInfo")


def _decode(text: str) -> str:
    return utf16.rejoin(_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)) if "_" in text else text


def _as(type_name: str) -> Callable[[str], Any]:
    return lambda text: convert(_decode(text), require_type(type_name))


def _given(value: Any) -> Any:
    if value is None:
        raise ValueError
    return value


_PRIMITIVES: dict[str, Callable[[str], Any]] = {
    "Nil": lambda _: None,
    "S": _decode,
    "SBK": _decode,
    "C": lambda text: Char(chr(int(text))),
    "B": lambda text: text.strip() in ("true", "1"),
    "By": _as("byte"),
    "SB": _as("sbyte"),
    "I16": _as("short"),
    "I32": to_int,
    "I64": _as("long"),
    **{f"U{bits}": _as(f"UInt{bits}") for bits in (16, 32, 64)},
    "Sg": lambda text: convert(float(text), require_type("float")),
    "Db": float,
    "D": Decimal,
    "DT": lambda text: as_date_time(_given(read_iso(text.strip()))),
    "TS": lambda text: _given(read_duration(text)),
    "G": _as("guid"),
    "Version": _as("version"),
    "URI": _as("uri"),
    "BA": lambda text: byte_array(base64.b64decode(text)),
    "XD": _as("xml"),
    "SS": SecureString.from_hex,
}


def read_objects(text: str) -> list[Any]:
    try:
        root = fromstring(text.removeprefix("\ufeff").encode(errors="replace"), XMLParser(encoding="utf-8"))
    except ParseError as error:
        load_document(Document(), text)  # for its wording of the fault
        raise xml_error(str(error)) from None
    if root.tag != f"{{{NAMESPACE}}}Objs":
        raise xml_error(f"Element 'Objs' with namespace name '{NAMESPACE}' was not found.", 1, 2)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return list(map(_Reader().value, root))


def _attribute(element: Element, name: str) -> str:
    return _decode(element.get(name, ""))


class _Reader:
    def __init__(self) -> None:
        self.objects: dict[str, Any] = {}
        self.type_lists: dict[str, list[str]] = {}

    def value(self, element: Element) -> Any:
        tag, text = element.tag, element.text or ""
        if tag == "Obj":
            return self._object(element)
        if tag == "Ref":
            return self._referred(self.objects, element)
        if tag not in _PRIMITIVES:
            raise xml_error(f"{tag} XML tag is not recognized.")
        try:
            return _PRIMITIVES[tag](text)
        except (ValueError, ArithmeticError):
            raise xml_error(f"The text of a {tag} element is not valid: '{text[:100]}'.") from None

    def _referred(self, known: dict[str, Any], element: Element) -> Any:
        number = _attribute(element, "RefId")
        if number not in known:
            raise xml_error(f"No object was found for referenceId {number}.")
        return known[number]

    def _type_names(self, parts: dict[str, Element]) -> list[str]:
        if "TN" in parts:
            names = [_decode(child.text or "") for child in parts["TN"]]
            return self.type_lists.setdefault(_attribute(parts["TN"], "RefId"), names)
        return self._referred(self.type_lists, parts["TNRef"]) if "TNRef" in parts else []

    def _object(self, element: Element) -> Any:
        parts = {child.tag: child for child in element}
        names, number = self._type_names(parts), _attribute(element, "RefId")
        base = next((part for tag, part in parts.items() if tag in _PRIMITIVES or tag in _COLLECTIONS), None)
        bag = PSObject({}, {})
        made = self.objects[number] = bag if base is None else self._base(base, names, number)
        members = [child for tag in ("MS", "Props") if tag in parts for child in parts[tag]]
        for member in members:
            # A member set holds settings for display only.
            if member.tag != "MS" and (name := _attribute(member, "N")).lower() not in bag.names:
                bag.names[name.lower()] = name
                bag.values[name.lower()] = self.value(member)
        if "ToString" in parts and (base is None or "System.Enum" in names):
            text = _decode(parts["ToString"].text or "")
            if base is not None:
                bag.put("Value", text)
            fix_text(bag, text)
        if names:
            bag.type_names = Array(
                name if name.startswith("Deserialized.") else f"Deserialized.{name}" for name in names
            )
        made = self.objects[number] = _revived(names, bag) if made is bag else _decorated(made, bag)
        return made

    def _base(self, element: Element, names: list[str], number: str) -> Any:
        """A collection is registered before it is filled, since it may hold itself."""
        if element.tag in _PRIMITIVES:
            return self.value(element)
        if element.tag == "DCT":
            return self._table(element, names, number)
        if element.tag in ("LST", "IE"):
            items = self.objects[number] = ArrayList()
            items.extend(map(self.value, element))
            return items
        is_queue = element.tag == "QUE"
        made = self.objects[number] = construct(require_type(f"Collections.{'Queue' if is_queue else 'Stack'}"))
        for item in list(map(self.value, element))[:: 1 if is_queue else -1]:
            call_method(made, "Enqueue" if is_queue else "Push", [item])
        return made

    def _table(self, element: Element, names: list[str], number: str) -> Hashtable:
        is_ordered = any(name.endswith(OrderedDictionary.net_type.name) for name in names)
        table = self.objects[number] = OrderedDictionary() if is_ordered else Hashtable()
        entries = [[self.value(part) for part in entry] for entry in element]
        if any(len(entry) != 2 or entry[0] is None for entry in entries):
            raise xml_error("A dictionary entry must have a key and a value.")
        table.case_sensitive = len({table.fold(key) for key, _ in entries}) < len(entries)
        for key, item in entries:
            table.put(key, item)
        return table


def _revived(names: list[str], bag: PSObject) -> Any:
    if f"{AUTOMATION}.PSCredential" in names:
        user_name, password = bag.values.get("username"), bag.values.get("password")
        if isinstance(user_name, str) and isinstance(password, SecureString):
            return PSCredential(user_name, password)
    if names and names[0] in _FROM_TEXT:
        with suppress(PSError):  # A culture that smaflow lacks keeps its properties.
            return convert(to_str(bag), require_type(names[0]))
    return Switch(bag.values.get("ispresent") is True) if f"{AUTOMATION}.SwitchParameter" in names else bag


def _decorated(value: Any, bag: PSObject) -> Any:
    if type(value) is str:
        value = DecoratedString(value)
    elif type(value) is int:
        value = SpelledInt(value)
        value.spelling = str(int(value))
    if isinstance(value, Value | DecoratedString | SpelledInt):
        value.extended = bag  # type: ignore[union-attr]
    return value
