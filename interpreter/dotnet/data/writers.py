"""XmlWriter and XmlTextWriter, and saving a document through one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import Annotated, Any

from interpreter import ambient
from interpreter.conversion import convert, net_string, to_str
from interpreter.dotnet import core
from interpreter.dotnet.data.markup import Markup, checked_name, escape_text
from interpreter.dotnet.data.nodes import Declaration, Document, Node, invalid, xml_error
from interpreter.dotnet.data.reading import declaration_fields, declaration_text
from interpreter.dotnet.fields import settable
from interpreter.dotnet.io.streams import FileStream, MemoryStream, Stream, TextWriter
from interpreter.dotnet.text.encodings import CODE_PAGES, ENCODING, UNICODE, UTF8, UTF8_WITH_BOM, Encoding, by_name
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.types import NetType, define_type, type_of
from interpreter.members import call_method, get_member
from interpreter.paths import locate_file
from interpreter.values.base import MISSING, Tracked, Value
from interpreter.values.enums import EnumValue, define_enum
from interpreter.values.scalars import Char

FORMATTING = define_enum("System.Xml.Formatting", "None Indented")
CONFORMANCE = define_enum("System.Xml.ConformanceLevel", "Auto Fragment Document")
NEW_LINE_HANDLING = define_enum("System.Xml.NewLineHandling", "Replace Entitize None")


class Settings(Tracked):
    def __init__(self) -> None:
        self.encoding = UTF8_WITH_BOM
        self.omit_xml_declaration = self.indent = self.new_line_on_attributes = self.close_output = False
        self.new_line_handling = NEW_LINE_HANDLING["Replace"]
        self.new_line_chars = os.linesep
        self.indent_chars = "  "
        self.conformance_level = CONFORMANCE["Document"]

    saved = (
        *("encoding", "omit_xml_declaration", "indent", "new_line_on_attributes", "close_output"),
        *("new_line_handling", "new_line_chars", "indent_chars", "conformance_level"),
    )


class Writer(Markup, Value):
    """Writes to a stream, a writer of text or a StringBuilder."""

    saved = (
        *vars(Markup()),
        *("net_type", "target", "encoding", "closes_target", "declares", "omits", "closed", "held", "indentation"),
        *("indent_char", "line_ends"),
    )

    def __init__(self, net_type: NetType, target: Any, encoding: Encoding | None) -> None:
        super().__init__(splits_empty=net_type is TEXT_WRITER)
        self.net_type = net_type
        self.closes_target = net_type is TEXT_WRITER
        self.encoding = encoding
        """What the declaration names. None is UTF-8 that goes unnamed."""
        if isinstance(target, TextWriter):
            self.encoding = get_member(target, "Encoding")
        elif target is not None and type_of(target).name == "System.Text.StringBuilder":
            self.encoding = UNICODE
        else:
            if not isinstance(target, Stream):
                target = FileStream.open(locate_file(ambient.session(), to_str(target)), "Create", "Write")
                self.closes_target = True
            target.write_bytes((encoding or UTF8).preamble)
        self.target = target
        self.declares = self.omits = self.closed = False
        """Whether it writes a declaration unasked, and whether it leaves out one that is asked for."""
        self.held: list[str] | None = None
        """The name, namespace and text so far of an attribute that is written in steps."""
        self.indentation, self.indent_char = 2, Char(" ")
        self.line_ends = "None"

    def state(self) -> Any:
        return MISSING if isinstance(self.target, Stream) and type(self.target) is not MemoryStream else super().state()

    def markup(self, text: str) -> None:
        if self.closed:
            raise invalid("The Writer is closed.")
        if self.declares and not text.startswith("<?xml "):
            self.declaration()
        self.declares = False
        super().markup(text)

    def declaration(self, standalone: str = "") -> None:
        name = CODE_PAGES[self.encoding.code_page].web_name if self.encoding else None
        self.declares = False
        if not self.omits:
            self.instruction("xml", declaration_text("1.0", name, standalone))

    def string(self, text: str) -> None:
        if self.held:
            self.held[-1] += text
        elif self.line_ends == "Replace":
            self.content(re.sub(r"\r\n?|\n", self.newline, escape_text(text)))
        else:
            self.content(escape_text(text).replace("\r", "&#xD;" if self.line_ends == "Entitize" else "\r"))

    def deliver(self) -> None:
        text = self.take()
        if isinstance(self.target, Stream):
            self.target.write_bytes(text.encode((self.encoding or UTF8).codec, "xmlcharrefreplace"))
        elif isinstance(self.target, TextWriter):
            self.target.write_text(text)
        else:
            call_method(self.target, "Append", [text])


WRITER = define_type("System.Xml.XmlWriter", Writer, interfaces=(core.IDISPOSABLE,))
CHECKED_WRITER = define_type("System.Xml.XmlWellFormedWriter", base=WRITER)
TEXT_WRITER = define_type("System.Xml.XmlTextWriter", base=WRITER)
SETTINGS = define_type("System.Xml.XmlWriterSettings", Settings)

SETTINGS.constructor(lambda _: Settings())
settable(
    SETTINGS,
    Encoding=ENCODING,
    OmitXmlDeclaration=core.BOOLEAN,
    NewLineHandling=NEW_LINE_HANDLING,
    NewLineChars=core.STRING,
    Indent=core.BOOLEAN,
    IndentChars=core.STRING,
    NewLineOnAttributes=core.BOOLEAN,
    CloseOutput=core.BOOLEAN,
    ConformanceLevel=CONFORMANCE,
)
SETTINGS.lacks("Async CheckCharacters NamespaceHandling WriteEndDocumentOnClose OutputMethod DoNotEscapeUriAttributes")
WRITER.lacks("Settings WriteState XmlSpace XmlLang BaseStream Namespaces QuoteChar")


@WRITER.method("Create", static=True)
def create(target: Any, settings: Settings | None = None) -> Writer:
    settings = settings or Settings()
    writer = Writer(CHECKED_WRITER, target, settings.encoding)
    writer.closes_target |= settings.close_output
    writer.indent = settings.indent_chars if settings.indent else None
    writer.newline, writer.line_ends = settings.new_line_chars, settings.new_line_handling.name
    writer.attributes_on_lines = settings.new_line_on_attributes
    writer.omits = settings.omit_xml_declaration
    writer.declares = settings.conformance_level.name == "Document"
    return writer


@TEXT_WRITER.constructor
def new_text_writer(_: NetType, target: Any, encoding: Encoding | None = None) -> Writer:
    return Writer(TEXT_WRITER, target, encoding)


TEXT_WRITER.prop("Formatting")(lambda writer: FORMATTING.of(writer.indent is not None))
TEXT_WRITER.prop("Indentation")(lambda writer: writer.indentation)
TEXT_WRITER.prop("IndentChar")(lambda writer: writer.indent_char)


@TEXT_WRITER.setter("Formatting")
def set_formatting(writer: Writer, formatting: Annotated[EnumValue, FORMATTING]) -> None:
    writer.indent = writer.indent_char * writer.indentation if formatting.number else None


@TEXT_WRITER.setter("Indentation")
def set_indentation(writer: Writer, count: int) -> None:
    writer.indentation = count
    set_formatting(writer, FORMATTING.of(writer.indent is not None))


@TEXT_WRITER.setter("IndentChar")
def set_indent_char(writer: Writer, character: Char) -> None:
    writer.indent_char = character
    set_indentation(writer, writer.indentation)


def write_nodes(target: Any, nodes: Iterable[Node]) -> None:
    writer: Writer = required(convert(target, WRITER), "w")
    writer.nodes(nodes)
    writer.deliver()


def save_document(document: Document, target: Any) -> None:
    if document.first("Element") is None:
        raise xml_error("Invalid XML document. The document does not have a root element.")
    declaration = document.first("XmlDeclaration")
    _, encoding, standalone = declaration_fields(declaration.text() if declaration else "")
    to_bytes = not isinstance(target, Writer | TextWriter)
    if isinstance(target, Writer):
        writer = target
    else:
        writer = Writer(TEXT_WRITER, target, by_name(encoding) if encoding else None)
        writer.indent = None if document.preserves_whitespace else "  "
    if not to_bytes and not writer.started:
        writer.declaration(standalone)
    try:
        writer.nodes(child for child in document.children if to_bytes or not isinstance(child, Declaration))
        flush(writer)
    finally:
        if to_bytes and writer.target is not target:
            writer.target.close()


def _qualified(writer: Writer, prefix: str, local: str, namespace: str | None) -> str:
    prefix = prefix or (namespace and writer.prefix_of(namespace)) or ""
    return checked_name(f"{prefix}:{local}" if prefix else local)


@WRITER.method("WriteStartDocument")
def start_document(writer: Writer, standalone: bool | None = None) -> None:
    writer.declaration("" if standalone is None else "yes" if standalone else "no")


@WRITER.method("WriteStartElement")
def start_element(writer: Writer, name: str, namespace: str | None = None) -> None:
    writer.start_element(_qualified(writer, "", name, namespace), namespace)


@WRITER.method("WriteStartElement")
def start_prefixed_element(writer: Writer, prefix: str, local: str, namespace: str) -> None:
    writer.start_element(_qualified(writer, prefix, local, namespace), namespace)


@WRITER.method("WriteEndElement")
def end_element(writer: Writer) -> None:
    writer.end_element()
    if not writer.open:
        writer.deliver()


@WRITER.method("WriteFullEndElement")
def full_end_element(writer: Writer) -> None:
    writer.end_element(self_closing=False)


@WRITER.method("WriteElementString")
def element_string(writer: Writer, name: str, second: str, *rest: str) -> None:
    """(name, text), (name, namespace, text) or (prefix, name, namespace, text)."""
    naming = [name, second, *rest]
    text = naming.pop()
    if len(naming) == 3:
        start_prefixed_element(writer, *naming)
    else:
        start_element(writer, *naming)
    if text:
        writer.string(text)
    end_element(writer)


@WRITER.method("WriteStartAttribute")
def start_attribute(writer: Writer, first: str, *rest: str) -> None:
    """(name), (name, namespace) or (prefix, name, namespace)."""
    prefix, local, namespace = (first, *rest) if len(rest) == 2 else ("", first, *(rest or [""]))
    writer.held = [checked_name(f"{prefix}:{local}" if prefix else local), namespace, ""]


@WRITER.method("WriteEndAttribute")
def end_attribute(writer: Writer) -> None:
    if writer.held is None:
        raise invalid("Token EndAttribute in state Element would result in an invalid XML document.")
    (name, namespace, text), writer.held = writer.held, None
    writer.attribute(name, namespace or None, text)


@WRITER.method("WriteAttributeString")
def attribute_string(writer: Writer, name: str, second: str, *rest: str) -> None:
    naming = [name, second, *rest]
    text = naming.pop()
    start_attribute(writer, *naming)
    writer.string(text)
    end_attribute(writer)


@WRITER.method("WriteString", "WriteWhitespace")
def write_string(writer: Writer, text: str) -> None:
    writer.string(text)


@WRITER.method("WriteValue")
def write_value(writer: Writer, value: Any) -> None:
    from interpreter.dotnet.data.date_text import iso_text
    from interpreter.dotnet.time.dates import DateTime, DateTimeOffset

    if isinstance(value, DateTime | DateTimeOffset):
        writer.string(iso_text(value))
    else:
        writer.string(str(value).lower() if type(value) is bool else net_string(value))


@WRITER.method("WriteRaw")
def write_raw(writer: Writer, text: str) -> None:
    writer.content(text)


@WRITER.method("WriteCData")
def write_cdata(writer: Writer, text: str) -> None:
    writer.cdata(text)


@WRITER.method("WriteComment")
def write_comment(writer: Writer, text: str) -> None:
    writer.comment(text)


@WRITER.method("WriteProcessingInstruction")
def write_instruction(writer: Writer, name: str, text: str) -> None:
    writer.instruction(checked_name(name), text)


@WRITER.method("WriteDocType")
def write_doctype(writer: Writer, name: str, public_id: str, system_id: str, subset: str) -> None:
    writer.doctype(checked_name(name), public_id, system_id, subset or None)


@WRITER.method("WriteEndDocument")
def end_document(writer: Writer) -> None:
    while writer.open:
        end_element(writer)


@WRITER.method("Flush")
def flush(writer: Writer) -> None:
    if not writer.closed:
        writer.deliver()
        if isinstance(writer.target, Stream | TextWriter):
            call_method(writer.target, "Flush")


@WRITER.method("Close", "Dispose")
def close(writer: Writer) -> None:
    if not writer.closed:
        end_document(writer)
        flush(writer)
        writer.closed = True
        if writer.closes_target and isinstance(writer.target, Stream | TextWriter):
            call_method(writer.target, "Close")
