"""Loops, and `switch`, which is one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from grammar import nodes
from interpreter.compiler import (
    activities,
    assignments,
    commands,
    expressions,
    operators,
    shortcuts,
    sprints,
    statements,
)
from interpreter.compiler.emitter import Emitter


def lower(node: nodes.Loop, g: Emitter) -> None:
    if isinstance(node, nodes.ForEach) and node.parallel:
        activities.parallel_items(node, g) if g.resumable else activities.detached(node, g)
    elif isinstance(node, nodes.ForEach):
        _foreach(node, g)
    elif isinstance(node, nodes.Switch):
        _switch(node, g)
    else:
        assert isinstance(node, nodes.While | nodes.Do | nodes.For)
        _conditional(node, g)


@contextmanager
def _passes(header: str, g: Emitter) -> Iterator[None]:
    with g.block(header), g.setting(is_hot=True, loop=None):
        g.line("if x.cancel.abort: x.cancel.check()")
        yield


@contextmanager
def _steered(node: nodes.Loop, g: Emitter) -> Iterator[None]:
    """The part of a pass that `break` and `continue` leave, also from inner loops and from called code."""
    with g.block("try"), g.setting(loop=node):
        yield
    with g.block("except Jump as e"):
        if g.resumable:
            g.line("r = -1")
        g.line(f"if ends_loop(e, {(node.label or '').lower()!r}): break")


def _conditional(node: nodes.While | nodes.Do | nodes.For, g: Emitter) -> None:
    if isinstance(node, nodes.For) and node.initializer:
        _for_effect(node.initializer, g)
    # What comes between passes comes first here, so that Python's `continue` reaches it.
    between = node.condition if isinstance(node, nodes.Do) else node.iterator if isinstance(node, nodes.For) else None
    again = g.hold(f"{between.start} <= r < {between.end}" if g.resumable else "(False)") if between else ""
    turns = sprints.with_sprints("ENDLESS", node, g)
    with _passes(f"for _ in {turns}" if turns else "while True", g):
        if isinstance(node, nodes.Do):
            with g.block(f"if {again}"):
                g.line(f"if {'' if node.until else 'not '}{statements.condition(node.condition, g)}: break")
        else:
            if between:
                with g.block(f"if {again}"):
                    _for_effect(between, g)
            if node.condition:
                g.line(f"if not {g.choose(statements.condition(node.condition, g), node.body)}: break")
        if between:
            g.line(f"{again} = True")
        with _steered(node, g):
            statements.run(node.body.statements, g)


def _for_effect(node: nodes.Statement, g: Emitter) -> None:
    """The first or last part of a `for`, whose output is dropped."""
    can_pause = g.resumable and activities.can_pause(node, g, as_value=True)
    head = expressions.sole_expression(node)
    with g.block(g.unless_past(node) if can_pause else g.unless_resuming()), g.setting(resumable=can_pause):
        if isinstance(node, nodes.Assignment) or isinstance(head, nodes.Increment):
            statements.statement(node, g)
        else:
            g.line(statements.value(node, g))


def _subject(node: nodes.ForEach | nodes.Switch, start: int, unroll: str, item: str, g: Emitter) -> tuple[str, str]:
    """What the loop's `for` assigns, and goes through. It has a cursor if a checkpoint or the script needs one."""
    head = expressions.sole_expression(node.subject)
    with g.block(g.unless_past(node.subject)):
        if isinstance(node, nodes.Switch) and node.from_file:
            items = g.hold(f"file_lines(x, {statements.value(node.subject, g)})")
        else:
            items = g.hold(
                commands.items(head, g, unroll) if head else f"{unroll}({statements.value(node.subject, g)})"
            )
    variable = "foreach" if isinstance(node, nodes.ForEach) else "switch"
    is_visible = f"${variable}" in g.unit.source.text[start : node.end].lower()
    if not (g.resumable or is_visible):
        return item, items
    cursor = g.keep("cursor", start, node.end, f"new_cursor({items})")
    if not is_visible:
        return f"{cursor}.index, {item}", f"enumerate({cursor}.items) if r < 0 else remaining({cursor})"
    g.line(f"s[{variable!r}] = {cursor}")
    return item, f"walk({cursor}, {'r >= 0' if g.resumable else False})"


def _foreach(node: nodes.ForEach, g: Emitter) -> None:
    item, key = g.temp(), g.unit.key(node.variable.name)
    targets, items = _subject(node, node.body.start, "foreach_items", item, g)
    items = sprints.with_sprints(items, node, g) or items
    # In a workflow the variable belongs to its loop.
    outer = g.owner.in_body and g.keep("outer variable", node.body.start, node.end, f"shadow_variable(s, {key!r})")
    own = g.setting(loop_variables=g.loop_variables | {key})
    with g.block("try" if outer else None), _passes(f"for {targets} in {items}", g), own:
        with g.block(g.unless_resuming()):
            assignments.store_variable(node.variable, item, g)
        with _steered(node, g):
            statements.run(node.body.statements, g)
    if outer:
        g.line(f"finally: restore_variable(s, {key!r}, {outer})")


def _switch(node: nodes.Switch, g: Emitter) -> None:
    start, item = node.subject.end, g.temp()
    targets, items = _subject(node, start, "each", item, g)
    if g.resumable:
        outer = g.keep("outer item", start, node.end, "swap_item(s, None)")
        restoring = f"restore_item(s, {outer})"
    else:  # The same, without the calls or the list that a checkpoint needs.
        outer = g.hold("s.get('_', MISSING)")
        restoring = f"s.pop('_', None) if {outer} is MISSING else s.update(_={outer})"
    default = next((clause for clause in node.clauses if clause.pattern is None), None)
    with g.block("try"), _passes(f"for {targets} in {items}", g), _steered(node, g):
        with g.block(g.unless_resuming()):
            g.line(f"s['_'] = {item}")
        matched = g.hold("(False)")
        for clause in node.clauses:
            if clause.pattern is not None:
                g.offset = clause.start
                with g.block(f"if {_entering(_matches(clause.pattern, node, g), clause, g)}"):
                    g.line(f"{matched} = True")
                    statements.run(clause.body.statements, g)
        if default:
            with g.block(f"if not {matched}"):
                statements.run(default.body.statements, g)
    g.line(f"finally: {restoring}")


def _entering(test: str, clause: nodes.SwitchClause, g: Emitter) -> str:
    """`default` runs last wherever it is written, so a clause must look at both ends of its span."""
    return f"({test} if r < 0 else {clause.start} <= r < {clause.end})" if g.resumable else test


def _matches(pattern: nodes.Expression, node: nodes.Switch, g: Emitter) -> str:
    t = g.temp()
    text = f"({t} if type({t} := s['_']) is str else to_str({t}))"
    match pattern:
        case nodes.ScriptBlock(params=None, blocks=[nodes.NamedBlock(name="end", body=nodes.Block(statements=[only]))]):
            head = expressions.sole_expression(only)
            if isinstance(head, nodes.Binary) and not head.operator.endswith("match"):
                return operators.test(head, g)
        case nodes.String(desktop_value=None) if node.mode == "exact" and not node.case_sensitive:
            return f"{text}.lower() == {pattern.value.lower()!r}"
        case nodes.Number(type_name="Int32", value=number) if node.mode == "exact":
            general = f"switch_matches(x, s, {number}, 'exact', {node.case_sensitive})"
            return f"({t} == {number} if type({t} := s['_']) is int else {general})"
        case nodes.String() if node.mode != "exact":
            operator, written = f"op_{'c' * node.case_sensitive}", expressions.value(pattern, g)
            if node.mode == "regex":
                return f"{operator}match({text}, {written}, s)"
            shortcut = None if node.case_sensitive else shortcuts.like(pattern)
            general = f"{operator}like(to_str({{}}), {shortcuts.as_written(written)})"
            return shortcuts.apply([shortcut], [shortcuts.Operand("s['_']")], general, g)
    return f"switch_matches(x, s, {expressions.value(pattern, g)}, {node.mode!r}, {node.case_sensitive})"
