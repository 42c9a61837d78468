"""Pipelines in plain code and within expressions."""

from __future__ import annotations

from typing import NamedTuple

from grammar import nodes
from interpreter.compiler import activities, expressions
from interpreter.compiler.emitter import Emitter, tuple_of


class Stage(NamedTuple):
    site: str
    target: str
    values: str
    files: str
    is_plain: bool
    """It has a constant name, and no splatting, redirection or dot."""

    def __str__(self) -> str:
        return f"({self.site}, {self.target}, {self.values}, {self.files})"


def constant_name(command: nodes.Command) -> str | None:
    return command.name.value if isinstance(command.name, nodes.String) else None


def stage(command: nodes.Command, g: Emitter) -> Stage:
    name, target = constant_name(command), expressions.value(command.name, g)
    shape, values = [], []
    if name and name.lower().startswith("get-psworkflowdata["):  # the one generic activity that runbooks use
        shape, values = ["-Type:"], [repr(name[name.index("[") + 1 : -1])]
        name = "Get-PSWorkflowData"
        target = repr(name)
    for element in command.elements:
        form, value = _element(element, g)
        shape.append(form)
        values.append(value)
    if _is_written_like_a_method(command):
        values[0] = f"refuse_parentheses(s, {values[0]})"
    redirects, files = _redirections(command.redirections, g)
    dotted = command.operator == "."
    site = g.unit.constant(
        f"Site(PROGRAM, {command.start}, {name!r}, {tuple(shape)}, {redirects}, {command.operator!r})"
    )
    is_plain = name is not None and "@" not in shape and not command.redirections and not dotted
    return Stage(site, target, tuple_of(values), files, is_plain)


def _element(element: nodes.Expression | nodes.CommandParameter | nodes.Verbatim, g: Emitter) -> tuple[str, str]:
    if isinstance(element, nodes.Verbatim):
        return "--%", repr(element.text)
    if isinstance(element, nodes.CommandParameter):
        form = f"-{element.name}"
        return (f"{form}:", _argument(element.argument, g)) if element.argument else (form, repr(form))
    if isinstance(element, nodes.Variable) and element.splatted:
        return "@", expressions.value(element, g)
    return "," if isinstance(element, nodes.ArrayLiteral) else "", _argument(element, g)


def _argument(node: nodes.Expression, g: Emitter, *, in_list: bool = False) -> str:
    if isinstance(node, nodes.ArrayLiteral):
        return f"Array({tuple_of(_argument(item, g, in_list=True) for item in node.items)})"
    spelling = g.unit.source.text[node.start : node.end]
    if isinstance(node, nodes.Number) and node.type_name in ("Int32", "Double") and spelling != f"{node.value:.15G}":
        return g.unit.constant(f"spelled({expressions.value(node, g)}, {spelling!r}, in_list={in_list})")
    return expressions.value(node, g)


def _is_written_like_a_method(command: nodes.Command) -> bool:
    match command.elements:
        case [nodes.Paren(inner=nodes.Pipeline(head=nodes.ArrayLiteral())) as only]:
            return only.start == command.name.end
    return False


def _redirections(redirections: list[nodes.Redirection], g: Emitter) -> tuple[str, str]:
    redirects = tuple((each.stream, each.target is None, each.append) for each in redirections)
    return repr(redirects), tuple_of(expressions.value(r.target, g) if r.target else "None" for r in redirections)


def as_range(node: nodes.Expression) -> nodes.Binary | None:
    while isinstance(node, nodes.Paren) and (head := expressions.sole_expression(node.inner)):
        node = head
    return node if isinstance(node, nodes.Binary) and node.operator == ".." else None


def items(node: nodes.Expression, g: Emitter, unroll: str = "each") -> str:
    """What a pipeline or a loop goes through. A range is not made into an array first."""
    if ends := as_range(node):
        return f"range_items({expressions.value(ends.left, g)}, {expressions.value(ends.right, g)})"
    return f"{unroll}({expressions.raw(node, g)})"


def _input_and_stages(node: nodes.Pipeline, g: Emitter) -> tuple[str, list[Stage]]:
    if node.head is None or not node.head_redirections:
        return items(node.head, g) if node.head else "None", [stage(command, g) for command in node.commands]
    inner = g.inner()
    inner.line(f"return {expressions.raw(node.head, inner)}")
    redirects, files = _redirections(node.head_redirections, g)
    site = g.unit.constant(f"Site(PROGRAM, {node.start}, None, ('',), {redirects})")
    first = Stage(site, "EXPRESSION", tuple_of([inner.finish()]), files, False)
    return "None", [first, *(stage(command, g) for command in node.commands)]


def pipeline(node: nodes.Pipeline, g: Emitter) -> str:
    """An expression that runs it, writing to the present output."""
    if activities.may_have_options(node, g):
        return activities.within_expression(node, g, g.out)
    source, stages = _input_and_stages(node, g)
    if source == "None" and len(stages) == 1 and stages[0].is_plain:
        return f"{stages[0].site}.run(x, s, {g.out}, {stages[0].values})"
    if source == "None" and len(stages) == 1 and stages[0].files == "()":
        return f"{stages[0].site}.run_any(x, s, {g.out}, {stages[0].target}, {stages[0].values})"
    return f"run_pipeline(x, s, {g.out}, {source}, {tuple_of(map(str, stages))})"


def pipeline_value(node: nodes.Pipeline, g: Emitter) -> str:
    if activities.may_have_options(node, g):
        output = g.temp()
        return f"({output} := [], {activities.within_expression(node, g, f'{output}.append')}, collapse({output}))[2]"
    source, stages = _input_and_stages(node, g)
    if source == "None" and len(stages) == 1 and stages[0].is_plain:
        return f"{stages[0].site}.value(x, s, {stages[0].values})"
    if source == "None" and len(stages) == 1 and stages[0].files == "()":
        return f"{stages[0].site}.any_value(x, s, {stages[0].target}, {stages[0].values})"
    return f"pipeline_value(x, s, {source}, {tuple_of(map(str, stages))})"
