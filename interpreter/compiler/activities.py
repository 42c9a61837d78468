"""The statements at which a checkpoint can fall, and the parallel blocks that hold them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from grammar import nodes
from grammar.queries import CHECKPOINT_COMMANDS, command_name
from interpreter.compiler import assignments, commands, expressions, statements
from interpreter.compiler.emitter import Emitter, tuple_of


def can_pause(node: nodes.Node | None, g: Emitter, *, as_value: bool = False) -> bool:
    """Whether a checkpoint can fall within a statement. An expression is an activity only where it writes output."""
    if isinstance(node, nodes.Pipeline):
        if not g.owner.in_body:
            return node.head is None and command_name(node.commands[0]) in g.unit.workflows
        return bool(node.commands) or not (as_value or isinstance(node.head, nodes.Increment))
    if node is None or isinstance(node, nodes.Expression | nodes.FunctionDefinition | nodes.Throw | nodes.Exit):
        return False
    if node not in g.unit.sites:
        values = _value_parts(node)
        g.unit.sites[node] = (
            isinstance(node, nodes.Parallel | nodes.Sequence)
            or (isinstance(node, nodes.ForEach) and node.parallel)
            or (
                not isinstance(node, nodes.Trap | nodes.ClassDefinition | nodes.Data | nodes.Background)
                and any(can_pause(child, g, as_value=child in values) for child in node.children())
            )
        )
    return g.unit.sites[node]


def _value_parts(node: nodes.Node) -> list[nodes.Node | None]:
    if isinstance(node, nodes.Assignment):
        return [node.value]
    if isinstance(node, nodes.For):
        return [node.initializer, node.condition, node.iterator]
    return [getattr(node, "condition", None), getattr(node, "subject", None)]


def collector(node: nodes.Node, g: Emitter) -> str:
    """For the output of a compound statement."""
    return g.keep("output", node.start, node.end, "Array()")


def taken(node: nodes.Node) -> str:
    return f"f.slots.pop({(node.start, node.end, 'output')})"


class _Collected:
    """A pipeline's or a stage's output. It is a plain list, and in the frame only while a checkpoint could fall."""

    def __init__(self, node: nodes.Node, role: str, g: Emitter) -> None:
        self.g, self.name, self.slot = g, g.hold("[]"), (node.start, node.end, role)
        self.out = f"{self.name}.append"

    @contextmanager
    def kept(self) -> Iterator[None]:
        start, end, role = self.slot
        self.g.keep(role, start, end, f"Array({self.name})", self.name)
        yield
        self.g.line(f"del f.slots[{self.slot}]")


@contextmanager
def _keeping(*outputs: _Collected | None) -> Iterator[None]:
    with ExitStack() as stack:
        for output in filter(None, outputs):
            stack.enter_context(output.kept())
        yield


def activity(
    node: nodes.Pipeline, g: Emitter, output: _Collected | None = None, then: Callable[[], None] | None = None
) -> None:
    """Run a pipeline, do `then`, and take any checkpoint that it asks for. Without `then`, that keeps the `output`."""
    name = command_name(node.commands[0]) if node.head is None and g.owner.in_body else None
    label, unused = "''", None if then else output
    with g.block("if r < 0 or f.inside"), g.setting(out=output.out if output else g.out):
        if name in CHECKPOINT_COMMANDS and name not in g.unit.functions:
            request, label = (
                f"Request.{'SUSPEND' if name == 'suspend-workflow' else 'CHECKPOINT'}",
                _label(node.commands[0], g),
            )
        elif not node.commands or node.head_redirections or _must_stream(node):
            if node.commands and g.owner.in_body:
                g.line("require_no_workflow_target(s)")
            statements.plain_pipeline(node, g)
            request = g.hold("persists(s)")
        else:
            request = _stages(node, g, output)
        g.line("r = -1")
        if then:
            then()
        with g.block(f"if {request}"), _keeping(unused):
            g.line(f"yield from pause(x, f, {node.start}, {request}, {label})")
    with g.block("else"), _keeping(unused):
        g.line("r = -1")
        g.line("yield from reenter(x, f)")


def value(node: nodes.Pipeline, g: Emitter) -> str:
    """The output of an activity that is a condition or a subject. It may be NOTHING."""
    g.offset = node.start
    output = _Collected(node, "output", g)
    activity(node, g, output)
    return statements.collapsed(output.name)


def assignment(node: nodes.Assignment, source: nodes.Pipeline, g: Emitter) -> None:
    """The checkpoint follows the assignment, so that it shows the new value and a repair can change it."""
    output = _Collected(source, "output", g)
    result = statements.collapsed(output.name)

    def assign() -> None:
        if node.operator == "=" and any(_may_name(each, ("appendoutput",)) for each in source.commands[-1].elements):
            with g.block("if f.appends"):
                assignments.as_statement(nodes.Assignment(node.start, node.end, node.target, "+=", source), g, result)
            with g.block("else"):
                assignments.as_statement(node, g, result)
        else:
            assignments.as_statement(node, g, result)
        g.line(f"del {output.name}")

    activity(source, g, output, assign)


def _may_name(element: nodes.Node, prefixes: tuple[str, ...]) -> bool:
    if isinstance(element, nodes.CommandParameter):
        return element.name.lower().startswith(prefixes)
    return isinstance(element, nodes.Variable) and element.splatted


def _must_stream(node: nodes.Pipeline) -> bool:
    """-PipelineVariable means nothing unless each object passes through all stages before the next."""
    return any(_may_name(element, ("pv", "pipel")) for command in node.commands[:-1] for element in command.elements)


def _label(command: nodes.Command, g: Emitter) -> str:
    for element in reversed(command.elements):
        label = element.argument if isinstance(element, nodes.CommandParameter) else element
        if isinstance(label, nodes.Expression):
            return expressions.text(label, g)
    return "''"


def _stages(node: nodes.Pipeline, g: Emitter, output: _Collected | None = None) -> str:
    """Each stage finishes before the next starts, and only the first can hold a checkpoint."""
    request, piped = g.temp(), "None"
    if node.head is not None:
        piped = g.hold(f"list(to_be_held({commands.items(node.head, g)}))")
    for index, command in enumerate(node.commands):
        if index and not g.owner.in_body:
            rest = tuple_of(str(commands.stage(later, g)) for later in node.commands[1:])
            g.line(f"run_pipeline(x, s, {g.out}, {piped}, {rest})")
            break
        collected = None if command is node.commands[-1] else _Collected(command, "stage", g)
        stage, out = commands.stage(command, g), collected.out if collected else g.out
        started = f"start(x, s, {out}, f, {stage.site}, {stage.target}, {stage.values}, {stage.files}, {piped})"
        asked, is_first = g.temp() if index else request, piped == "None"
        g.line(f"{asked} = {started}{f' if r < 0 else Activity.under_way(x, s, f, {stage.site})' * is_first}")
        with g.block(f"if type({asked}) is Activity"), _keeping(*(output, collected) * is_first):
            g.line(f"{asked} = yield from {asked}.perform({out})")
            g.line("r = -1")
        if index:
            g.line(f"if {asked} > {request}: {request} = {asked}")
        if not is_first:
            g.line(f"del {piped}")
        piped = collected.name if collected else piped
    return request


def _branch(body: list[nodes.Statement], g: Emitter, assigns_to: str = "s", item: str = "") -> str:
    inner = g.inner(resumable=True, same_out=True)
    inner.in_inner_scope, inner.assigns_to, inner.loop_variables = True, assigns_to, frozenset({item})
    statements.run(body, inner)
    return inner.finish()


def _span(body: nodes.Block) -> str:
    return f"{body.start}, {body.end}"


def detached(node: nodes.Statement, g: Emitter) -> None:
    """A block of branches within an expression, where no checkpoint can fall."""
    inner = g.inner(resumable=True, same_out=True)
    statements.statement(node, inner)
    g.line(f"run_detached(x, s, {g.out}, PROGRAM, {inner.finish()})")


def may_have_options(node: nodes.Pipeline, g: Emitter) -> bool:
    """Whether a pipeline within one of the body's expressions may name -PSComputerName or its kin."""
    elements = (element for command in node.commands for element in command.elements)
    has_options = any(_may_name(element, ("psc", "psa", "psr")) for element in elements)
    return g.owner.in_body and has_options and not node.head_redirections


def within_expression(node: nodes.Pipeline, g: Emitter, out: str) -> str:
    """Run it as an activity is run, so that its options hold, but with no checkpoint after it."""
    if _must_stream(node):
        return "refuse('-PipelineVariable together with splatting or an activity option in a workflow')"
    inner = g.inner(resumable=True)
    _stages(node, inner)
    return f"run_detached(x, s, {out}, PROGRAM, {inner.finish()})"


def parallel(node: nodes.Parallel, g: Emitter) -> None:
    branches = tuple_of(_branch([statement], g, "s.parent") for statement in node.body.statements)
    g.line(f"yield from run_parallel(x, s, {g.out}, f, r, {_span(node.body)}, {branches})")
    g.line("r = -1")


def sequence(node: nodes.Sequence, g: Emitter) -> None:
    g.line(f"yield from run_sequence(x, s, {g.out}, f, r, {_span(node.body)}, {_branch(node.body.statements, g)})")
    g.line("r = -1")


def parallel_items(node: nodes.ForEach, g: Emitter) -> None:
    work = g.temp()
    g.line(f"{work} = None")
    with g.block(g.unless_past(node.subject)):
        subject = statements.value(node.subject, g)
        limit = f"to_int({expressions.value(node.throttle, g)})" if node.throttle else "0"
        g.line(f"{work} = (Array(foreach_items({subject})), {limit})")
    key = g.unit.key(node.variable.name)
    with g.setting(is_hot=True):
        branch = _branch(node.body.statements, g, item=key)
    g.line(f"yield from run_items(x, s, {g.out}, f, {_span(node.body)}, {branch}, {key!r}, {work})")
    g.line("r = -1")
