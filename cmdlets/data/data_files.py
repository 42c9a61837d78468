"""The cmdlets that read .psd1 files. They take constants from the syntax tree, and run nothing."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Annotated, Any

from cmdlets.data.common import LiteralSources, SourcePaths
from grammar import nodes
from grammar.decoding import make_source
from grammar.diagnostics import SourceError
from grammar.parser import parse
from grammar.source import Source
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.commands.pipeline import invoke
from interpreter.conversion import convert
from interpreter.cultures import CURRENT_NAME
from interpreter.dotnet.names import require_type
from interpreter.errors import PSError, net_error
from interpreter.operators.arithmetic import negate, plus
from interpreter.path_patterns import expand
from interpreter.paths import locate
from interpreter.text_files import read_text
from interpreter.values.arrays import Array, value_of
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


@cmdlet(
    "Import-LocalizedData", lacks="SupportedCommand", error_source="Microsoft.PowerShell.Commands.ImportLocalizedData"
)
def import_localized_data(
    call: Call,
    *,
    binding_variable: Annotated[str, Param(position=0, aliases="Variable")] = "",
    ui_culture: Annotated[str, Param(position=1, name="UICulture")] = CURRENT_NAME,
    base_directory: str = "",
    file_name: str = "",
) -> None:
    """Reads a script's messages from the .psd1 file in the folder of a culture, of its language or of the script."""
    script = call.place.program.path if call.place else ""
    name = os.path.splitext(file_name or os.path.basename(script))[0] + ".psd1"
    base = locate(call.session, base_directory or os.path.dirname(script) or ".")
    places = (os.path.join(base.native, folder, name) for folder in (ui_culture, ui_culture.partition("-")[0], ""))
    path = next(filter(os.path.isfile, places), None)
    if path is None:
        message = f"Cannot find the PowerShell data file '{name}' in directory '{base.shown}', or in a culture's there."
        kind = "System.Management.Automation.PSInvalidOperationException"
        return call.error(net_error(kind, message, "ImportLocalizedData", category="ObjectNotFound"))
    source = make_source(path, read_text(path))
    try:
        data = value_of([_messages(call, statement, source) for statement in _statements(parse(source))])
    except SourceError as error:
        return call.error(_not_data(source, "", f" {error}"))
    if not binding_variable:
        return call.emit_all(data)
    call.scope.assign(binding_variable.lower(), data)
    return None


def _messages(call: Call, node: nodes.Node, source: Source) -> Any:
    """A constant, or ConvertFrom-StringData of one."""
    if isinstance(node, nodes.Pipeline) and len(node.commands) == 1:
        command = node.commands[0]
        texts = [part for part in (node.head, *command.elements) if isinstance(part, nodes.String)]
        name = source.text[command.name.start : command.name.end]
        if name.lower() == "convertfrom-stringdata" and len(texts) == 1:
            return value_of(invoke(call, "ConvertFrom-StringData", {"StringData": texts[0].value}))
    return _constant(node, source)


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
