"""What can be known of a value without running anything."""

from __future__ import annotations

from collections.abc import Iterator

from grammar import nodes, queries
from smaflow.porting.documents import Region

_MOST_HOPS = 8
"""Variables may be defined by each other in a circle, or by a chain that doubles at each step."""
_LONGEST_TEXT = 1000


def sole_assignment(variable: nodes.Variable, region: Region) -> tuple[nodes.Node, Region] | None:
    """The one statement or parameter that gives the variable its value, if there is only one."""
    name, holder = variable.name.lower(), region
    if name in region.document.shared_variables or variable.qualifier not in (None, "using", "workflow"):
        return None
    crossings = variable.qualifier == "using"
    while name not in holder.assigned or crossings:
        if holder.outer is None or (holder.kind != "function" and not crossings):
            return None
        crossings &= holder.kind == "function" and holder.outer.kind != "workflow"
        holder = holder.outer
    return (holder.assigned[name][0], holder) if len(holder.assigned[name]) == 1 else None


def origin(node: nodes.Node, region: Region) -> tuple[nodes.Node, Region]:
    """The expression or pipeline behind any brackets, and behind variables that are assigned only once."""
    hops = 0
    while hops < _MOST_HOPS:
        match node:
            case nodes.Paren(inner=inner) | nodes.SubExpression(body=nodes.Block(statements=[inner])):
                node = inner
            case nodes.Pipeline(head=nodes.Expression() as head, commands=[]):
                node = head
            case nodes.Variable():
                match sole_assignment(node, region):
                    case nodes.Assignment(operator="=", target=target, value=value), holder if _is_single(target):
                        if isinstance(target, nodes.Cast):
                            return nodes.Cast(value.start, value.end, target.type, nodes.Paren(0, 0, value)), holder
                        node, region, hops = value, holder, hops + 1
                    case _:
                        break
            case _:
                break
    return node, region


def _is_single(target: nodes.Expression) -> bool:
    return not isinstance(target, nodes.ArrayLiteral | nodes.Paren)


def constant_text(node: nodes.Node | None, region: Region) -> str | None:
    return None if node is None else _Texts().of(node, region)


class _Texts:
    def __init__(self) -> None:
        self._steps_left = 50

    def of(self, node: nodes.Node, region: Region) -> str | None:
        self._steps_left -= 1
        if self._steps_left < 0:
            return None
        node, region = origin(node, region)
        match node:
            case nodes.String(value=text):
                return text if len(text) <= _LONGEST_TEXT else None
            case nodes.Cast(type=nodes.TypeName(name=name), operand=operand) if name.lower() == "string":
                return self.of(operand, region)
            case nodes.Variable(name=name) if name.lower() in ("psscriptroot", "psworkflowroot"):
                return region.document.folder or None
            case nodes.ExpandableString(parts=parts):
                return self._joined("", parts, region)
            case nodes.Binary(operator="+", left=left, right=right):
                return self._joined("", [left, right], region)
            case nodes.Pipeline(head=None, commands=[command]) if queries.command_name(command) == "join-path":
                named = [parameter.name.lower() for parameter in queries.named_parameters(command)]
                if named in ([], ["path"], ["childpath"], ["path", "childpath"]):
                    parts = [each for each in command.elements if isinstance(each, nodes.Expression)]
                    return self._joined("\\", parts, region) if len(parts) == 2 else None
        return None

    def _joined(self, separator: str, parts: list[nodes.Expression], region: Region) -> str | None:
        texts = [text for part in parts if (text := self.of(part, region)) is not None]
        return separator.join(texts) if len(texts) == len(parts) else None


def items(node: nodes.Node | None, region: Region) -> Iterator[tuple[str | None, nodes.Node]]:
    """Each item of a list that is written out, or else the one value: its text if that is known, and its node."""
    if node is None:
        return
    behind, holder = origin(node, region)
    if isinstance(behind, nodes.ArrayExpression) and len(behind.body.statements) == 1:
        behind, holder = origin(behind.body.statements[0], holder)
    if isinstance(behind, nodes.ArrayLiteral):
        yield from ((constant_text(item, holder), item) for item in behind.items)
    else:
        yield constant_text(behind, holder), node


def is_false(node: nodes.Node | None, region: Region) -> bool:
    match node and origin(node, region)[0]:
        case nodes.Variable(name=name):
            return name.lower() in ("false", "null")
        case nodes.Number(value=0):
            return True
    return False
