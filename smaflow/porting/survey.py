"""One file's own findings. Other modules fill them in."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, NamedTuple

from grammar import nodes
from grammar.source import Source
from smaflow.porting.calls import Call, Spans, calls_of, within
from smaflow.porting.documents import Document, Region
from smaflow.porting.model import Child, Kind, Need, Status


class Link(NamedTuple):
    """One routine needs whatever another does."""

    caller: Region
    callee: Region


class Survey:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.calls, self.remote = calls_of(document)
        self.remote_commands = Spans([*(call.node for call in self.calls if call.targets), *self.remote.covered])
        """Also the arguments of remote commands, whose paths are the other computer's."""
        self.needs: defaultdict[Region, list[Need]] = defaultdict(list)
        self.links: list[Link] = []
        self.children: dict[Source, Child] = {}
        """The other runbooks that it calls, which are pinned and checked with it."""
        self.included: list[Document] = []
        """The scripts and module files whose functions it takes in."""
        self.includer: Survey | None = None
        """For such a file, the first that took it in."""
        self.foreign_types: set[str] = set()
        """The classes and enums that those files define."""
        self.promised: dict[str, tuple[str, Status]] = {}
        """The commands that the manifests of its modules list: each one's module, and how that is met."""

    def calls_in(self, node: nodes.Node) -> list[Call]:
        return within(self.calls, node, lambda call: call.node.start)

    def statements_in(self, node: nodes.Node) -> list[nodes.Statement]:
        return within(self.document.statements, node, lambda statement: statement.start)

    def need(
        self, node: nodes.Node, region: Region, kind: Kind, name: str, status: Status, remedy: str = "", **more: Any
    ) -> None:
        position = self.document.lines.position(node.start)
        self.needs[region.routine].append(Need(kind, name, status, position, remedy, **more))
