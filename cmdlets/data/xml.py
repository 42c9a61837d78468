"""ConvertTo-Xml and Select-Xml."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any

from cmdlets.data.common import INPUT, LiteralSources
from cmdlets.files.selection import Reporting, Selection
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import bare_string, convert, to_str
from interpreter.dotnet.data.clixml import is_primitive
from interpreter.dotnet.data.documents import load_file
from interpreter.dotnet.data.markup import Markup, escape_text
from interpreter.dotnet.data.matches import NO_FILE, XmlMatch
from interpreter.dotnet.data.nodes import DOCUMENT, NODE, Document, Node
from interpreter.dotnet.data.xpath import select
from interpreter.dotnet.types import type_of
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.json_writing import read_property
from interpreter.limits import DeepObjects
from interpreter.members import property_names
from interpreter.values.base import elements
from interpreter.values.enums import EnumValue
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable

MAX_CONTAINERS = 50
"""How far past -Depth lists and tables are still opened. It ends one that holds itself."""
_DECLARATION = 'version="1.0" encoding="utf-8"'


class ObjectMarkup(Markup):
    def __init__(self, typed: bool, depth: int) -> None:
        super().__init__("  ")
        self.typed = typed
        self.deep = DeepObjects(depth)

    def start(self, tag: str, name: str | None, type_name: str | None) -> None:
        self.start_element(tag)
        if name is not None:
            self.attribute("Name", None, name)
        if type_name and self.typed:
            self.attribute("Type", None, type_name)

    def leaf(self, name: str | None, type_name: str, text: str) -> None:
        self.start("Property", name, type_name)
        self.content(escape_text(text))
        self.end_element()

    def value(self, tag: str, name: str | None, value: Any, depth: int) -> None:
        self.start(tag, name, str(type_of(value)) if value is not None else name and "System.Object")
        if value is not None:
            self._inside(value, depth)
        self.end_element()

    def _inside(self, value: Any, depth: int) -> None:
        if is_primitive(value) or isinstance(value, EnumValue):
            self.content(escape_text(bare_string(value)))
            return
        if depth < self.deep.below:
            self.deep.add()
        if isinstance(value, Hashtable) and depth > -MAX_CONTAINERS:
            for key, item in value.items():
                self.value("Property", "Key", key, depth - 1)
                self.value("Property", "Value", item, depth - 1)
        elif (items := elements(value)) is not None and depth > -MAX_CONTAINERS:
            for item in items:
                self.value("Property", None, item, depth - 1 if elements(item) is not None else depth)
        elif depth > 0:
            for name in property_names(value):
                self.value("Property", name, read_property(value, name), depth - 1)
        elif type(value) is PSObject:
            self.leaf(None, "System.String", to_str(value))
            for name in property_names(value):
                self.leaf(name, f"{AUTOMATION}.PSNoteProperty", to_str(read_property(value, name)))
        else:
            self.content(escape_text(bare_string(value)))


@cmdlet("ConvertTo-Xml", input=INPUT)
def convert_to_xml(
    call: Call,
    *,
    depth: Annotated[int, Param(limits=(1, 100))] = 1,
    no_type_information: bool = False,
    as_: Annotated[str, Param(choices=("Stream", "String", "Document"))] = "Document",
) -> Sink:
    """Describes objects in XML."""
    markup = ObjectMarkup(not no_type_information, depth)

    def begin() -> None:
        if as_ == "Stream":
            call.emit(f"<?xml {_DECLARATION}?>")
            call.emit("<Objects>")
        else:
            markup.instruction("xml", _DECLARATION)
            markup.start_element("Objects")

    def process(item: Any) -> None:
        markup.value("Object", None, item, depth)
        if as_ == "Stream":
            call.emit(markup.take().lstrip())

    def end() -> None:
        if as_ == "Stream":
            call.emit("</Objects>")
        else:
            markup.end_element()
            call.emit(markup.take() if as_ == "String" else convert(markup.take(), DOCUMENT))

    return Sink(process, end, begin=begin)


@cmdlet("Select-Xml", default_set="Xml")
def select_xml(
    call: Call,
    *,
    xpath: Annotated[str, Param(name="XPath", position=0)],
    xml: Annotated[
        list[Node] | None,
        Param(position=1, mandatory=True, sets="Xml", pipeline=True, by_name=True, aliases="Node", type=NODE.array()),
    ] = None,
    path: Annotated[list[str] | None, Param(position=1, mandatory=True, sets="Path", by_name=True)] = None,
    literal_path: LiteralSources = None,
    content: Annotated[list[str] | None, Param(mandatory=True, sets="Content", pipeline=True)] = None,
    namespace: Hashtable | None = None,
) -> Iterator[XmlMatch]:
    """Finds nodes by XPath in XML files, text or nodes."""
    prefixes = {to_str(prefix): to_str(name) for prefix, name in namespace.items()} if namespace else None
    for node, place in _sources(call, xml, content, Selection(call, path, literal_path)):
        yield from (XmlMatch(found, place, xpath) for found in select(node, xpath, prefixes))


def _sources(
    call: Call, xml: list[Node] | None, content: list[str] | None, files: Selection
) -> Iterator[tuple[Node, str]]:
    yield from ((node, NO_FILE) for node in xml or ())
    for text in content or ():
        document = None
        with Reporting(call):
            document = convert(text, DOCUMENT)
        if document is not None:
            yield document, NO_FILE
    for file in files.each_file():
        try:
            document = load_file(Document(), file.native)
        except PSError as error:
            message = f"The file '{file.shown}' cannot be read: {error.record.exception.message}"
            call.error(net_error("System.ArgumentException", message, "ProcessingFile", category="InvalidArgument"))
        else:
            yield document, file.shown
