"""The compiler, from a checked tree to one Python module.

Each block becomes a function of the session `x`, the scope `s` and the output `out`. Statements that can
hold a checkpoint become generators, which also take a frame `f` and the offset `r` at which to re-enter
(-1 once they have, or when they start afresh). All other names are listed in `vocabulary`.

The module is written as text, with every string of the script's passed through `repr`. Python's own
parser builds a tree from that faster than the `ast` classes can be put together.
"""

from __future__ import annotations

from contextlib import suppress

from grammar import nodes
from grammar.diagnostics import Diagnostic, SourceError
from grammar.outline import checkpointing, outline
from grammar.parser import parse
from grammar.rules import check
from grammar.source import Source
from interpreter.compiler import definitions
from interpreter.compiler.emitter import Unit
from interpreter.compiler.vocabulary import imports_of
from interpreter.loading import Neighbours
from interpreter.program import Compiled


def compile_source(source: Source, neighbours: Neighbours, checked: bool) -> Compiled:
    """Raises SourceError."""
    with suppress(MemoryError, RecursionError):  # The tree is freed before the refusal is made.
        return _compile(source, neighbours, checked)
    message, remedy = "there is not enough memory to compile this script", "Split it, or allow the process more."
    raise SourceError(Diagnostic(Source(source.name, ""), 0, 0, message, remedy, "too-large"))


def _compile(source: Source, neighbours: Neighbours, checked: bool) -> Compiled:
    script = parse(source)
    summary = outline(script)
    if checked:
        check(source, script, checkpointing([summary]) | neighbours.checkpointing)
    workflows = neighbours.workflows | {workflow.name.lower() for workflow in summary.workflows}
    unit = Unit(source, script, workflows, summary.functions)
    definitions.file(unit, script, hoisting=bool(summary.workflows))
    code = compile("\n".join(text for text, _ in unit.lines), "<runbook>", "exec")
    offsets = tuple(offset for _, offset in unit.lines)
    return Compiled(
        code, offsets, summary, unit.namespaces, unit.spellings, imports_of(code), _calls_outside_workflows(script)
    )


def _calls_outside_workflows(script: nodes.Script) -> frozenset[str]:
    names, pending = set(), list(script.children())
    while pending:
        node = pending.pop()
        if isinstance(node, nodes.Command) and isinstance(node.name, nodes.String):
            names.add(node.name.value.lower())
        if not (isinstance(node, nodes.FunctionDefinition) and node.kind == "workflow"):
            pending += node.children()
    return frozenset(names)
