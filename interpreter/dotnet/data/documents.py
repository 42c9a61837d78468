"""XmlDocument: the `[xml]` cast, making nodes, loading and saving."""

from __future__ import annotations

import re
from typing import Annotated, Any

from interpreter import ambient
from interpreter.conversion import convert, to_str
from interpreter.conversion.failures import failed
from interpreter.dotnet.data import nodes
from interpreter.dotnet.data.dom import NODE_TYPE
from interpreter.dotnet.data.markup import checked_name, outer_xml
from interpreter.dotnet.data.node_lists import NameTable
from interpreter.dotnet.data.nodes import DOCUMENT, Attribute, Document, Element, Node, invalid
from interpreter.dotnet.data.reading import declaration_text, decode_xml, load_document
from interpreter.dotnet.text.faults import bad_argument, required
from interpreter.dotnet.types import NetType
from interpreter.errors import PSError, unsupported
from interpreter.values.base import each
from interpreter.values.enums import EnumValue

DOCUMENT.constructor(lambda _: Document())
DOCUMENT.prop("DocumentType")(lambda document: document.first("DocumentType"))
DOCUMENT.prop("DocumentElement")(lambda document: document.first("Element"))
DOCUMENT.prop("NameTable")(lambda _: NameTable())
DOCUMENT.prop("PreserveWhitespace")(lambda document: document.preserves_whitespace)
DOCUMENT.prop("XmlResolver", hidden=True)(lambda _: None)
DOCUMENT.lacks("Implementation Schemas")


@DOCUMENT.setter("PreserveWhitespace")
def preserve_whitespace(document: Document, preserves: bool) -> None:
    document.preserves_whitespace = preserves


@DOCUMENT.setter("XmlResolver")
def set_resolver(document: Document, resolver: Any) -> None:
    if resolver is not None:
        raise unsupported("an XmlResolver", "XML never loads outside entities.")


@DOCUMENT.conversion
def to_document(_: NetType, value: Any) -> Document:
    text = "\n".join(map(to_str, each(value)))
    try:
        return load_document(Document(), text) if text.strip() else Document()
    except PSError as error:
        raise failed(value, DOCUMENT, "InvalidCastToXmlDocument", error) from None


@DOCUMENT.method("LoadXml")
def load_xml(document: Document, text: str) -> None:
    load_document(document, text)


@DOCUMENT.method("Load")
def load(document: Document, source: Any) -> None:
    """From a path, an address, a stream or a reader."""
    from interpreter.dotnet.data.readers import Reader
    from interpreter.dotnet.io.streams import Stream, TextReader

    if isinstance(source, Reader):
        load_document(document, "".join(map(outer_xml, iter(source.take_node, None))))
    elif isinstance(source, TextReader):
        load_document(document, source.read_all())
    elif isinstance(source, Stream):
        load_document(document, decode_xml(source.read_bytes()))
    elif (place := to_str(source)).lower().startswith(("http://", "https://")):
        from interpreter.dotnet.web.client import WebClient

        load_document(document, decode_xml(WebClient().fetch("GET", place).content))
        document.base_uri = place
    else:
        from interpreter.paths import resolve_path

        load_file(document, resolve_path(ambient.session(), place))


@DOCUMENT.method("ReadNode")
def read_node(document: Document, reader: Any) -> Node | None:
    from interpreter.dotnet.data.readers import READER

    node: Node | None = required(convert(reader, READER), "reader").take_node()
    return node and node.copy(document)


def load_file(document: Document, path: str) -> Document:
    from pathlib import Path

    from interpreter.text_files import read_blocks

    load_document(document, decode_xml(b"".join(read_blocks(path))))
    document.base_uri = Path(path).as_uri()
    return document


@DOCUMENT.method("Save")
def save(document: Document, target: Any) -> None:
    from interpreter.dotnet.data.writers import save_document

    save_document(document, target)


@DOCUMENT.method("ImportNode")
def import_node(document: Document, node: Node, deep: bool) -> Node:
    if node is None or isinstance(node, Document):
        raise invalid("Cannot import nodes of type 'Document'." if node else "Cannot import a null node.")
    return node.copy(document, deep)


def _qualify(prefix: str, local: str) -> str:
    return f"{prefix}:{local}" if prefix and local else local


@DOCUMENT.method("CreateElement")
def create_element(document: Document, name: str, namespace: str = "") -> Element:
    return Element(document, checked_name(name), namespace)


@DOCUMENT.method("CreateElement")
def create_prefixed_element(document: Document, prefix: str, local: str, namespace: str) -> Element:
    return create_element(document, _qualify(prefix, local), namespace)


@DOCUMENT.method("CreateAttribute")
def create_attribute(document: Document, name: str, namespace: str = "") -> Attribute:
    return Attribute(document, checked_name(name), namespace, "")


@DOCUMENT.method("CreateAttribute")
def create_prefixed_attribute(document: Document, prefix: str, local: str, namespace: str) -> Attribute:
    return create_attribute(document, _qualify(prefix, local), namespace)


def _declare_leaf(method: str, kind: type[nodes.Leaf]) -> None:
    @DOCUMENT.method(method)
    def create(document: Document, text: str) -> Node:
        if "Whitespace" in method and text.strip(" \t\r\n"):
            raise bad_argument("The string for white space contains an invalid character.")
        return kind(document, text)


_LEAVES = (nodes.Text, nodes.CData, nodes.Comment, nodes.Whitespace, nodes.SignificantWhitespace)
for _name, _kind in zip(
    ("TextNode", "CDataSection", "Comment", "Whitespace", "SignificantWhitespace"), _LEAVES, strict=True
):
    _declare_leaf(f"Create{_name}", _kind)
DOCUMENT.method("CreateDocumentFragment")(lambda document: nodes.Fragment(document))


@DOCUMENT.method("CreateXmlDeclaration")
def create_declaration(document: Document, version: str, encoding: str, standalone: str) -> Node:
    if not re.fullmatch(r"1\.[0-9]+", version):
        raise bad_argument(f"Wrong XML version information '{version}'. It must be a text such as '1.0'.")
    if standalone not in ("", "yes", "no"):
        raise bad_argument(f"Wrong value for the XML declaration standalone attribute of '{standalone}'.")
    return nodes.Declaration(document, declaration_text(version, encoding, standalone))


@DOCUMENT.method("CreateProcessingInstruction")
def create_instruction(document: Document, target: str, data: str) -> Node:
    return nodes.Instruction(document, checked_name(target), data)


@DOCUMENT.method("CreateNode")
def create_node(document: Document, kind: Annotated[EnumValue, NODE_TYPE], name: str, namespace: str) -> Node:
    if required(kind, "type").name in ("Element", "Attribute"):
        return (create_element if kind.name == "Element" else create_attribute)(document, name, namespace)
    for leaf in _LEAVES:
        if leaf.kind == kind.name:
            return leaf(document, "")
    raise unsupported(f"CreateNode for the kind {kind.name}")


@DOCUMENT.method("CreateNode")
def create_prefixed_node(
    document: Document, kind: Annotated[EnumValue, NODE_TYPE], prefix: str, local: str, namespace: str
) -> Node:
    return create_node(document, kind, _qualify(prefix, local), namespace)
