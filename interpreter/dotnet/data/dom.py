"""The members that all XML nodes have, and those of elements, attributes and text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from interpreter import utf16
from interpreter.dotnet.collections.enumerators import ListEnumerator
from interpreter.dotnet.data import nodes
from interpreter.dotnet.data.markup import checked_name, inner_xml, outer_xml
from interpreter.dotnet.data.node_lists import (
    ELEMENT_LIST,
    XPATH_LIST,
    Attributes,
    ChildNodes,
    FoundNodes,
    NamespaceManager,
    remove_all,
)
from interpreter.dotnet.data.nodes import (
    ATTRIBUTE,
    CHARACTER_DATA,
    DECLARATION,
    DOCUMENT,
    DOCUMENT_TYPE,
    ELEMENT,
    INSTRUCTION,
    NODE,
    Attribute,
    Container,
    Document,
    Element,
    Leaf,
    Node,
    invalid,
)
from interpreter.dotnet.data.reading import declaration_fields, declaration_text, load_document, read_content
from interpreter.dotnet.fields import readable
from interpreter.dotnet.text.faults import required
from interpreter.lazy import Deferred
from interpreter.values.enums import define_enum

if TYPE_CHECKING:
    from interpreter.dotnet.data import xpath
else:
    xpath = Deferred("interpreter.dotnet.data.xpath")

NODE_TYPE = define_enum(
    "System.Xml.XmlNodeType",
    "None Element Attribute Text CDATA EntityReference Entity ProcessingInstruction Comment Document DocumentType "
    "DocumentFragment Notation Whitespace SignificantWhitespace EndElement EndEntity XmlDeclaration",
)


def _has_value(node: Node) -> bool:
    return isinstance(node, Leaf) and not isinstance(node, nodes.DocumentType)


NODE.prop("Name")(lambda node: node.name)
NODE.prop("LocalName")(lambda node: node.local)
NODE.prop("NamespaceURI")(lambda node: node.namespace)
NODE.prop("Prefix")(lambda node: node.prefix)
NODE.prop("NodeType")(lambda node: NODE_TYPE[node.kind])
NODE.prop("ParentNode")(lambda node: None if type(node) is Attribute else node.parent)
NODE.prop("OwnerDocument")(lambda node: None if node is node.owner else node.owner)
NODE.prop("Attributes")(lambda node: Attributes(node) if type(node) is Element else None)
NODE.prop("InnerXml")(inner_xml)
NODE.prop("InnerText")(lambda node: node.text())
NODE.prop("NextSibling")(lambda node: node.sibling(1))
NODE.prop("PreviousSibling")(lambda node: node.sibling(-1))
NODE.prop("Value")(lambda node: node.value if _has_value(node) else None)
NODE.prop("ChildNodes")(ChildNodes)
NODE.prop("FirstChild")(lambda node: node.children[0] if node.children else None)
NODE.prop("LastChild")(lambda node: node.children[-1] if node.children else None)
NODE.prop("HasChildNodes")(lambda node: bool(node.children))
NODE.prop("IsReadOnly")(lambda _: False)
NODE.prop("OuterXml")(outer_xml)
NODE.prop("BaseURI")(lambda node: node.owner.base_uri)
NODE.lacks("SchemaInfo PreviousText")

NODE.method("GetEnumerator")(lambda node: ListEnumerator(list(node.children)))
NODE.method("Clone")(lambda node: node.copy(node.owner))


def _container(node: Node) -> Container:
    if not isinstance(node, Container):
        raise invalid("The current node cannot contain other nodes.")
    return node


@NODE.setter("InnerText")
def set_inner_text(node: Node, text: str) -> None:
    if isinstance(node, Document):
        raise invalid("The 'InnerText' of a 'Document' node is read-only and cannot be set.")
    node.set_text(text)


@NODE.setter("InnerXml")
def set_inner_xml(node: Node, text: str) -> None:
    if isinstance(node, Document):
        load_document(node, text)
    elif isinstance(node, Attribute):
        node.set_text("".join(child.text() for child in read_content(node, text)))
    else:
        _container(node).replace_children(read_content(node, text))


@NODE.setter("Value")
def set_value(node: Node, text: str) -> None:
    if not _has_value(node):
        raise invalid(f"Cannot set a value on node type '{node.kind}'.")
    node.set_text(text)


@NODE.method("CloneNode")
def clone_node(node: Node, deep: bool) -> Node:
    return node.copy(node.owner, deep)


@NODE.method("InsertBefore")
def insert_before(node: Node, added: Node, reference: Node | None) -> Node:
    _container(node).insert(required(added, "newChild"), reference)
    return added


@NODE.method("InsertAfter")
def insert_after(node: Node, added: Node, reference: Node | None) -> Node:
    if reference is None:
        return prepend_child(node, added)
    _container(node).require_child(reference, "reference node")
    return insert_before(node, added, reference.sibling(1))


@NODE.method("AppendChild")
def append_child(node: Node, added: Node) -> Node:
    return insert_before(node, added, None)


@NODE.method("PrependChild")
def prepend_child(node: Node, added: Node) -> Node:
    return insert_before(node, added, node.children[0] if node.children else None)


@NODE.method("RemoveChild")
def remove_child(node: Node, child: Node) -> Node:
    _container(node).remove(required(child, "oldChild"))
    return child


@NODE.method("ReplaceChild")
def replace_child(node: Node, added: Node, old: Node) -> Node:
    following = required(old, "oldChild").sibling(1)
    remove_child(node, old)
    insert_before(node, added, following)
    return old


@NODE.method("RemoveAll")
def remove_everything(node: Node) -> None:
    if isinstance(node, Element):
        node.self_closing &= not node.children
        remove_all(Attributes(node))
    if isinstance(node, Container):
        node.replace_children([])


@NODE.method("get_Item")
def child_element(node: Node, name: str, namespace: str | None = None) -> Node | None:
    return next((child for child in node.children if _is_named(child, name, namespace)), None)


def _is_named(node: Node, name: str, namespace: str | None) -> bool:
    if type(node) is not Element:
        return False
    return (
        name in ("*", node.name)
        if namespace is None
        else name in ("*", node.local) and namespace in ("*", node.namespace)
    )


@DOCUMENT.method("GetElementsByTagName")
@ELEMENT.method("GetElementsByTagName")
def elements_by_name(node: Node, name: str, namespace: str | None = None) -> FoundNodes:
    return FoundNodes(ELEMENT_LIST, [each for each in node.descendants() if _is_named(each, name, namespace)])


@NODE.method("SelectNodes")
def select_nodes(node: Node, query: str, manager: NamespaceManager | None = None) -> FoundNodes:
    return FoundNodes(XPATH_LIST, xpath.select(node, query, manager.prefixes if manager else None))


@NODE.method("SelectSingleNode")
def select_single_node(node: Node, query: str, manager: NamespaceManager | None = None) -> Node | None:
    return next(iter(xpath.select(node, query, manager.prefixes if manager else None, only_first=True)), None)


def _prefixes_at(node: Node) -> dict[str, str]:
    return ((isinstance(node, Document) and node.first("Element")) or node).prefixes()


@NODE.method("GetNamespaceOfPrefix")
def namespace_of_prefix(node: Node, prefix: str) -> str:
    return _prefixes_at(node).get(prefix, "")


@NODE.method("GetPrefixOfNamespace")
def prefix_of_namespace(node: Node, namespace: str) -> str:
    return next((prefix for prefix, known in reversed(_prefixes_at(node).items()) if known == namespace), "")


@NODE.method("CreateNavigator")
def create_navigator(node: Node) -> Any:
    from interpreter.dotnet.data.readers import Navigator

    return Navigator(node)


@NODE.method("WriteTo")
def write_to(node: Node, writer: Any) -> None:
    from interpreter.dotnet.data.writers import write_nodes

    write_nodes(writer, [node])


@NODE.method("WriteContentTo")
def write_content_to(node: Node, writer: Any) -> None:
    from interpreter.dotnet.data.writers import write_nodes

    write_nodes(writer, node.children)


# Elements and attributes

ELEMENT.prop("IsEmpty")(lambda element: element.self_closing and not element.children)
ELEMENT.prop("HasAttributes")(lambda element: bool(element.attributes))
ATTRIBUTE.prop("Specified")(lambda _: True)
ATTRIBUTE.prop("OwnerElement")(lambda attribute: attribute.parent)


@ELEMENT.setter("IsEmpty")
def set_is_empty(element: Element, empty: bool) -> None:
    element.self_closing = empty
    if empty:
        element.replace_children([])


@ELEMENT.method("GetAttributeNode")
def attribute_node(element: Element, name: str, namespace: str | None = None) -> Attribute | None:
    return element.attribute(name, namespace)


@ELEMENT.method("GetAttribute")
def get_attribute(element: Element, name: str, namespace: str | None = None) -> str:
    attribute = element.attribute(name, namespace)
    return attribute.value if attribute else ""


@ELEMENT.method("HasAttribute")
def has_attribute(element: Element, name: str, namespace: str | None = None) -> bool:
    return element.attribute(name, namespace) is not None


def _put(element: Element, name: str, namespace: str | None, value: str) -> None:
    attribute = element.attribute(name, namespace)
    if attribute is None:
        element.put_attribute(Attribute(element.owner, checked_name(name), namespace or "", value))
    else:
        attribute.set_text(value)


@ELEMENT.method("SetAttribute")
def set_attribute(element: Element, name: str, value: str) -> None:
    _put(element, name, None, value)


@ELEMENT.method("SetAttribute")
def set_qualified_attribute(element: Element, local: str, namespace: str, value: str) -> str:
    _put(element, local, namespace, value)
    return value


@ELEMENT.method("SetAttributeNode")
def set_attribute_node(element: Element, attribute: Attribute) -> Attribute:
    element.put_attribute(required(attribute, "newAttr"))
    return attribute


@ELEMENT.method("RemoveAttribute")
def remove_attribute(element: Element, name: str, namespace: str | None = None) -> None:
    element.remove_attribute(element.attribute(name, namespace))


@ELEMENT.method("RemoveAttributeNode")
def remove_attribute_node(element: Element, attribute: Attribute | None) -> Attribute | None:
    return element.remove_attribute(attribute)


@ELEMENT.method("RemoveAllAttributes")
def remove_all_attributes(element: Element) -> None:
    remove_all(Attributes(element))


# Text, and what comes before the root

INSTRUCTION.prop("Target")(lambda node: node.name)
for _type in (CHARACTER_DATA, INSTRUCTION):
    _type.prop("Data")(lambda node: node.value)
    _type.setter("Data")(set_value)
CHARACTER_DATA.prop("Length")(lambda node: utf16.length(node.value))
readable(DOCUMENT_TYPE, "PublicId SystemId")
DOCUMENT_TYPE.prop("InternalSubset")(lambda node: node.subset)
DOCUMENT_TYPE.lacks("Entities Notations")


@CHARACTER_DATA.method("AppendData")
def append_data(node: Leaf, text: str) -> None:
    node.set_text(node.value + text)


def _declare_field(index: int, name: str) -> None:
    DECLARATION.prop(name)(lambda node: declaration_fields(node.value)[index])

    @DECLARATION.setter(name)
    def set_field(node: Leaf, text: str) -> None:
        fields = list(declaration_fields(node.value))
        fields[index] = text
        node.set_text(declaration_text(*fields))


for _field in enumerate(("Version", "Encoding", "Standalone")):
    _declare_field(*_field)
