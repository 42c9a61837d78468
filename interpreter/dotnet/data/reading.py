"""XML text to nodes, by Expat. It fetches nothing from outside, and refuses entities that swell out of proportion."""

from __future__ import annotations

import re
from pyexpat import XML_PARAM_ENTITY_PARSING_NEVER, ErrorString, ExpatError, ParserCreate, errors
from typing import Any

from grammar.decoding import decode
from interpreter.dotnet.data import nodes
from interpreter.dotnet.data.nodes import Attribute, Container, Document, Element, Node, Text, xml_error
from interpreter.errors import PSError

MAX_DEPTH = 1000

_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*?encoding\s*=\s*[\"']([\w.-]+)")
_ROOT_LEVEL = "Data at the root level is invalid."
_MESSAGES = {
    errors.XML_ERROR_SYNTAX: _ROOT_LEVEL,
    errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT: "There are multiple root elements.",
    errors.XML_ERROR_MISPLACED_XML_PI: (
        "Unexpected XML declaration. The XML declaration must be the first node in the document, "
        "and no whitespace characters are allowed to appear before it."
    ),
}


def decode_xml(data: bytes) -> str:
    """A file's text, in the code page that its declaration names if it names one."""
    declared = _DECLARED_ENCODING.match(data)
    if declared and not declared[1].lower().startswith((b"utf", b"us-ascii")):
        from interpreter.dotnet.text.encodings import Encoding

        encoding = Encoding.find(declared[1].decode())
        if encoding is None:
            raise xml_error(f"System does not support '{declared[1].decode()}' encoding.", 1, declared.start(1) + 1)
        return encoding.decode(data)
    return decode(data)


def load_document(document: Document, text: str) -> Document:
    document.replace_children(_Reader(document, text, nodes.BUILT_IN_PREFIXES).read())
    return document


def read_content(context: Node, text: str) -> list[Node]:
    """The nodes of a piece of markup that is to go inside `context`."""
    (wrapper,) = _Reader(context.owner, f"<InnerXml>{text}</InnerXml>", context.prefixes()).read()
    return list(wrapper.children)


class _Reader:
    def __init__(self, owner: Document, text: str, prefixes: dict[str, str]) -> None:
        self.owner = owner
        self.data = text.removeprefix("\ufeff").encode("utf-8", "surrogatepass")
        self.has_crlf = "\r\n" in text
        self.open: Container = nodes.Fragment(owner)
        self.scopes = [prefixes]
        self.pieces: list[str] = []
        self.subset_start = 0
        self.parser = parser = ParserCreate("utf-8")
        parser.SetParamEntityParsing(XML_PARAM_ENTITY_PARSING_NEVER)
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self.pieces.append
        parser.StartCdataSectionHandler, parser.EndCdataSectionHandler = self._add_text, self._add_cdata
        parser.CommentHandler = lambda text: self._add_markup(nodes.Comment(owner, text))
        parser.ProcessingInstructionHandler = lambda name, text: self._add_markup(nodes.Instruction(owner, name, text))
        parser.XmlDeclHandler = self._declaration
        parser.StartDoctypeDeclHandler, parser.EndDoctypeDeclHandler = self._start_doctype, self._end_doctype
        parser.SkippedEntityHandler = self._skipped_entity
        if owner.preserves_whitespace:
            parser.DefaultHandlerExpand = self._outer_whitespace

    def read(self) -> list[Node]:
        try:
            self.parser.Parse(self.data, True)
        except ExpatError as error:
            raise xml_error(self._explain(ErrorString(error.code)), error.lineno, error.offset + 1) from None
        finally:
            del (
                self.parser
            )  # Its handlers refer to this, and the ring would keep its buffers until the next collection.
        self._add_text()
        return self.open.children

    def _explain(self, reason: str) -> str:
        inside = isinstance(self.open, Element)
        if reason == errors.XML_ERROR_NO_ELEMENTS:
            unclosed = ", ".join(node.name for node in (self.open, *self.open.ancestors()) if isinstance(node, Element))
            ended = f"Unexpected end of file has occurred. The following elements are not closed: {unclosed}."
            return ended if inside else "Root element is missing."
        if reason == errors.XML_ERROR_TAG_MISMATCH:
            return f"The '{self.open.name}' start tag does not match the end tag."
        if reason == errors.XML_ERROR_INVALID_TOKEN:
            return (
                "A character is not allowed here. In text, write & as &amp; and < as &lt;." if inside else _ROOT_LEVEL
            )
        return _MESSAGES.get(reason) or f"{reason[0].upper()}{reason[1:]}."

    def _fault(self, message: str) -> PSError:
        return xml_error(message, self.parser.CurrentLineNumber, self.parser.CurrentColumnNumber + 2)

    def _add(self, node: Node) -> None:
        node.parent = self.open
        self.open.children.append(node)

    def _add_markup(self, node: Node) -> None:
        if not self.subset_start:
            self._add_text()
            self._add(node)

    def _add_text(self) -> None:
        text = "".join(self.pieces)
        self.pieces.clear()
        if text.strip(" \t\r\n"):
            node = Text(self.owner, text)
            node.parent = self.open
            self.open.children.append(node)
        elif text and self.scopes[-1].get("xml:space") == "preserve":
            self._add(nodes.SignificantWhitespace(self.owner, text))
        elif text and self.owner.preserves_whitespace:
            self._add(nodes.Whitespace(self.owner, re.sub(r"\r?\n", "\r\n", text) if self.has_crlf else text))

    def _add_cdata(self) -> None:
        self._add(nodes.CData(self.owner, "".join(self.pieces)))
        self.pieces.clear()

    def _outer_whitespace(self, text: str) -> None:
        if text.isspace() and not self.subset_start:
            self.pieces.append(text)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if self.pieces:
            self._add_text()
        scopes, owner = self.scopes, self.owner
        scope = (
            _with_declarations(scopes[-1], attributes) if attributes and "xml" in "".join(attributes) else scopes[-1]
        )
        scopes.append(scope)
        if len(scopes) - 1 > MAX_DEPTH:  # The first is the document's.
            raise self._fault(f"Elements are nested deeper than the limit of {MAX_DEPTH}.")
        element = Element(owner, name, self._namespace(name) if ":" in name else scope[""])
        for attribute in attributes:
            node = Attribute(
                owner, attribute, self._namespace(attribute) if ":" in attribute else "", attributes[attribute]
            )
            node.parent = element
            element.attributes.append(node)
        element.parent = parent = self.open
        parent.children.append(element)
        self.open = element

    def _namespace(self, name: str) -> str:
        prefix = name.partition(":")[0]
        if prefix not in self.scopes[-1]:
            raise self._fault(f"'{prefix}' is an undeclared prefix.")
        return self.scopes[-1][prefix]

    def _end(self, _: str) -> None:
        if self.pieces:
            self._add_text()
        element: Any = self.open
        if not element.children:
            element.self_closing = self.data.endswith(b"/>", 0, self.parser.CurrentByteIndex)
        self.scopes.pop()
        self.open = element.parent

    def _declaration(self, version: str, encoding: str | None, standalone: int) -> None:
        self._add(nodes.Declaration(self.owner, declaration_text(version, encoding, ("no", "yes", "")[standalone])))

    def _start_doctype(self, name: str, system_id: str | None, public_id: str | None, _: bool) -> None:
        self._add_markup(nodes.DocumentType(self.owner, name, public_id, system_id))
        self.subset_start = self.parser.CurrentByteIndex + 1

    def _end_doctype(self) -> None:
        doctype = self.open.children[-1]
        assert isinstance(doctype, nodes.DocumentType)
        doctype.subset = self.data[self.subset_start : self.parser.CurrentByteIndex].decode().rpartition("]")[0]
        self.subset_start = 0

    def _skipped_entity(self, name: str, is_parameter: bool) -> None:
        if not is_parameter:
            raise self._fault(f"Reference to undeclared entity '{name}'.")


def _with_declarations(outer: dict[str, str], attributes: dict[str, str]) -> dict[str, str]:
    scope = outer
    for attribute, value in attributes.items():
        if attribute.startswith(("xmlns:", "xml:")) or attribute == "xmlns":
            head, _, declared = attribute.partition(":")
            scope = dict(scope) if scope is outer else scope
            scope[declared if head == "xmlns" else f"xml:{declared}"] = value
    return scope


def declaration_text(version: str, encoding: str | None, standalone: str | None) -> str:
    fields = {"version": version, "encoding": encoding, "standalone": standalone}
    return " ".join(f'{name}="{value}"' for name, value in fields.items() if value)


def declaration_fields(text: str) -> tuple[str, str, str]:
    fields = dict(re.findall(r"\b(\w++)\s*=\s*[\"']([^\"']*)", text))
    return fields.get("version", "1.0"), fields.get("encoding", ""), fields.get("standalone", "")
