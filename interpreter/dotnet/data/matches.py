"""What Select-Xml writes."""

from __future__ import annotations

from interpreter.dotnet.data.markup import inner_xml
from interpreter.dotnet.data.nodes import Leaf, Node
from interpreter.dotnet.fields import readable
from interpreter.dotnet.types import define_type
from interpreter.values.base import Tracked

NO_FILE = "InputStream"


class XmlMatch(Tracked):
    saved = ("node", "path", "pattern")

    def __init__(self, node: Node, path: str, pattern: str) -> None:
        self.node = node
        self.path = path
        self.pattern = pattern

    def to_string(self) -> str:
        text = (self.node.value if isinstance(self.node, Leaf) else inner_xml(self.node)).strip()
        return text if self.path == NO_FILE else f"{text}:{self.path}"


readable(define_type("Microsoft.PowerShell.Commands.SelectXmlInfo", XmlMatch), "Node Path Pattern")
