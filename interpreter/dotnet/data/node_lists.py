"""Lists of nodes, an element's attributes, and the table of prefixes that XPath queries take."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from interpreter.dotnet.collections.enumerators import ListEnumerator
from interpreter.dotnet.core import ICOLLECTION, IENUMERABLE
from interpreter.dotnet.data.nodes import BUILT_IN_PREFIXES, Attribute, Element, Node
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.types import NetType, define_type
from interpreter.values.base import Tracked


class NodeList(Tracked):
    @abstractmethod
    def nodes(self) -> Sequence[Node]: ...

    def elements(self) -> Iterator[Node]:
        return iter(list(self.nodes()))


class FoundNodes(NodeList):
    saved = ("net_type", "found")

    def __init__(self, net_type: NetType, found: list[Node]) -> None:
        self.net_type = net_type
        self.found = found

    def nodes(self) -> Sequence[Node]:
        return self.found


class ChildNodes(NodeList):
    saved = ("node",)

    def __init__(self, node: Node) -> None:
        self.node = node

    def nodes(self) -> Sequence[Node]:
        return self.node.children

    def elements(self) -> Iterator[Node]:
        """From sibling to sibling as in .NET, so that removing the current child ends the walk."""
        child = self.node.children[0] if self.node.children else None
        while child is not None:
            yield child
            child = child.sibling(1)


class Attributes(NodeList):
    saved = ("element",)

    def __init__(self, element: Element) -> None:
        self.element = element

    def nodes(self) -> Sequence[Node]:
        return self.element.attributes


class NameTable(Tracked):
    saved = ()


class NamespaceManager(Tracked):
    saved = ("prefixes",)

    def __init__(self) -> None:
        self.prefixes = dict(BUILT_IN_PREFIXES)

    def elements(self) -> list[str]:
        prefixes = list(self.prefixes)
        return ["", "xmlns", "xml", *prefixes[len(BUILT_IN_PREFIXES) :]]


NODE_LIST = define_type("System.Xml.XmlNodeList", NodeList, interfaces=(IENUMERABLE,))
XPATH_LIST = define_type("System.Xml.XPathNodeList", FoundNodes, base=NODE_LIST)
ELEMENT_LIST = define_type("System.Xml.XmlElementList", base=NODE_LIST)
define_type("System.Xml.XmlChildNodes", ChildNodes, base=NODE_LIST)
ATTRIBUTES = define_type("System.Xml.XmlAttributeCollection", Attributes, interfaces=(ICOLLECTION,))
NAME_TABLE = define_type("System.Xml.NameTable", NameTable, base=define_type("System.Xml.XmlNameTable"))
NAMESPACE_MANAGER = define_type("System.Xml.XmlNamespaceManager", NamespaceManager, interfaces=(IENUMERABLE,))


def node_at(nodes: NodeList, index: int) -> Node | None:
    found = nodes.nodes()
    return found[index] if -len(found) <= index < len(found) else None


for _list in (NODE_LIST, ATTRIBUTES):
    _list.prop("Count")(lambda nodes: len(nodes.nodes()))
    _list.method("get_Item", "ItemOf", "get_ItemOf")(node_at)
    _list.method("GetEnumerator")(lambda nodes: ListEnumerator(list(nodes.nodes())))
ATTRIBUTES.lacks("SyncRoot IsSynchronized")


@ATTRIBUTES.method("get_Item", "ItemOf", "get_ItemOf", "GetNamedItem")
def named_attribute(attributes: Attributes, name: str, namespace: str | None = None) -> Attribute | None:
    return attributes.element.attribute(name, namespace)


@ATTRIBUTES.method("Append", "SetNamedItem")
def append_attribute(attributes: Attributes, attribute: Attribute) -> Attribute:
    attributes.element.put_attribute(required(attribute, "node"))
    return attribute


@ATTRIBUTES.method("Prepend")
def prepend_attribute(attributes: Attributes, attribute: Attribute) -> Attribute:
    attributes.element.put_attribute(required(attribute, "node"), 0)
    return attribute


@ATTRIBUTES.method("Remove")
def remove_attribute(attributes: Attributes, attribute: Attribute | None) -> Attribute | None:
    return attributes.element.remove_attribute(attribute)


@ATTRIBUTES.method("RemoveNamedItem")
def remove_named(attributes: Attributes, name: str, namespace: str | None = None) -> Attribute | None:
    return remove_attribute(attributes, attributes.element.attribute(name, namespace))


@ATTRIBUTES.method("RemoveAt")
def remove_at(attributes: Attributes, index: int) -> Attribute | None:
    held = attributes.element.attributes
    return remove_attribute(attributes, held[index] if 0 <= index < len(held) else None)


@ATTRIBUTES.method("RemoveAll")
def remove_all(attributes: Attributes) -> None:
    for attribute in list(attributes.element.attributes):
        remove_attribute(attributes, attribute)


NAME_TABLE.constructor(lambda _: NameTable())


@NAMESPACE_MANAGER.constructor
def new_manager(_: NetType, names: NameTable) -> NamespaceManager:
    return NamespaceManager()


NAMESPACE_MANAGER.prop("NameTable")(lambda _: NameTable())
NAMESPACE_MANAGER.prop("DefaultNamespace")(lambda manager: manager.prefixes[""])


@NAMESPACE_MANAGER.method("AddNamespace")
def add_namespace(manager: NamespaceManager, prefix: str, namespace: str) -> None:
    manager.prefixes[prefix] = namespace
    manager.touch()


@NAMESPACE_MANAGER.method("LookupNamespace")
def lookup_namespace(manager: NamespaceManager, prefix: str) -> str | None:
    return manager.prefixes.get(prefix)


@NAMESPACE_MANAGER.method("HasNamespace")
def has_namespace(manager: NamespaceManager, prefix: str) -> bool:
    return bool(manager.prefixes.get(prefix))


@NAMESPACE_MANAGER.method("LookupPrefix")
def lookup_prefix(manager: NamespaceManager, namespace: str) -> Any:
    return next((prefix for prefix, known in reversed(manager.prefixes.items()) if known == namespace), None)
