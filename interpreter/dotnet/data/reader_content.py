"""The methods with which an XmlReader takes text, as a string or as a value of another type."""

from __future__ import annotations

from typing import Any

from interpreter.dotnet import core
from interpreter.dotnet.data.conversions import read_value
from interpreter.dotnet.data.node_lists import NamespaceManager
from interpreter.dotnet.data.nodes import Attribute, Text, invalid, xml_error
from interpreter.dotnet.data.readers import READER, Reader, misplaced, start_tag
from interpreter.dotnet.time.dates import DateTime, DateTimeOffset
from interpreter.dotnet.types import NetType
from interpreter.errors import PSError, net_error

_TYPES = {
    "String": core.STRING,
    "Object": core.OBJECT,
    "Boolean": core.BOOLEAN,
    "Int": core.INT32,
    "Long": core.INT64,
    "Float": core.SINGLE,
    "Double": core.DOUBLE,
    "Decimal": core.DECIMAL,
    "DateTime": DateTime.net_type,
}
_PASSED_OVER = ("Comment", "ProcessingInstruction")


def _take_text(reader: Reader, passed_over: tuple[str, ...] = ()) -> str:
    """Up to the next markup that is not passed over."""
    pieces = []
    while isinstance(reader.node, Text) or reader.kind in passed_over:
        if isinstance(reader.node, Text):
            pieces.append(reader.node.value)
        reader.read()
    return "".join(pieces)


def _as_type(text: str, wanted: NetType) -> Any:
    try:
        return read_value(text, wanted)
    except PSError as error:
        if error.cause.net_type.short_name not in ("FormatException", "InvalidCastException"):
            raise
        message = f"Content cannot be converted to the type {wanted.short_name}."
        raise net_error("System.Xml.XmlException", message, inner=error.cause, LineNumber=0, LinePosition=0) from None


def _wrong_node(reader: Reader, method: str) -> PSError:
    return invalid(f"The {method} method is not supported on node type {reader.kind}.")


@READER.method("ReadContentAs")
def read_content(reader: Reader, wanted: NetType, resolver: NamespaceManager | None) -> Any:
    if isinstance(reader.current, Attribute):
        return _as_type(reader.current.value, wanted)
    if not isinstance(reader.node, Text) and reader.kind not in ("EndElement", *_PASSED_OVER):
        raise _wrong_node(reader, "ReadContentAs")
    return _as_type(_take_text(reader, _PASSED_OVER), wanted)


@READER.method("ReadElementContentAs")
def read_element_content(reader: Reader, wanted: NetType, resolver: NamespaceManager | None) -> Any:
    if reader.kind != "Element":
        raise _wrong_node(reader, "ReadElementContentAs")
    if reader.element and not reader.element.children:
        return read_value(reader.take(""), wanted)
    reader.read()
    if reader.element:
        raise misplaced(reader)
    value = _as_type(_take_text(reader, _PASSED_OVER), wanted)
    if reader.kind != "EndElement":
        raise misplaced(reader)
    reader.read()
    return value


@READER.method("ReadElementContentAs")
def read_named_content(
    reader: Reader, wanted: NetType, resolver: NamespaceManager | None, name: str, namespace: str
) -> Any:
    if reader.kind != "Element":
        raise misplaced(reader)
    start_tag(reader, name, namespace)
    return read_element_content(reader, wanted, resolver)


def _declare_content(word: str, wanted: NetType) -> None:
    READER.method(f"ReadContentAs{word}")(lambda it: read_content(it, wanted, None))


def _declare_element_content(word: str, wanted: NetType) -> None:
    READER.method(f"ReadElementContentAs{word}")(lambda it: read_element_content(it, wanted, None))

    @READER.method(f"ReadElementContentAs{word}")
    def read_named(reader: Reader, name: str, namespace: str) -> Any:
        return read_named_content(reader, wanted, None, name, namespace)


_declare_content("DateTimeOffset", DateTimeOffset.net_type)
for _word, _wanted in _TYPES.items():
    _declare_content(_word, _wanted)
    _declare_element_content(_word, _wanted)


@READER.method("ReadString")
def read_string(reader: Reader) -> str:
    reader.move_to_attribute(-1)
    if reader.element and not reader.is_empty:
        reader.read()
    return _take_text(reader)


@READER.method("ReadElementString")
def read_element_string(reader: Reader, name: str | None = None, namespace: str | None = None) -> str:
    start_tag(reader, name, namespace)
    is_empty, text = reader.is_empty, read_string(reader)
    if not is_empty and reader.kind != "EndElement":
        raise xml_error(f"Unexpected node type {reader.kind}. ReadElementString reads only text.")
    reader.read()
    return text
