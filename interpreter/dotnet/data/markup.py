"""Writing XML text, a tag at a time or a whole node, with .NET's layout and namespace declarations."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from interpreter.dotnet.data import nodes
from interpreter.dotnet.data.nodes import XMLNS_NAMESPACE, Node, invalid, xml_error
from interpreter.errors import net_error

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_IN_TEXT = re.compile(r"[&<>\x00-\x08\x0b\x0c\x0e-\x1f]")
_IN_ATTRIBUTE = re.compile(r'[&<>"\x00-\x1f]')
_NOT_IN_NAME = re.compile(r"^(?![^\W\d]).|[^\w.:\-\u00b7\u0300-\u036f]", re.S)


def _entity(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0]) or f"&#x{ord(found[0]):X};"


def escape_text(text: str) -> str:
    return _IN_TEXT.sub(_entity, text)


def escape_attribute(text: str) -> str:
    is_plain = text.isprintable() and not ("&" in text or "<" in text or ">" in text or '"' in text)
    return text if is_plain else _IN_ATTRIBUTE.sub(_entity, text)


def checked_name(name: str) -> str:
    if not name:
        message = "The local name for elements or attributes cannot be null or an empty string."
        raise net_error("System.ArgumentException", message)
    if not (name.isascii() and name.isidentifier()) and (bad := _NOT_IN_NAME.search(name)):
        raise xml_error(
            f"The '{bad[0]}' character, hexadecimal value 0x{ord(bad[0]):02X}, cannot be included in a name."
        )
    return name


class Markup:
    """Collects text in `parts`. Every attribute is plain data, so that a writer can be checkpointed half way."""

    def __init__(self, indent: str | None = None, *, splits_empty: bool = False) -> None:
        self.indent = indent
        self.splits_empty = splits_empty
        """Whether an indented `<a></a>` takes two lines, as XmlTextWriter and XmlDocument.Save make it."""
        self.newline = os.linesep
        self.attributes_on_lines = False
        self.parts: list[str] = []
        self.started = False
        self.open: list[tuple[str, dict[str, str], bool]] = []
        """Each open element's name, with `prefixes` and `mixed` as they were outside it."""
        self.prefixes = nodes.BUILT_IN_PREFIXES
        self.mixed = False
        """Whether the open element has had text, after which indenting would change it."""
        self.in_tag = False
        self.undeclared: dict[str, str] = {}
        """The prefixes that the open tag uses and has yet to declare."""

    def take(self) -> str:
        text = "".join(self.parts)
        self.parts.clear()
        return text

    def _close_tag(self, closer: str = ">") -> None:
        while self.undeclared:
            prefix, namespace = self.undeclared.popitem()
            self.parts.append(f' xmlns{":" * bool(prefix)}{prefix}="{escape_attribute(namespace)}"')
        self.parts.append(closer)
        self.in_tag = False

    def _line_start(self) -> str:
        indents = self.indent is not None and self.started and not self.mixed
        return self.newline + (self.indent or "") * len(self.open) if indents else ""

    def markup(self, text: str) -> None:
        """Something that starts on a line of its own."""
        if self.in_tag:
            self._close_tag()
        self.parts.append(self._line_start() + text)
        self.started = True

    def content(self, escaped: str) -> None:
        if self.in_tag:
            self._close_tag()
        self.parts.append(escaped)
        self.mixed = self.started = True

    def prefix_of(self, namespace: str) -> str | None:
        return next((prefix for prefix, known in reversed(self.prefixes.items()) if known == namespace), None)

    def _bind(self, prefix: str, namespace: str) -> None:
        if self.prefixes.get(prefix) != namespace:
            self.prefixes = {**self.prefixes, prefix: namespace}
            self.undeclared[prefix] = namespace

    def start_element(self, name: str, namespace: str | None = None) -> None:
        """With no namespace given, the name is written as it is."""
        prefix, _, local = name.rpartition(":")
        if namespace == "":
            prefix, name = "", local
        self.markup(f"<{name}")
        self.open.append((name, self.prefixes, self.mixed))
        self.in_tag = True
        if namespace is not None:
            self._bind(prefix, namespace)

    def attribute(self, name: str, namespace: str | None, value: str) -> None:
        if not self.in_tag:
            raise invalid("Token StartAttribute in state Content would result in an invalid XML document.")
        prefix, _, local = name.rpartition(":")
        if "xmlns" in (name, prefix) or namespace == XMLNS_NAMESPACE:
            name = self._declare("" if name == "xmlns" else local, value)
        elif namespace:
            if not prefix or self.prefixes.get(prefix, namespace) != namespace:
                prefix = self.prefix_of(namespace) or f"d{len(self.open)}p{len(self.undeclared) or 1}"
            while self.prefixes.get(prefix, namespace) != namespace:
                prefix += "_"
            self._bind(prefix, namespace)
            name = f"{prefix}:{local}"
        elif namespace == "" and prefix != "xml":
            name = local
        gap = (self.attributes_on_lines and self._line_start()) or " "
        self.parts.append(f'{gap}{name}="{escape_attribute(value)}"')

    def _declare(self, prefix: str, namespace: str) -> str:
        self.undeclared.pop(prefix, None)
        # An xmlns that was set as a plain attribute leaves the element, and so its children, in no namespace.
        if prefix or ":" in self.open[-1][0]:
            self.prefixes = {**self.prefixes, prefix: namespace}
        return f"xmlns:{prefix}" if prefix else "xmlns"

    def end_element(self, self_closing: bool = True) -> None:
        if not self.open:
            raise invalid("There was no XML start tag open.")
        name, prefixes, mixed = self.open.pop()
        if self.in_tag and (self_closing or not self.splits_empty):
            self._close_tag(" />" if self_closing else f"></{name}>")
        else:
            self.markup(f"</{name}>")
        self.prefixes, self.mixed = prefixes, mixed

    def cdata(self, text: str) -> None:
        self.content(f"<![CDATA[{text.replace(']]>', ']]]]><![CDATA[>')}]]>")

    def comment(self, text: str) -> None:
        self.markup(f"<!--{re.sub(r'-(?=-|$)', '- ', text)}-->")

    def instruction(self, name: str, text: str) -> None:
        self.markup(f"<?{name}{' ' * bool(text)}{text.replace('?>', '? >')}?>")

    def doctype(self, name: str, public_id: str | None, system_id: str | None, subset: str | None) -> None:
        source = f' SYSTEM "{system_id}"' if system_id else ""
        source = f' PUBLIC "{public_id}" "{system_id or ""}"' if public_id else source
        self.markup(f"<!DOCTYPE {name}{source}{'' if subset is None else f'[{subset}]'}>")

    def node(self, node: Node) -> None:
        if isinstance(node, nodes.Element):
            self.start_element(node.name, node.namespace)
            for attribute in node.attributes:
                self.attribute(attribute.name, attribute.namespace, attribute.value)
            self.nodes(node.children)
            self.end_element(node.self_closing)
        elif isinstance(node, nodes.CData):
            self.cdata(node.value)
        elif isinstance(node, nodes.Text):
            self.content(escape_text(node.value))
        elif isinstance(node, nodes.Comment):
            self.comment(node.value)
        elif isinstance(node, nodes.Attribute):
            self.attribute(node.name, node.namespace, node.value)
        elif isinstance(node, nodes.DocumentType):
            self.doctype(node.name, node.public_id, node.system_id, node.subset)
        elif isinstance(node, nodes.Leaf):
            self.instruction(node.name, node.value)
        else:
            self.nodes(node.children)

    def nodes(self, children: Iterable[Node]) -> None:
        for child in children:
            self.node(child)


def outer_xml(node: Node) -> str:
    if isinstance(node, nodes.Attribute):
        return f'{node.name}="{escape_attribute(node.value)}"'
    markup = Markup()
    markup.node(node)
    return markup.take()


def inner_xml(node: Node) -> str:
    return escape_text(node.value) if isinstance(node, nodes.Attribute) else "".join(map(outer_xml, node.children))
