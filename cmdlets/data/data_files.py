"""Import-PowerShellDataFile. It reads constants from the syntax tree, and runs nothing."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from cmdlets.data.common import LiteralSources, SourcePaths
from grammar import nodes
from grammar.decoding import make_source
from grammar.diagnostics import SourceError
from grammar.parser import parse
from grammar.source import Source
from interpreter.commands.declaring import Call, cmdlet
from interpreter.conversion import convert
from interpreter.dotnet.names import require_type
from interpreter.errors import PSError, net_error
from interpreter.operators.arithmetic import negate, plus
from interpreter.path_patterns import expand
from interpreter.paths import locate
from interpreter.text_files import read_text
from interpreter.values.arrays import Array
from interpreter.values.base import each
from interpreter.values.scalars import BigInteger
from interpreter.values.tables import Hashtable, OrderedDictionary

_CONSTANTS = {"true": True, "false": False, "null": None}
_SAFE_CASTS = ("System.Boolean", "System.String", "System.Version")


@cmdlet("Import-PowerShellDataFile", default_set="Path")
def import_data_file(
    call: Call, *, path: SourcePaths = None, literal_path: LiteralSources = None, skip_limit_check: bool = False
) -> Iterator[Hashtable]:
    """Reads the hashtable in a .psd1 file without running it."""
    for text in literal_path or path or ():
        found = [locate(call.session, text)] if literal_path else expand(call.session, text, False)
        if not found or not os.path.isfile(found[0].native):
            message = f"Cannot find path '{text}' because it does not exist."
            call.error(net_error("System.ArgumentException", message, "PathNotFound", category="InvalidArgument"))
            continue
        source = make_source(found[0].shown, read_text(found[0].native))
        try:
            tables = [node for node in map(_expression, _statements(parse(source))) if type(node) is nodes.HashLiteral]
        except SourceError as error:
            call.error(_not_data(source, "", f" {error}"))
            continue
        if tables:
            yield _constant(tables[0], source)
        else:
            call.error(_not_data(source, "NoHashtableRoot"))


def _not_data(source: Source, why: str, detail: str = "") -> PSError:
    message = f"The file '{source.name}' could not be parsed as a PowerShell Data File.{detail}"
    error_id = f"CouldNotParseAsPowerShellDataFile{why}"
    return net_error("System.InvalidOperationException", message, error_id, category="InvalidData")


def _statements(script: nodes.Script) -> list[nodes.Statement]:
    return [statement for block in script.body.blocks for statement in block.body.statements]


def _expression(node: nodes.Node) -> nodes.Node:
    is_bare = isinstance(node, nodes.Pipeline) and not node.commands and not node.head_redirections
    return node.head if isinstance(node, nodes.Pipeline) and is_bare and node.head else node


def _constant(node: nodes.Node, source: Source) -> Any:
    match node := _expression(node):
        case nodes.String():
            return node.value
        case nodes.Number(type_name="BigInteger"):
            return BigInteger(node.value)
        case nodes.Number():
            exact = BigInteger(node.value) if isinstance(node.value, int) else node.value
            return convert(exact, require_type(node.type_name))
        case nodes.Variable(qualifier=None) if node.name.lower() in _CONSTANTS:
            return _CONSTANTS[node.name.lower()]
        case nodes.HashLiteral():
            return Hashtable((_constant(entry.key, source), _constant(entry.value, source)) for entry in node.entries)
        case nodes.ArrayLiteral():
            return Array(_constant(item, source) for item in node.items)
        case nodes.ArrayExpression():
            return Array(item for statement in node.body.statements for item in each(_constant(statement, source)))
        case nodes.Paren():
            return _constant(node.inner, source)
        case nodes.Unary(operator="-" | "+"):
            return (negate if node.operator == "-" else plus)(_constant(node.operand, source))
        case nodes.Cast(operand=nodes.HashLiteral()) if node.type.name.lower() == "ordered":
            return OrderedDictionary(_constant(node.operand, source).items())
        case nodes.Cast() if (target := require_type(node.type.name)).is_value_type or target.name in _SAFE_CASTS:
            return convert(_constant(node.operand, source), target)
        case nodes.ScriptBlock():
            from interpreter.members import call_static

            return call_static(require_type("scriptblock"), "Create", [source.text[node.start + 1 : node.end - 1]])
    message = (
        "Cannot generate a PowerShell object for a ScriptBlock evaluating dynamic expressions. "
        f"Dynamic expression: {source.text[node.start : node.end]}."
    )
    raise net_error("System.InvalidOperationException", message)
