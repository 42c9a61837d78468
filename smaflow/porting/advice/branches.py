"""What goes wrong between parallel branches."""

from __future__ import annotations

from collections.abc import Iterator

from grammar import nodes
from smaflow.porting import values
from smaflow.porting.advice.effects import Trait
from smaflow.porting.advice.flow import Advice, Flow, Step, branches_of
from smaflow.porting.calls import Call, Spans, within
from smaflow.porting.codes import Code


def polling_branches(flow: Flow) -> Iterator[Advice]:
    for fork in flow.forks:
        if isinstance(fork, nodes.ForEach) and isinstance(fork.throttle, nodes.Number) and fork.throttle.value == 1:
            continue
        branches = [flow.steps_in(branch) for branch in branches_of(fork)]
        firsts = [next((step for step in steps if step.checkpoints), None) for steps in branches]
        waiting = [(place, step) for place, step in enumerate(firsts) if step][:2]
        for place, steps in enumerate(branches):
            poll = next((step.traits[Trait.POLLS] for step in steps if Trait.POLLS in step.traits), None)
            sibling = next((step for other, step in waiting if other != place), None)
            if poll and sibling:
                message = (
                    f"while this polls, another branch's checkpoint at line {flow.line(sibling.node)} must wait. "
                    "If the poll waits for that branch, neither ever goes on"
                )
                remedy = "Poll in the workflow's body, with Start-Sleep there and only each test in an InlineScript."
                yield Advice(Code.POLLING_BRANCH, poll.node, message, remedy)


def lost_errors(flow: Flow) -> Iterator[Advice]:
    """Only where the text shows that an error is meant to be caught outside the block, or to end the job."""
    catching = sorted((each.body for each in flow.tries if each.catches), key=lambda body: body.start)
    caught = Spans(catching)
    for fork in flow.forks:
        around = fork in caught
        handled = Spans(within(catching, fork, lambda body: body.start))
        steps = [step for step in flow.steps_in(fork.body) if step.node not in handled]
        for step in steps:
            if isinstance(step.node, nodes.Throw):  # The one kind that does leave the block.
                continue
            call = _meant_to_stop(flow, step) or (_fallible(flow, step) if around else None)
            if call:
                outcome = "no catch around the block sees it" if around else "the job goes on and can end Completed"
                name = call.name or "this command"
                message = f"an exception from {name} ends only its own branch: {outcome}"
                remedy = "Catch it inside the branch, and 'throw' there, or note it in a $workflow: variable."
                yield Advice(Code.LOST_ERROR, call.node, message, remedy)
                break


def _fallible(flow: Flow, step: Step) -> Call | None:
    handled = _handled_within(flow, step)
    return next((call for call in step.calls if _can_fail(call, flow) and call.node not in handled), None)


def _can_fail(call: Call, flow: Flow) -> bool:
    return Trait.REACHES_OUT in flow.effects.of_call(call) and call.key != "start-sleep"


def _handled_within(flow: Flow, step: Step) -> Spans:
    return Spans(
        each.body for each in flow.survey.statements_in(step.node) if isinstance(each, nodes.Try) and each.catches
    )


def _meant_to_stop(flow: Flow, step: Step) -> Call | None:
    preference = flow.setting("erroractionpreference", step.node)
    inner = flow.survey.statements_in(step.node)
    handled = _handled_within(flow, step)
    if any(isinstance(each, nodes.Throw) and each not in handled for each in inner) and step.calls:
        return step.calls[0]
    for call in step.calls:
        action, traits = call.arguments.get("erroraction", "ea"), flow.effects.of_call(call)
        stops = _is_stop(action or preference, flow) and (action is not None or _can_fail(call, flow))
        if call.node not in handled and (stops or Trait.THROWS in traits):
            return call
    return None


def _is_stop(node: nodes.Node | None, flow: Flow) -> bool:
    behind = node and values.origin(node, flow.workflow)[0]
    name = behind.name if isinstance(behind, nodes.Member) else behind
    return isinstance(name, nodes.String) and name.value.lower() == "stop"
