"""Work that a resume would do again."""

from __future__ import annotations

from collections.abc import Iterator

from grammar import nodes
from smaflow.porting import values
from smaflow.porting.advice.effects import Trait
from smaflow.porting.advice.flow import Advice, Flow, Step
from smaflow.porting.calls import Call, Spans
from smaflow.porting.codes import Code

_SHORT_LIST = 5
_NEXT_TURN = "a later turn of its loop"


def repeated_actions(flow: Flow) -> Iterator[Advice]:
    """An action is exposed if the job can be interrupted at something slow or fallible before the next checkpoint."""
    exposed = flow.leading_to(filter(_is_hazard, flow.steps), _is_unsaved)
    before_throw = flow.leading_to((step for step in flow.steps if isinstance(step.node, nodes.Throw)), _is_unsaved)
    # A checkpoint between a handler's report and its `throw` would leave a resume nothing to do but throw again.
    handlers = Spans(catch for each in flow.tries for catch in each.catches)
    exposed = {step: throw for step, throw in before_throw.items() if step.node not in handlers} | exposed
    saved = flow.leading_to((step for step in flow.steps if step.checkpoints), lambda step: True)
    for step in flow.steps:
        action = step.traits.get(Trait.MUST_NOT_REPEAT)
        if action is None or step.checkpoints:
            continue
        what = _described(flow, action)
        if step in exposed:
            hazard = _hazard_node(exposed[step])
            where = _NEXT_TURN if hazard.start <= action.node.start else f"line {flow.line(hazard)}"
            place = "after it" if action.region is flow.workflow else "after this InlineScript"
            remedy = f"Put Checkpoint-Workflow {place}."
        elif step not in saved and (later := _later_in_block(flow, step, action)):
            where, remedy = later, "End the InlineScript after it, and put Checkpoint-Workflow there."
            if later == _NEXT_TURN:
                remedy = "Move the loop to the workflow's body, and put Checkpoint-Workflow at the end of each turn."
        else:
            continue
        message = f"{what} would run again if the job crashed or suspended at {where}"
        yield Advice(Code.REPEATED_ACTION, action.node, message, remedy)


def _is_unsaved(step: Step) -> bool:
    return not step.checkpoints


def _is_hazard(step: Step) -> bool:
    """A child that takes checkpoints is given the benefit of the doubt."""
    return Trait.REACHES_OUT in step.traits and Trait.CHECKPOINTS not in step.traits


def _hazard_node(step: Step) -> nodes.Node:
    return step.traits[Trait.REACHES_OUT].node if Trait.REACHES_OUT in step.traits else step.node


def _described(flow: Flow, action: Call) -> str:
    origin = flow.effects.of_call(action)[Trait.MUST_NOT_REPEAT]
    return action.name if action.routine is None else f"{action.name}, which calls {origin},"


def _later_in_block(flow: Flow, step: Step, action: Call) -> str:
    """Where a last InlineScript can be interrupted after its action. Another clause of an `if` is not after it."""
    if action.region.kind != "inlinescript":
        return ""
    around = [each for each in flow.survey.statements_in(action.region.node) if _holds(each, action.node)]
    if any(isinstance(each, nodes.Loop) and not isinstance(each, nodes.Switch) for each in around):
        return _NEXT_TURN
    blocks = [part for each in around for part in _alternatives(each)]
    others = Spans(block for block in blocks if not _holds(block, action.node))
    for call in step.calls:
        is_later = call.node.start >= action.node.end and call.node not in others
        if is_later and Trait.REACHES_OUT in flow.effects.of_call(call):
            return f"line {flow.line(call.node)}"
    return ""


def _alternatives(statement: nodes.Statement) -> list[nodes.Node]:
    match statement:
        case nodes.If(clauses=clauses, otherwise=otherwise):
            return [*clauses, *filter(None, [otherwise])]
        case nodes.Switch(clauses=parts) | nodes.Try(catches=parts):
            return list(parts)
    return []


def _holds(outer: nodes.Node, inner: nodes.Node) -> bool:
    return outer.start <= inner.start < outer.end


def long_loops(flow: Flow) -> Iterator[Advice]:
    """Only the outermost, and not where the advice on an action already asks for the same checkpoint."""
    covered_until = 0
    for loop in sorted(flow.loops, key=lambda loop: loop.start):
        if loop.start < covered_until or _is_short(loop, flow):
            continue
        steps = flow.steps_in(getattr(loop, "body", loop))
        if any(step.checkpoints or Trait.MUST_NOT_REPEAT in step.traits for step in steps):
            continue
        work = next((step.traits[Trait.CHANGES] for step in steps if Trait.CHANGES in step.traits), None)
        if work and not _is_retry(loop, flow) and not _skips_finished_items(loop, work, flow):
            covered_until = loop.end
            message = f"this loop runs {work.name} with no checkpoint, so a resume starts again from its first turn"
            yield Advice(Code.LONG_LOOP, loop, message, "Put Checkpoint-Workflow at the end of the loop's body.")


def _is_short(loop: nodes.Loop, flow: Flow) -> bool:
    subject = values.origin(loop.subject, flow.workflow)[0] if isinstance(loop, nodes.ForEach) else None
    if isinstance(subject, nodes.ArrayExpression) and len(subject.body.statements) == 1:
        subject = values.origin(subject.body.statements[0], flow.workflow)[0]
    match subject:
        case nodes.ArrayLiteral(items=items):
            return len(items) <= _SHORT_LIST
        case nodes.Binary(operator="..", left=nodes.Number(value=int(first)), right=nodes.Number(value=int(last))):
            return abs(last - first) < _SHORT_LIST
    return False


def _is_retry(loop: nodes.Loop, flow: Flow) -> bool:
    """A loop that tries one thing until it works has no finished turns to keep."""
    if not isinstance(loop, nodes.While | nodes.Do | nodes.For) or loop.condition is None:
        return False
    condition = flow.survey.document.text(loop.condition).lower()
    return any(word in condition for word in ("retr", "attempt", "tries", "succe"))


def _skips_finished_items(loop: nodes.Loop, work: Call, flow: Flow) -> bool:
    """As in `if ($vm.PowerState -ne 'Stopped') { Stop-VM $vm }`, where starting again loses nothing."""
    ifs = (each for each in flow.survey.statements_in(loop) if isinstance(each, nodes.If) and _holds(each, work.node))
    parts = (node for each in ifs for clause in each.clauses for node in clause.condition.walk())
    names = (node.name for node in parts if isinstance(node, nodes.Member))
    return any(isinstance(name, nodes.String) and name.value.lower().endswith(("state", "status")) for name in names)
