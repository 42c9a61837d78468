"""The nodes of an XML document. They are plain tracked values, so a checkpoint keeps each as the object it is."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, ClassVar

from interpreter.conversion import to_str
from interpreter.dotnet.collections.common import place_near
from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Tracked

XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"
XMLNS_NAMESPACE = "http://www.w3.org/2000/xmlns/"
BUILT_IN_PREFIXES = {"": "", "xml": XML_NAMESPACE, "xmlns": XMLNS_NAMESPACE}

_WIDE = 16
_CONTENT = "Element Text CDATA Comment ProcessingInstruction Whitespace SignificantWhitespace"


def xml_error(message: str, line: int = 0, position: int = 0) -> PSError:
    place = f" Line {line}, position {position}." if line else ""
    return net_error("System.Xml.XmlException", message + place, LineNumber=line, LinePosition=position)


def invalid(message: str) -> PSError:
    return net_error("System.InvalidOperationException", message)


def _bad_node(message: str) -> PSError:
    return net_error("System.ArgumentException", message)


@lru_cache(maxsize=1024)
def _spellings(name: str) -> tuple[str, str, str]:
    local = name.rpartition(":")[2]
    return name, local, local.lower()


class Node(Tracked):
    kind: ClassVar[str]
    """A member of XmlNodeType."""
    accepts: ClassVar[Sequence[str]] = ()
    """The kinds of its children."""

    owner: Document
    parent: Container | None = None
    """Of an attribute, its element."""
    name = local = key = namespace = ""
    """`key` is the local name in lower case, which dotted access goes by."""
    children: Sequence[Node] = ()
    attributes: Sequence[Attribute] = ()
    _last_index = 0

    def rename(self, name: str) -> None:
        self.name, self.local, self.key = _spellings(name)

    @property
    def prefix(self) -> str:
        return self.name.rpartition(":")[0]

    @abstractmethod
    def text(self) -> str: ...

    @abstractmethod
    def set_text(self, text: str) -> None: ...

    def copy(self, owner: Document, deep: bool = True) -> Node:
        twin = object.__new__(type(self))
        twin.load({**self.state(), "owner": owner, "parent": None})
        return twin

    def load(self, state: Any) -> None:
        super().load(state)
        self.rename(self.name)

    # Relatives

    def child_nodes(self) -> Sequence[Node]:
        """What JSON unrolls a node into, though a pipeline does not."""
        return self.children

    def index(self, parent: Container) -> int:
        """Remembered, so that walking along siblings does not search for each."""
        if not self._is_where_remembered(parent):
            self._last_index = place_near(parent.children, self, parent.last_asked)
        parent.last_asked = self._last_index
        return self._last_index

    def _is_where_remembered(self, parent: Container) -> bool:
        return self._last_index < len(parent.children) and parent.children[self._last_index] is self

    def rank(self, parent: Container) -> int:
        """Its order among attributes and children. Sorting asks for many, so a miss numbers all the siblings."""
        if isinstance(self, Attribute):
            return parent.attributes.index(self) - len(parent.attributes)
        if not self._is_where_remembered(parent):
            for index, sibling in enumerate(parent.children):
                sibling._last_index = index
        return self._last_index

    def sibling(self, step: int) -> Node | None:
        if self.parent is None:
            return None
        index = self.index(self.parent) + step
        if not 0 <= index < len(self.parent.children):
            return None
        sibling = self.parent.children[index]
        sibling._last_index = index
        return sibling

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def descendants(self) -> Iterator[Node]:
        levels = [iter(self.children)]
        while levels:
            for node in levels[-1]:
                yield node
                if node.children:
                    levels.append(iter(node.children))
                    break
            else:
                levels.pop()

    def prefixes(self) -> dict[str, str]:
        """The namespace of each prefix that is in force here."""
        scope = dict(BUILT_IN_PREFIXES)
        for node in reversed([self, *self.ancestors()]):
            if isinstance(node, Element):
                scope[node.prefix] = node.namespace
                for attribute in node.attributes:
                    if attribute.namespace == XMLNS_NAMESPACE:
                        scope[attribute.local if attribute.prefix else ""] = attribute.value
                    elif attribute.prefix:
                        scope[attribute.prefix] = attribute.namespace
        return scope

    # Dotted access

    def _named(self, name: str) -> list[Node]:
        key, named = name.lower(), []
        for node in (*self.attributes, *self.children) if self.attributes else self.children:
            if node.key == key:
                named.append(node)
        return named

    def dynamic_names(self) -> Iterable[str]:
        names: dict[str, str] = {}
        for node in (*self.attributes, *self.children):
            if type(node) is not Whitespace:
                names.setdefault(node.key, node.local)
        return names.values()

    def default_properties(self) -> list[str]:
        return list(self.dynamic_names())

    def get_dynamic(self, name: str) -> Any:
        named = self._named(name)
        if len(named) == 1:
            return named[0].as_property()
        return Array([node.as_property() for node in named]) if named else MISSING

    def set_dynamic(self, name: str, value: Any) -> bool:
        named = self._named(name)
        if not named and name.lower() in self.net_type.instance.properties:
            return False
        if not named:
            reason = (
                f"The property '{name}' cannot be found on this object. Verify that the property exists and can be set."
            )
            kind = f"{AUTOMATION}.SetValueInvocationException"
            raise net_error(kind, f'Exception setting "{name}": "{reason}"', "ExceptionWhenSetting")
        if len(named) > 1 or named[0].as_property() is named[0]:
            fault = "NodeWithAttributes" if named[0].attributes else "UnknownNodeType"
            message = f'Cannot set "{name}" because only strings can be used as values to set XmlNode properties.'
            error_id = f"XmlNodeSetRestrictions{'MoreThanOneNode' if len(named) > 1 else fault}"
            raise net_error(f"{AUTOMATION}.SetValueException", message, error_id)
        named[0].set_text(to_str(value))
        return True

    def as_property(self) -> Any:
        """What dotted access gives: the text, where the node has nothing else."""
        return self.text()

    def to_string(self) -> str:
        return self.local

    def invariant_string(self) -> str:
        return self.net_type.name


class Leaf(Node):
    saved: ClassVar[tuple[str, ...]] = ("owner", "parent", "value")

    def __init__(self, owner: Document, value: str) -> None:
        self.owner = owner
        self.value = value

    def text(self) -> str:
        return self.value

    def set_text(self, text: str) -> None:
        self.value = text
        self.touch()


class Text(Leaf):
    kind = "Text"
    name = local = key = "#text"


class CData(Text):
    kind = "CDATA"
    name = local = key = "#cdata-section"


class Whitespace(Text):
    kind = "Whitespace"
    name = local = key = "#whitespace"


class SignificantWhitespace(Text):
    kind = "SignificantWhitespace"
    name = local = key = "#significant-whitespace"


class Comment(Leaf):
    kind = "Comment"
    name = local = key = "#comment"


class Instruction(Leaf):
    kind = "ProcessingInstruction"
    saved = (*Leaf.saved, "name")

    def __init__(self, owner: Document, name: str, value: str) -> None:
        super().__init__(owner, value)
        self.rename(name)


class Declaration(Leaf):
    kind = "XmlDeclaration"
    name = local = key = "xml"


class DocumentType(Leaf):
    kind = "DocumentType"
    saved = (*Leaf.saved, "name", "public_id", "system_id", "subset")

    def __init__(self, owner: Document, name: str, public_id: str | None, system_id: str | None) -> None:
        super().__init__(owner, "")
        self.rename(name)
        self.public_id = public_id
        self.system_id = system_id
        self.subset: str | None = None


class Attribute(Leaf):
    kind = "Attribute"
    saved = (*Leaf.saved, "name", "namespace")

    def __init__(self, owner: Document, name: str, namespace: str, value: str) -> None:
        self.owner = owner
        self.name, self.local, self.key = _spellings(name)
        self.namespace = XMLNS_NAMESPACE if "xmlns" in name and name.partition(":")[0] == "xmlns" else namespace
        self.value = value

    def sibling(self, step: int) -> None:
        return None

    def child_nodes(self) -> Sequence[Node]:
        """A copy of its text, since an attribute keeps no node for that."""
        return (Text(self.owner, self.value),)

    def _named(self, name: str) -> list[Node]:
        return [self] if name.lower() == Text.key else []

    def dynamic_names(self) -> Iterable[str]:
        return (Text.name,)


class Container(Node):
    saved: ClassVar[tuple[str, ...]] = ("owner", "parent", "children")
    accepts: ClassVar[Sequence[str]] = _CONTENT.split()
    children: list[Node]
    last_asked = 0
    """The index of the child whose place was last asked for."""
    _by_key: dict[str, set[Node]] | None = None

    def __init__(self, owner: Document) -> None:
        self.owner = owner
        self.children = []

    def text(self) -> str:
        if len(self.children) == 1 and isinstance(only := self.children[0], Text):
            return only.value
        return "".join([node.value for node in self.descendants() if isinstance(node, Text)])

    def set_text(self, text: str) -> None:
        if len(self.children) == 1 and type(self.children[0]) is Text:
            self.children[0].set_text(text)
        else:
            self.replace_children([Text(self.owner, text)])

    def copy(self, owner: Document, deep: bool = True) -> Node:
        twin = super().copy(owner)
        assert isinstance(twin, Container)
        twin.children = []
        if isinstance(twin, Document):
            owner = twin.owner = twin
        twin.replace_children([child.copy(owner) for child in self.children] if deep else [])
        return twin

    def _named(self, name: str) -> list[Node]:
        """Every use of a property asks this first, so a wide node must not search its children each time."""
        if self._by_key is None:
            if len(self.children) + len(self.attributes) < _WIDE:
                return Node._named(self, name)
            by_key: dict[str, set[Node]] = {}
            for node in (*self.attributes, *self.children):
                by_key.setdefault(node.key, set()).add(node)
            self._by_key = by_key
        named = self._by_key.get(name.lower(), ())
        return list(named) if len(named) < 2 else super()._named(name)

    def _adopt(self, node: Node) -> None:
        if self._by_key is not None:
            self._by_key.setdefault(node.key, set()).add(node)
        node.parent = self
        node.touch()
        self.touch()

    def _disown(self, node: Node) -> None:
        if self._by_key is not None:
            self._by_key[node.key].discard(node)
        node.parent = None
        node.touch()
        self.touch()

    def as_property(self) -> Any:
        children = self.children
        if self.attributes or len(children) > 1 or (children and type(children[0]) is not Text):
            return self
        return children[0].text() if children else ""

    def replace_children(self, nodes: list[Node]) -> None:
        for parent, children in ((None, self.children), (self, nodes)):
            for child in children:
                child.parent = parent
                child.touch()
        self.children, self._by_key = nodes, None
        self.touch()

    def insert(self, node: Node, before: Node | None = None) -> None:
        """Move a node here, or all the children of a fragment."""
        if node is self or (node.children and node in self.ancestors()):
            raise _bad_node("Cannot insert a node or any ancestor of that node as a child of itself.")
        if before is not None:
            self.require_child(before, "reference node")
        if node.owner is not self.owner:
            raise _bad_node("The node to be inserted is from a different document context.")
        for added in list(node.children) if isinstance(node, Fragment) else [node]:
            if added is not before:
                self._admit(added, before)
                if added.parent is not None:
                    added.parent.remove(added)
                self.children.insert(len(self.children) if before is None else before.index(self), added)
                self._adopt(added)

    def _admit(self, node: Node, before: Node | None) -> None:
        if node.kind not in self.accepts:
            raise invalid(
                "The specified node cannot be inserted as the valid child of this node, "
                "because the specified node is the wrong type."
            )

    def require_child(self, node: Node, role: str) -> None:
        if node.parent is not self or isinstance(node, Attribute):
            raise _bad_node(f"The {role} is not a child of this node.")

    def remove(self, node: Node) -> None:
        self.require_child(node, "node to be removed")
        del self.children[node.index(self)]
        self._disown(node)


class Fragment(Container):
    kind = "DocumentFragment"
    name = local = key = "#document-fragment"


class Element(Container):
    kind = "Element"
    saved = (*Container.saved, "name", "namespace", "attributes", "self_closing")
    attributes: list[Attribute]
    self_closing = True
    """Whether, with no children, it is written `<a />` and not `<a></a>`."""

    def __init__(self, owner: Document, name: str, namespace: str) -> None:
        self.owner = owner
        self.name, self.local, self.key = _spellings(name)
        self.namespace = namespace
        self.children = []
        self.attributes = []

    def copy(self, owner: Document, deep: bool = True) -> Node:
        twin = super().copy(owner, deep)
        assert isinstance(twin, Element)
        twin.self_closing &= not self.children
        twin.attributes = [Attribute(owner, old.name, old.namespace, old.value) for old in self.attributes]
        for attribute in twin.attributes:
            attribute.parent = twin
        return twin

    def remove(self, node: Node) -> None:
        super().remove(node)
        self.self_closing = False

    def attribute(self, name: str, namespace: str | None = None) -> Attribute | None:
        """By its whole name, or by its local name and namespace."""
        for attribute in self.attributes:
            if (
                attribute.name == name
                if namespace is None
                else (attribute.local, attribute.namespace) == (name, namespace)
            ):
                return attribute
        return None

    def put_attribute(self, attribute: Attribute, index: int | None = None) -> None:
        if attribute.owner is not self.owner:
            raise _bad_node("The named node is from a different document context.")
        if isinstance(attribute.parent, Element):
            attribute.parent.remove_attribute(attribute)
        self.remove_attribute(self.attribute(attribute.local, attribute.namespace))
        self.attributes.insert(len(self.attributes) if index is None else index, attribute)
        self._adopt(attribute)

    def remove_attribute(self, attribute: Attribute | None) -> Attribute | None:
        if attribute is None or attribute.parent is not self:
            return None
        self.attributes.remove(attribute)
        self._disown(attribute)
        return attribute


class Document(Container):
    kind = "Document"
    name = local = key = "#document"
    saved = (*Container.saved, "preserves_whitespace", "base_uri")
    accepts = ("Element", "Comment", "ProcessingInstruction", "Whitespace", "XmlDeclaration", "DocumentType")
    preserves_whitespace = False
    base_uri = ""

    def __init__(self) -> None:
        super().__init__(self)

    def first(self, kind: str) -> Node | None:
        return next((child for child in self.children if child.kind == kind), None)

    def _admit(self, node: Node, before: Node | None) -> None:
        super()._admit(node, before)
        if isinstance(node, Element) and self.first("Element") not in (None, node):
            raise invalid("This document already has a 'DocumentElement' node.")
        at_start = not self.children or before is self.children[0]
        if (isinstance(node, Declaration) and not at_start) or isinstance(before, Declaration):
            raise invalid("Cannot insert the node in the specified location.")


NODE = define_type("System.Xml.XmlNode", Node)
LINKED_NODE = define_type("System.Xml.XmlLinkedNode", base=NODE)
CHARACTER_DATA = define_type("System.Xml.XmlCharacterData", base=LINKED_NODE)
DOCUMENT = define_type("System.Xml.XmlDocument", Document, base=NODE)
FRAGMENT = define_type("System.Xml.XmlDocumentFragment", Fragment, base=NODE)
ATTRIBUTE = define_type("System.Xml.XmlAttribute", Attribute, base=NODE)
ELEMENT = define_type("System.Xml.XmlElement", Element, base=LINKED_NODE)
DECLARATION = define_type("System.Xml.XmlDeclaration", Declaration, base=LINKED_NODE)
DOCUMENT_TYPE = define_type("System.Xml.XmlDocumentType", DocumentType, base=LINKED_NODE)
INSTRUCTION = define_type("System.Xml.XmlProcessingInstruction", Instruction, base=LINKED_NODE)
define_type("System.Xml.XmlText", Text, base=CHARACTER_DATA)
define_type("System.Xml.XmlCDataSection", CData, base=CHARACTER_DATA)
define_type("System.Xml.XmlComment", Comment, base=CHARACTER_DATA)
define_type("System.Xml.XmlWhitespace", Whitespace, base=CHARACTER_DATA)
define_type("System.Xml.XmlSignificantWhitespace", SignificantWhitespace, base=CHARACTER_DATA)
