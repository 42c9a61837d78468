"""Statements. Each is lowered once, here or in `loops`; the emitter adds what re-entry needs where it is needed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import singledispatch
from itertools import groupby

from grammar import nodes
from interpreter.compiler import activities, assignments, commands, definitions, expressions, loops, operators
from interpreter.compiler.emitter import HANDLED_AS_ITEM, Emitter, tuple_of

_LONGEST_ELIF_CHAIN = 100


def run(body: Sequence[nodes.Statement], g: Emitter) -> None:
    traps = [node for node in body if isinstance(node, nodes.Trap)]
    if not traps:
        return _in_order(body, g, None if g.owner.in_body else "statement_failed(x, s, e)")
    handlers = []
    for trap in traps:
        inner = g.inner(same_out=True)
        inner.handled = HANDLED_AS_ITEM
        run(trap.body.statements, inner)
        handlers.append(f"({expressions.type_ref(trap.type, g) if trap.type else None}, {inner.finish()})")
    g.line("x.catching += 1")
    with g.block("try"):
        others = [node for node in body if not isinstance(node, nodes.Trap)]
        _in_order(others, g, f"run_trap(x, s, {g.out}, e, {g.unit.constant(tuple_of(handlers))})")
    return g.line("finally: x.catching -= 1")


def _in_order(body: Sequence[nodes.Statement], g: Emitter, on_error: str | None) -> None:
    resumable = g.resumable
    for can_pause, group in groupby(body, lambda node: resumable and activities.can_pause(node, g)):
        if can_pause:
            for node in group:
                with g.block(g.unless_past(node)):
                    _guarded(node, g, on_error)
        else:
            with g.block(g.unless_resuming()), g.setting(resumable=False):
                for node in group:
                    _guarded(node, g, on_error)


def _guarded(node: nodes.Statement, g: Emitter, on_error: str | None) -> None:
    g.offset = node.start
    is_guarded = on_error is not None and not isinstance(node, nodes.Jump | nodes.FunctionDefinition)
    with g.block("try" if is_guarded else None), g.reusing_temps():
        statement(node, g)
    if is_guarded:
        g.line(f"except Exception as e: {on_error}")
        if g.resumable:
            g.line("r = -1")


def statement(node: nodes.Statement, g: Emitter) -> None:
    g.offset = node.start
    if not g.is_too_deep or isinstance(node, nodes.Jump):
        return _lower(node, g)
    inner = g.inner(resumable=g.resumable, same_out=True)
    _lower(node, inner)
    if not g.resumable:
        return g.line(f"{inner.finish()}(x, s, {g.out})")
    # `r` is spent even if the function leaves by an exception.
    g.line(f"yield from {inner.finish()}(x, s, {g.out}, f, (r, r := -1)[0])")
    return None


def value(node: nodes.Statement, g: Emitter) -> str:
    """Run what must be run as statements, and return an expression for the output, which may be NOTHING."""
    if not (g.resumable and activities.can_pause(node, g, as_value=True)):
        if isinstance(node, nodes.Pipeline | nodes.Assignment):
            return expressions.output(node, g)
        collected = g.hold("[]")
        with g.setting(resumable=False):
            _collect(node, collected, g)
        return collapsed(collected)
    if isinstance(node, nodes.Assignment):
        return assignments.as_expression(node, g, value(node.value, g))
    if isinstance(node, nodes.Pipeline):
        return activities.value(node, g)
    _collect(node, activities.collector(node, g), g)
    return f"collapse({activities.taken(node)})"


def _collect(node: nodes.Statement, collected: str, g: Emitter) -> None:
    """If `break`, `continue` or `exit` leaves the statement, nothing is assigned, and its output so far is written."""
    may_leave = _may_leave(node)
    with (
        g.block("try" if may_leave else None),
        g.setting(out=f"{collected}.append", collectors=(*g.collectors, collected), loop=None if may_leave else g.loop),
    ):
        statement(node, g)
    if may_leave:
        g.line(f"except (Break, Continue, Exit): write({g.out}, Array({collected})); raise")


def _may_leave(node: nodes.Statement) -> bool:
    is_loop = isinstance(node, nodes.Loop)
    return any(
        isinstance(part, nodes.Exit) or (isinstance(part, nodes.Jump) and (part.label is not None or not is_loop))
        for part in node.walk()
    )


def collapsed(output: str) -> str:
    """The value of a list of output, which has a name."""
    return f"({output}[0] if len({output}) == 1 else collapse({output}))"


def condition(node: nodes.Statement, g: Emitter) -> str:
    """Like `value`, for a Python bool. On re-entry at a later place, the expression must not be evaluated."""
    g.offset = node.start
    head = expressions.sole_expression(node)
    if head or not (g.resumable and activities.can_pause(node, g, as_value=True)):
        test = operators.test(head, g) if head else f"to_bool({expressions.output_value(node, g)})"
        sets_success = g.unit.reads_success and not g.owner.in_body and _runs_statements(node)
        return f"succeed(x, {test})" if sets_success else test
    with g.block(g.unless_past(node)):
        return g.hold(f"to_bool({expressions.without_nothing(value(node, g), g)})")


def _runs_statements(condition: nodes.Node) -> bool:
    """Such a condition makes `$?` true, even if a command in it fails. Any other leaves it as it is."""
    return any(isinstance(part, nodes.Command | nodes.SubExpression) for part in condition.walk())


def _keeps_success(node: nodes.Node) -> bool:
    """Whether `$?` stays as a command left it, which holds through assignments and brackets and nothing else."""
    if isinstance(node, nodes.Assignment):
        return _keeps_success(node.value)
    if isinstance(node, nodes.Pipeline):
        return node.head is None or bool(node.commands) or _keeps_success(node.head)
    if isinstance(node, nodes.Paren):
        return _keeps_success(node.inner)
    if isinstance(node, nodes.SubExpression | nodes.ArrayExpression):
        return bool(node.body.statements) and _keeps_success(node.body.statements[-1])
    return not isinstance(node, nodes.Expression)


def _note_success(node: nodes.Statement, g: Emitter) -> None:
    if g.unit.reads_success:
        if not _keeps_success(node):
            g.line("x.succeeded = True")
        elif expressions.sole_expression(node.value if isinstance(node, nodes.Assignment) else node):
            g.line("x.succeeded |= x.dialect.parentheses_reset_success")


@singledispatch
def _lower(node: nodes.Statement, g: Emitter) -> None:
    assert isinstance(node, nodes.Loop)
    loops.lower(node, g)


@_lower.register
def _pipeline(node: nodes.Pipeline, g: Emitter) -> None:
    if g.resumable and activities.can_pause(node, g):
        activities.activity(node, g)
    else:
        plain_pipeline(node, g)


def plain_pipeline(node: nodes.Pipeline, g: Emitter) -> None:
    head = expressions.sole_expression(node)
    if head is None:
        return g.line(commands.pipeline(node, g))
    if isinstance(head, nodes.Increment):
        assignments.increment_statement(head, g)
    elif isinstance(head, nodes.String | nodes.ExpandableString | nodes.Number | nodes.HashLiteral):
        g.line(f"{g.out}({expressions.value(head, g)})")
    elif isinstance(head, nodes.Cast) and expressions.is_void(head.type):
        g.line(expressions.raw(head.operand, g))
    elif g.is_hot:
        t = g.temp()
        written = f"{g.out}({t}) if type({t}) in SINGLE else write({g.out}, {t})"
        g.line(f"if ({t} := {expressions.raw(head, g)}) is not NOTHING: {written}")
    else:
        g.line(f"write({g.out}, {expressions.raw(head, g)})")
    return _note_success(node, g)


@_lower.register
def _chain(node: nodes.Chain, g: Emitter) -> None:
    run([node.left], g)
    with g.block(f"if {g.choose('x.succeeded' if node.operator == '&&' else 'not x.succeeded', node.right)}"):
        run([node.right], g)


@_lower.register
def _assignment(node: nodes.Assignment, g: Emitter) -> None:
    source = node.value
    if g.resumable and isinstance(source, nodes.Pipeline):
        activities.assignment(node, source, g)
        return
    # In a workflow the target is read last, as it is after an activity: a branch may have changed it meanwhile.
    if node.operator == "=" or g.resumable or g.owner.in_body or isinstance(source, nodes.Pipeline | nodes.Assignment):
        assignments.as_statement(node, g, value(source, g))
    else:
        assignments.update_by_statement(node, g, lambda: value(source, g))
    _note_success(node, g)


@_lower.register
def _if(node: nodes.If, g: Emitter) -> None:
    for index, clause in enumerate(node.clauses):
        needs_statements = g.resumable and activities.can_pause(clause.condition, g, as_value=True)
        if index and (needs_statements or index == _LONGEST_ELIF_CHAIN):
            with g.block("else"):
                return statement(nodes.If(clause.start, node.end, node.clauses[index:], node.otherwise), g)
        test = condition(clause.condition, g)
        with g.block(f"{'elif' if index else 'if'} {g.choose(test, clause.body)}"):
            run(clause.body.statements, g)
    if node.otherwise:
        with g.block("else"):
            run(node.otherwise.statements, g)
    return None


@_lower.register
def _try(node: nodes.Try, g: Emitter) -> None:
    final = node.final
    if final is None:
        return _try_and_catch(node, g)
    # Whatever leaves the block waits as data, so that a checkpoint in the `finally` can keep it.
    pending = g.hold("(None)")
    with g.block(f"if r < {final.start}" if g.resumable else None):
        with g.block("try"), g.setting(loop=None, can_return=False):
            _try_and_catch(node, g)
        g.line(f"except Exception as e: {pending} = script_error(e)")
        g.line(f"except Flow as e: {pending} = e")
        if g.resumable:
            g.line("r = -1")
    pending = g.keep("pending", final.start, final.end, pending)
    run(final.statements, g)
    return g.line(f"if {pending} is not None: raise {pending}")


def _try_and_catch(node: nodes.Try, g: Emitter) -> None:
    error = g.hold("(None)")
    with g.block(g.unless_past(node.body)):
        g.line("x.catching += 1")
        with g.block("try", weight=2):  # It has both an except and a finally.
            run(node.body.statements, g)
        if node.catches:
            g.line(f"except Exception as e: {error} = caught(x, e){'; r = -1' if g.resumable else ''}")
        g.line("finally: x.catching -= 1")
    if not node.catches:
        return
    error = g.keep("error", node.catches[0].start, node.catches[-1].end, error)
    g.line(f"if {error} is None: pass")
    named = g.unit.constant(tuple_of(expressions.type_ref(name, g) for catch in node.catches for name in catch.types))
    for catch in node.catches:
        types = g.unit.constant(tuple_of(expressions.type_ref(name, g) for name in catch.types))
        # PowerShell prefers the most specific type. In a workflow's body, the first clause that fits is taken.
        test = f"best_match({error}, {types if g.owner.in_body else named}) in {types}" if catch.types else "True"
        with g.block(f"elif {g.choose(test, catch)}"):
            item = f"caught_in_workflow({error})" if g.owner.in_body else f"caught_item({error}, {types})"
            outer = g.keep("outer item", catch.body.start, catch.body.end, f"swap_item(s, {item})")
            # An error in a handler ends the whole statement, as one in the `try` block would have.
            guards = int(not g.owner.in_body)
            g.line(f"x.catching += {guards}")
            with g.block("try"), g.setting(handled=error):
                run(catch.body.statements, g)
            g.line(f"finally: x.catching -= {guards}; restore_item(s, {outer})")
    g.line(f"else: raise {error}")


@_lower.register
def _throw(node: nodes.Throw, g: Emitter) -> None:
    where = f"in_workflow={g.owner.in_body}"
    if node.value is not None:
        g.line(f"raise throw({expressions.output(node.value, g)}, {where})")
    elif g.handled:
        g.line(f"raise rethrow({g.handled}, {where})")
    else:
        g.line(f"raise throw(None, {where})")


@_lower.register
def _return(node: nodes.Return, g: Emitter) -> None:
    carried = "NOTHING"
    if g.owners_out and not g.owner.is_method:
        with g.block(g.unless_resuming() if g.collectors else None):
            for collected in g.collectors:
                g.line(f"write({g.owners_out}, Array({collected}))")
    if node.value and (g.owner.is_method or g.owners_out is None):
        carried = value(node.value, g)
    elif isinstance(node.value, nodes.Assignment):
        g.line(f"write({g.owners_out}, {value(node.value, g)})")
    elif node.value:
        with g.setting(out=g.owners_out):
            statement(node.value, g)
    if g.can_return:
        g.line(f"return {carried}" if g.owner.is_method else "return")
    else:
        g.root.catches_return = True
        g.line(f"raise Return({carried})")


@_lower.register
def _exit(node: nodes.Exit, g: Emitter) -> None:
    g.line(f"raise Exit(exit_code({expressions.output_value(node.value, g) if node.value else 0}))")


@_lower.register
def _jump(node: nodes.Jump, g: Emitter) -> None:
    if g.loop and node.label is None:
        g.line(node.kind)
    else:
        g.line(f"raise {node.kind.title()}({expressions.text(node.label, g) if node.label else ''})")


@_lower.register
def _function(node: nodes.FunctionDefinition, g: Emitter) -> None:
    definition = definitions.function(node, g.unit)
    if g.owner.in_body:
        g.owner.hoisted.append(definition)
    else:
        g.line(f"define(s, *{definition})")


@_lower.register(nodes.ClassDefinition)
@_lower.register(nodes.EnumDefinition)
def _type_definition(node: nodes.Statement, g: Emitter) -> None:
    """Types are defined before the file's first statement runs."""


@_lower.register
def _data(node: nodes.Data, g: Emitter) -> None:
    if node.variable is None:
        return run(node.body.statements, g)
    output = expressions.value(nodes.SubExpression(node.start, node.end, node.body), g)
    return g.line(f"s.assign({g.unit.key(node.variable)!r}, {output})")


@_lower.register
def _background(node: nodes.Background, g: Emitter) -> None:
    text = g.unit.source.text[node.pipeline.start : node.pipeline.end]
    variables = (part for part in node.walk() if isinstance(part, nodes.Variable) and part.qualifier is None)
    keys = sorted({g.unit.key(variable.name) for variable in variables} - {"_"})
    site = g.unit.constant(f"Site(PROGRAM, {node.start}, 'Start-Job', ('',))")
    g.line(f"{site}.run(x, s, {g.out}, (background_block(s, {text!r}, {keys}),))")


@_lower.register
def _configuration(node: nodes.Configuration, g: Emitter) -> None:
    g.line("refuse('DSC')")


@_lower.register
def _parallel(node: nodes.Parallel, g: Emitter) -> None:
    activities.parallel(node, g) if g.resumable else activities.detached(node, g)


@_lower.register
def _sequence(node: nodes.Sequence, g: Emitter) -> None:
    activities.sequence(node, g) if g.resumable else activities.detached(node, g)
