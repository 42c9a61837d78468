"""What PowerShell's parser demands of a class's method, and of no other code."""

from __future__ import annotations

from collections.abc import Iterator

from grammar import nodes
from grammar.fault import Fault
from grammar.queries import assigned_places

_ALWAYS_THERE = frozenset({
    "this", "_", "?", "$", "^", "true", "false", "null", "args", "input", "error", "foreach", "switch", "matches",
    "lastexitcode", "myinvocation", "executioncontext", "host", "home", "pid", "pwd", "ofs", "outputencoding",
    "iswindows", "islinux", "ismacos", "iscoreclr", "stacktrace", "shellid",
})  # fmt: skip


def method_faults(method: nodes.MethodDefinition) -> Iterator[Fault]:
    parts = list(_own_parts(method.body))
    is_void = method.returns is None or method.returns.name.lower() in ("void", "system.void")
    for part in parts:
        if isinstance(part, nodes.Return) and is_void and part.value:
            remedy = "Write the type that it returns before its name."
            yield Fault(part.start, part.end, f"the void method '{method.name}' cannot return a value", remedy)
        elif isinstance(part, nodes.Return) and not is_void and not part.value:
            remedy = "Give a value, such as $null."
            yield Fault(part.start, part.end, f"the method '{method.name}' must return a value", remedy)
    if not is_void and not any(_may_always_leave(block.body) for block in method.body.blocks):
        message = f"not every path through the method '{method.name}' returns a value"
        yield Fault(method.start, method.body.start, message, "End it with 'return' or 'throw'.")
    yield from _unassigned(parts)


def _own_parts(body: nodes.ScriptBlock) -> Iterator[nodes.Node]:
    pending = list(body.children())
    while pending:
        part = pending.pop()
        if not isinstance(part, nodes.ScriptBlock | nodes.Trap):
            yield part
            pending += part.children()


def _may_always_leave(block: nodes.Block) -> bool:
    """False only where the end of the block can surely be reached."""
    for statement in block.statements:
        match statement:
            case nodes.Return() | nodes.Throw() | nodes.Exit() | nodes.While() | nodes.Do() | nodes.For():
                return True
            case nodes.If(otherwise=nodes.Block() as otherwise):
                branches = [*(clause.body for clause in statement.clauses), otherwise]
            case nodes.Switch() if any(clause.pattern is None for clause in statement.clauses):
                branches = [clause.body for clause in statement.clauses if clause.pattern is None]
            case nodes.Try(final=nodes.Block() as final) if _may_always_leave(final):
                return True
            case nodes.Try():
                branches = [statement.body]
            case _:
                continue
        if all(map(_may_always_leave, branches)):
            return True
    return False


def _unassigned(parts: list[nodes.Node]) -> Iterator[Fault]:
    assigned = {part.name.lower() for part in parts if isinstance(part, nodes.Parameter)}
    assigned |= {part.variable.lower() for part in parts if isinstance(part, nodes.Data) and part.variable}
    for part in parts:
        if isinstance(part, nodes.Assignment | nodes.ForEach):
            places = assigned_places(part.target if isinstance(part, nodes.Assignment) else part.variable)
            assigned |= {place.name.lower() for place in places if isinstance(place, nodes.Variable)}
    for part in parts:
        if isinstance(part, nodes.Variable) and part.qualifier is None:
            key = part.name.lower()
            if not (key in assigned or key in _ALWAYS_THERE or key.startswith("ps") or key.endswith("preference")):
                remedy = f"Write $this.{part.name} for a property, or $script:{part.name} for the script's variable."
                yield Fault(part.start, part.end, f"the variable ${part.name} is not assigned in this method", remedy)
