"""What a piece of code needs that smaflow lacks, read from its text with nothing run.

Commands are placed one by one as they are reached: one that no lookup finds goes to a real PowerShell, and
`commands.elsewhere.needs_windows` says which of those need Windows. This module is about all else.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from grammar import nodes
from grammar.queries import command_name, named_parameters
from interpreter.commands.elsewhere import is_built_in_assembly, type_needs_windows
from interpreter.dotnet.names import find_built_in_type

if TYPE_CHECKING:
    from interpreter.dotnet.types import NetType

_DRIVES = "HKLM|HKCU|Cert|WSMan|AD|IIS|SQLSERVER"
_WINDOWS_DRIVE = re.compile(rf"({_DRIVES}):(?![^\\/])|(Microsoft\.PowerShell\.Core\\)?Registry::", re.I)
_LOADERS = ("load", "loadfile", "loadfrom", "loadwithpartialname")


class Need(NamedTuple):
    kind: Literal["type", "member", "code", "com", "drive"]
    """A type, a static member of a built-in type, compiled code to load, a COM object, or a drive of Windows'."""
    name: str
    offset: int
    windows: bool = False
    """Whether only a PowerShell on Windows has it."""


def needs_of(root: nodes.Node, namespaces: tuple[str, ...] = ()) -> Iterator[Need]:
    """A script's own classes are among the types, since other files may define them.

    Left out are the types that a `catch`, a `trap` or an attribute names, which need not exist.
    """
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, nodes.Catch | nodes.Trap):
            pending.append(node.body)
        elif not isinstance(node, nodes.Attribute):
            yield from _own_needs(node, namespaces)
            pending += reversed(list(node.children()))


def _own_needs(node: nodes.Node, namespaces: tuple[str, ...]) -> Iterator[Need]:
    match node:
        case nodes.TypeName(name=name):
            yield from _type_needs(name, node.start, namespaces)
        case nodes.String(value=text) if drive := _WINDOWS_DRIVE.match(text):
            yield Need("drive", drive[0], node.start, windows=True)
        case nodes.Command() if command_name(node) == "new-object":
            yield from _new_object_needs(node, namespaces)
        case nodes.Command() if command_name(node) == "add-type" and not _adds_built_in_assemblies(node):
            yield Need("code", "Add-Type", node.start)
        case nodes.Member(static=True) | nodes.MethodCall(static=True):
            owner = isinstance(node.target, nodes.TypeLiteral) and find_built_in_type(node.target.type.name, namespaces)
            if owner and isinstance(node.name, nodes.String):
                yield from _member_needs(owner, node.name.value, node)


def _type_needs(name: str, offset: int, namespaces: tuple[str, ...]) -> Iterator[Need]:
    if find_built_in_type(name, namespaces) is None:
        yield Need("type", name, offset, type_needs_windows(name))


def _member_needs(owner: NetType, name: str, node: nodes.Member | nodes.MethodCall) -> Iterator[Need]:
    key, members = name.lower(), owner.static
    if owner.name == "System.Reflection.Assembly" and key in _LOADERS and isinstance(node, nodes.MethodCall):
        if not all(isinstance(each, nodes.String) and is_built_in_assembly(each.value) for each in node.arguments):
            yield Need("code", f"[{owner}]::{name}", node.start)
    elif isinstance(node, nodes.Member):
        if key in owner.lacking:
            yield Need("member", f"[{owner}]::{name}", node.start)
    elif key != "new" and key not in members.methods and key[4:] not in members.properties:
        yield Need("member", f"[{owner}]::{name}", node.start)


def _new_object_needs(command: nodes.Command, namespaces: tuple[str, ...]) -> Iterator[Need]:
    parameter = ""
    for element in command.elements:
        argument: nodes.Node | None = element
        if isinstance(element, nodes.CommandParameter):
            parameter, argument = element.name.lower(), element.argument
        if argument is None:
            continue
        name = argument.value if isinstance(argument, nodes.String) else ""
        if parameter and "comobject".startswith(parameter):
            yield Need("com", name, command.start, windows=True)
            return
        if "typename".startswith(parameter):
            yield from _type_needs(name, argument.start, namespaces) if name else ()
            return
        parameter = ""


def _adds_built_in_assemblies(command: nodes.Command) -> bool:
    names = [parameter.name.lower() for parameter in named_parameters(command)]
    if not any(name == "an" or "assemblyname".startswith(name) for name in names):
        return False
    texts = (node for element in command.elements for node in element.walk() if isinstance(node, nodes.Expression))
    return all(
        isinstance(node, nodes.ArrayLiteral) or (isinstance(node, nodes.String) and is_built_in_assembly(node.value))
        for node in texts
    )
