"""XmlReader, which here walks a document that is read whole, and the queries of XPathNavigator."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from interpreter.dotnet import core
from interpreter.dotnet.data.documents import load
from interpreter.dotnet.data.dom import NODE_TYPE
from interpreter.dotnet.data.markup import inner_xml, outer_xml
from interpreter.dotnet.data.node_lists import NamespaceManager, NameTable
from interpreter.dotnet.data.nodes import Attribute, Comment, Document, Element, Leaf, Node, invalid, xml_error
from interpreter.dotnet.data.xpath import evaluate, select
from interpreter.dotnet.fields import settable
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import PSError, net_error
from interpreter.values.arrays import Array
from interpreter.values.base import Tracked
from interpreter.values.enums import define_enum

DTD_PROCESSING = define_enum("System.Xml.DtdProcessing", "Prohibit Ignore Parse")


class ReaderSettings(Tracked):
    saved = ("ignore_whitespace", "ignore_comments", "dtd_processing")

    def __init__(self) -> None:
        self.ignore_whitespace = self.ignore_comments = False
        self.dtd_processing = DTD_PROCESSING["Prohibit"]


class Reader(Tracked):
    saved = ("net_type", "root", "node", "at_end_tag", "depth", "finished", "skips_comments", "attribute_at", "outer")
    outer: Reader | None = None
    """Of a subtree's reader that has not been used: the one that it came from."""

    def __init__(self, net_type: NetType, root: Node) -> None:
        self.net_type = net_type
        self.root = root
        self.node: Node | None = None
        self.at_end_tag = self.finished = self.skips_comments = False
        self.depth = 0
        self.attribute_at = -1
        """Which of the element's attributes the reader is at, if any."""

    @property
    def element(self) -> Element | None:
        """The one whose start tag the reader is at."""
        return self.node if isinstance(self.node, Element) and not self.at_end_tag else None

    @property
    def current(self) -> Node | None:
        return self.element.attributes[self.attribute_at] if self.attribute_at >= 0 and self.element else self.node

    @property
    def kind(self) -> str:
        node = self.current
        return "None" if not node else "EndElement" if self.at_end_tag else node.kind

    def move_to_attribute(self, index: int) -> bool:
        """-1 is the element itself."""
        if not (self.element and index < len(self.element.attributes)) or index == self.attribute_at == -1:
            return False
        self.attribute_at = index
        self.touch()
        return True

    @property
    def is_empty(self) -> bool:
        return self.element is not None and self.element.self_closing and not self.element.children

    def is_at(self, name: str | None, namespace: str | None) -> bool:
        """Whether at such a start tag. With a namespace, the name is the local one."""
        element = self.element
        if element is None or name is None:
            return element is not None
        return element.name == name if namespace is None else (element.local, element.namespace) == (name, namespace)

    def release_outer(self) -> None:
        """Leave it at the end of the subtree."""
        if (outer := self.outer) is not None:
            outer.attribute_at, outer.at_end_tag, self.outer = -1, not outer.is_empty, None
            outer.touch()

    def read(self) -> bool:
        self.release_outer()
        self.attribute_at = -1
        self._step()
        while self.skips_comments and isinstance(self.node, Comment):
            self._step()
        self.finished = self.node is None
        self.touch()
        return not self.finished

    def _step(self) -> None:
        node = self.node
        if node is None:
            first = next(iter(self.root.children), None) if isinstance(self.root, Document) else self.root
            self.node = None if self.finished else first
        elif self.element and node.children:
            self.node, self.depth = node.children[0], self.depth + 1
        elif self.element and not self.is_empty:
            self.at_end_tag = True
        else:
            self.node, self.at_end_tag = None if node is self.root else node.sibling(1), False
            if self.node is None and self.depth:
                self.node, self.at_end_tag, self.depth = node.parent, True, self.depth - 1

    def skip(self) -> None:
        if self.node is not None:
            self.at_end_tag = True
            self.read()

    def take(self, text: str) -> str:
        self.skip()
        return text

    def as_read(self, node: Node) -> Node:
        """Without the comments, if they are ignored."""
        if not (self.skips_comments and any(isinstance(each, Comment) for each in node.descendants())):
            return node
        node = node.copy(node.owner)
        for each in [node, *node.descendants()]:
            if isinstance(each, Element):
                each.replace_children([child for child in each.children if not isinstance(child, Comment)])
        return node

    def take_markup(self, write: Callable[[Node], str]) -> str:
        if isinstance(self.current, Attribute):
            return write(self.current)
        return self.take(write(self.as_read(self.element)) if self.element else "")

    def take_node(self) -> Node | None:
        """The one that it is at, or the first. None at an end tag."""
        if self.node is None:
            self.read()
        node = None if self.at_end_tag else self.node
        if node is not None:
            self.skip()
        return node and self.as_read(node)


READER = define_type("System.Xml.XmlReader", Reader, interfaces=(core.IDISPOSABLE,))
NODE_READER = define_type("System.Xml.XmlNodeReader", base=READER)
TEXT_READER = define_type("System.Xml.XmlTextReader", base=READER)
TEXT_READER.lacks(
    "DtdProcessing Encoding EntityHandling LineNumber LinePosition Namespaces Normalization ProhibitDtd "
    "WhitespaceHandling XmlResolver"
)
SETTINGS = define_type("System.Xml.XmlReaderSettings", ReaderSettings)

SETTINGS.constructor(lambda _: ReaderSettings())
settable(SETTINGS, IgnoreWhitespace=core.BOOLEAN, IgnoreComments=core.BOOLEAN, DtdProcessing=DTD_PROCESSING)
SETTINGS.lacks(
    "Schemas ValidationType ValidationFlags XmlResolver ConformanceLevel CheckCharacters CloseInput Async "
    "IgnoreProcessingInstructions LineNumberOffset LinePositionOffset MaxCharactersFromEntities "
    "MaxCharactersInDocument NameTable ProhibitDtd"
)

READER.prop("NodeType")(lambda it: NODE_TYPE[it.kind])
READER.prop("Name")(lambda it: it.current.name if it.current and it.current.name[0] != "#" else "")
READER.prop("LocalName")(lambda it: it.current.local if it.current and it.current.name[0] != "#" else "")
READER.prop("Prefix")(lambda it: it.current.prefix if it.current else "")
READER.prop("NamespaceURI")(lambda it: it.current.namespace if it.current else "")
READER.prop("Value")(lambda it: it.current.value if isinstance(it.current, Leaf | Attribute) else "")
READER.prop("HasValue")(lambda it: isinstance(it.current, Leaf | Attribute))
READER.prop("Depth")(lambda it: it.depth + (it.attribute_at >= 0))
READER.prop("IsEmptyElement")(lambda it: it.is_empty and it.attribute_at < 0)
READER.prop("AttributeCount")(lambda it: len(it.element.attributes) if it.element else 0)
READER.prop("HasAttributes")(lambda it: bool(it.element and it.element.attributes))
READER.prop("EOF")(lambda it: it.finished)
READER.lacks(
    "BaseURI ReadState Settings CanReadBinaryContent CanReadValueChunk CanResolveEntity IsDefault "
    "NameTable QuoteChar SchemaInfo ValueType XmlLang XmlSpace"
)
READER.method("MoveToFirstAttribute")(lambda it: it.move_to_attribute(0))
READER.method("MoveToNextAttribute")(lambda it: it.move_to_attribute(it.attribute_at + 1))
READER.method("MoveToElement")(lambda it: it.move_to_attribute(-1))
READER.method("Read")(Reader.read)
READER.method("Skip")(Reader.skip)
READER.method("ReadInnerXml")(lambda it: it.take_markup(inner_xml))
READER.method("ReadOuterXml")(lambda it: it.take_markup(outer_xml))


@READER.method("Create", static=True)
def create(source: Any, settings: ReaderSettings | None = None) -> Reader:
    settings, document = settings or ReaderSettings(), Document()
    document.preserves_whitespace = not settings.ignore_whitespace
    load(document, source)
    if settings.dtd_processing.name == "Prohibit" and document.first("DocumentType"):
        raise xml_error("For security reasons DTD is prohibited in this XML document.")
    reader = Reader(TEXT_READER, document)
    reader.skips_comments = settings.ignore_comments
    return reader


@TEXT_READER.constructor
def new_text_reader(_: NetType, source: Any) -> Reader:
    settings = ReaderSettings()
    settings.dtd_processing = DTD_PROCESSING["Parse"]
    return create(source, settings)


@NODE_READER.constructor
def new_node_reader(_: NetType, node: Node) -> Reader:
    return Reader(NODE_READER, required(node, "node"))


@READER.method("GetAttribute", "get_Item")
def get_attribute(reader: Reader, name: str, namespace: str | None = None) -> str | None:
    attribute = reader.element.attribute(name, namespace) if reader.element else None
    return attribute.value if attribute else None


@READER.method("GetAttribute", "get_Item")
def get_attribute_at(reader: Reader, index: int) -> str:
    if not (reader.element and 0 <= index < len(reader.element.attributes)):
        raise net_error("System.ArgumentOutOfRangeException", f"There is no attribute at position {index}.")
    return reader.element.attributes[index].value


@READER.method("MoveToAttribute")
def move_to_named(reader: Reader, name: str, namespace: str | None = None) -> bool:
    element = reader.element
    attribute = element and element.attribute(name, namespace)
    return bool(element and attribute and reader.move_to_attribute(element.attributes.index(attribute)))


@READER.method("MoveToAttribute")
def move_to_numbered(reader: Reader, index: int) -> None:
    get_attribute_at(reader, index)
    reader.move_to_attribute(index)


@READER.method("ReadToFollowing")
def read_to_following(reader: Reader, name: str, namespace: str | None = None) -> bool:
    while reader.read():
        if reader.is_at(name, namespace):
            return True
    return False


@READER.method("ReadToDescendant")
def read_to_descendant(reader: Reader, name: str, namespace: str | None = None) -> bool:
    if reader.node is None:
        return read_to_following(reader, name, namespace)
    if reader.kind != "Element" or reader.is_empty:
        return False
    depth = reader.depth
    while reader.read() and reader.depth > depth:
        if reader.is_at(name, namespace):
            return True
    return False


@READER.method("ReadToNextSibling")
def read_to_next_sibling(reader: Reader, name: str, namespace: str | None = None) -> bool:
    while not reader.finished:
        reader.read() if reader.node is None else reader.skip()
        if reader.is_at(name, namespace):
            return True
        if reader.kind == "EndElement":
            break
    return False


@READER.method("MoveToContent")
def move_to_content(reader: Reader) -> Any:
    reader.move_to_attribute(-1)
    while reader.kind not in ("Element", "EndElement", "Text", "CDATA") and reader.read():
        pass
    return NODE_TYPE[reader.kind]


@READER.method("IsStartElement")
def is_start_element(reader: Reader, name: str | None = None, namespace: str | None = None) -> bool:
    move_to_content(reader)
    return reader.is_at(name, namespace)


def misplaced(reader: Reader) -> PSError:
    return xml_error(f"'{reader.kind}' is an invalid XmlNodeType.")


def start_tag(reader: Reader, name: str | None, namespace: str | None) -> None:
    """Move to the next content, which must be that element."""
    if not is_start_element(reader, name, namespace):
        raise xml_error(f"Element '{name}' was not found.") if reader.element else misplaced(reader)


@READER.method("ReadStartElement")
def read_start_element(reader: Reader, name: str | None = None, namespace: str | None = None) -> None:
    start_tag(reader, name, namespace)
    reader.read()


@READER.method("ReadEndElement")
def read_end_element(reader: Reader) -> None:
    if move_to_content(reader).name != "EndElement":
        raise misplaced(reader)
    reader.read()


@READER.method("ReadSubtree")
def read_subtree(reader: Reader) -> Reader:
    if reader.kind != "Element" or reader.element is None:
        raise invalid("ReadSubtree() can be called only if the reader is on an element node.")
    inner = Reader(READER, reader.element)
    inner.skips_comments, inner.outer = reader.skips_comments, reader
    return inner


@READER.method("Close", "Dispose")
def close(reader: Reader) -> None:
    reader.release_outer()
    reader.node, reader.finished = None, True
    reader.touch()


class Navigator(Tracked):
    saved = ("node",)

    def __init__(self, node: Node) -> None:
        self.node = node

    def to_string(self) -> str:
        return self.node.text()


NAVIGATOR = define_type("System.Xml.XPath.XPathNavigator", Navigator)
NAVIGATOR.prop("Name")(lambda it: "" if it.node.name[0] == "#" else it.node.name)
NAVIGATOR.prop("LocalName")(lambda it: "" if it.node.name[0] == "#" else it.node.local)
NAVIGATOR.prop("Value")(Navigator.to_string)
NAVIGATOR.prop("NameTable")(lambda _: NameTable())
NAVIGATOR.prop("UnderlyingObject")(lambda it: it.node)
NAVIGATOR.lacks(
    "NodeType OuterXml InnerXml HasChildren HasAttributes NamespaceURI MoveToNext MoveToFirstChild Compile BaseURI "
    "CanEdit IsEmptyElement IsNode NavigatorComparer Prefix SchemaInfo TypedValue ValueAsBoolean ValueAsDateTime "
    "ValueAsDouble ValueAsInt ValueAsLong ValueType XmlLang XmlType"
)


@NAVIGATOR.method("Evaluate")
def evaluate_query(navigator: Navigator, query: str, manager: NamespaceManager | None = None) -> Any:
    result = evaluate(navigator.node, query, manager.prefixes if manager else None)
    return Array(map(Navigator, result)) if type(result) is list else result


@NAVIGATOR.method("Select")
def select_all(navigator: Navigator, query: str, manager: NamespaceManager | None = None) -> Array:
    return Array(map(Navigator, select(navigator.node, query, manager.prefixes if manager else None)))


@NAVIGATOR.method("SelectSingleNode")
def select_first(navigator: Navigator, query: str, manager: NamespaceManager | None = None) -> Any:
    return next(iter(select_all(navigator, query, manager)), None)
