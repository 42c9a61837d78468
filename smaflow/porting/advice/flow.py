"""A workflow's body as a graph of steps. A checkpoint can follow a step, and never falls inside one."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from grammar import nodes, queries
from smaflow.porting import values
from smaflow.porting.advice.effects import Effects, Trait
from smaflow.porting.calls import Call, within
from smaflow.porting.codes import Code
from smaflow.porting.documents import Region
from smaflow.porting.survey import Survey

_COMPOUND = nodes.If | nodes.Loop | nodes.Try | nodes.Parallel | nodes.Sequence
_NO_ACTIVITIES = ("start-sleep", "new-object")


class Advice(NamedTuple):
    code: Code
    node: nodes.Node
    message: str
    remedy: str


@dataclass(eq=False)
class Step:
    node: nodes.Node
    after: list[Step]
    calls: list[Call] = field(default_factory=list)
    traits: dict[Trait, Call] = field(default_factory=dict)
    """Each with the first of its calls that has it."""
    checkpoints: bool = False
    """It is a checkpoint, takes one, or is followed by one of its own."""


class _Exits(NamedTuple):
    """Where the jumps lead."""

    on_break: Step
    on_continue: Step
    on_return: Step


class Flow:
    def __init__(self, workflow: Region, survey: Survey, effects: Effects) -> None:
        self.workflow = workflow
        self.survey = survey
        self.effects = effects
        self.steps: list[Step] = []
        self.loops: list[nodes.Loop] = []
        self.forks: list[nodes.Parallel | nodes.ForEach] = []
        self.tries: list[nodes.Try] = []
        self._joints: list[Step] = []
        end = self._joint(workflow.node, [])
        for block in workflow.node.blocks:
            self._block(block.body, end, _Exits(end, end, end))
        self.steps.sort(key=lambda step: step.node.start)

    def steps_in(self, node: nodes.Node) -> list[Step]:
        return within(self.steps, node, lambda step: step.node.start)

    def line(self, node: nodes.Node) -> int:
        return self.survey.document.lines.position(node.start).line

    def setting(self, name: str, place: nodes.Node) -> nodes.Node | None:
        """The value that the body last gave a preference variable, above this place."""
        assignments = self.workflow.assigned.get(name, [])
        count = bisect_left(assignments, place.start, key=lambda each: each.start)
        last = assignments[count - 1] if count else None
        return last.value if isinstance(last, nodes.Assignment) else last

    def leading_to(self, goals: Iterable[Step], passes: Callable[[Step], bool]) -> dict[Step, Step]:
        """Each step after which one of the goals can be reached, through steps that pass, with the nearest."""
        before: dict[Step, list[Step]] = {}
        for step in (*self.steps, *self._joints):
            for following in step.after:
                before.setdefault(following, []).append(step)
        reached: dict[Step, Step] = {}
        pending = [(goal, goal) for goal in goals]
        for step, goal in pending:
            for earlier in before.get(step, ()):
                if earlier not in reached:
                    reached[earlier] = goal
                    if passes(earlier):
                        pending.append((earlier, goal))
        return reached

    # Each method returns the step at which its node is entered.

    def _joint(self, node: nodes.Node, after: list[Step]) -> Step:
        self._joints.append(Step(node, after))
        return self._joints[-1]

    def _block(self, block: nodes.Block | None, then: Step, exits: _Exits) -> Step:
        for statement in reversed(block.statements if block else ()):
            then = self._statement(statement, then, exits)
        return then

    def _statement(self, node: nodes.Statement, then: Step, exits: _Exits) -> Step:
        match node:
            case nodes.FunctionDefinition() | nodes.ClassDefinition() | nodes.EnumDefinition():
                return then
            case nodes.Assignment(value=value) if isinstance(value, _COMPOUND):
                return self._statement(value, then, exits)
            case nodes.If():
                otherwise = self._block(node.otherwise, then, exits)
                for clause in reversed(node.clauses):
                    otherwise = self._step(clause.condition, [self._block(clause.body, then, exits), otherwise])
                return otherwise
            case nodes.Switch():
                inner = exits._replace(on_break=then, on_continue=then)
                return self._step(node.subject, [*(self._block(each.body, then, inner) for each in node.clauses), then])
            case nodes.While() | nodes.Do() | nodes.For() | nodes.ForEach():
                return self._loop(node, then, exits)
            case nodes.Try():
                self.tries.append(node)
                final = self._block(node.final, then, exits)
                parts = (node.body, *(catch.body for catch in node.catches))
                return self._joint(node, [self._block(part, final, exits) for part in parts])
            case nodes.Sequence():
                return self._block(node.body, then, exits)
            case nodes.Parallel():
                self.forks.append(node)
                inner = _Exits(then, then, then)
                return self._joint(
                    node, [self._statement(each, then, inner) for each in node.body.statements] or [then]
                )
            case nodes.Jump():
                return exits.on_break if node.kind == "break" else exits.on_continue
            case nodes.Return() | nodes.Exit():
                return self._step(node, [exits.on_return])
        return self._step(node, [] if isinstance(node, nodes.Throw) else [then])

    def _loop(self, loop: nodes.While | nodes.Do | nodes.For | nodes.ForEach, then: Step, exits: _Exits) -> Step:
        again = self._joint(loop, [])
        is_fork = isinstance(loop, nodes.ForEach) and loop.parallel
        body = self._block(loop.body, again, _Exits(then, again, again if is_fork else exits.on_return))
        if isinstance(loop, nodes.ForEach):
            self.forks += [loop] * is_fork
            all_at_once = is_fork and loop.throttle is None
            self.loops += [loop] * (not all_at_once)
            again.after += [then] if all_at_once else [body, then]
            return self._step(loop.subject, [body, then])
        self.loops.append(loop)
        test = self._step(loop.condition, [body, then]) if loop.condition else body
        again.after.append(test)
        return body if isinstance(loop, nodes.Do) else test

    def _step(self, node: nodes.Node, after: list[Step]) -> Step:
        calls = [call for call in self.survey.calls_in(node) if call.region.routine is self.workflow]
        step = Step(node, after, calls)
        for call in reversed(calls):
            step.traits |= dict.fromkeys(self.effects.of_call(call), call)
        step.checkpoints = Trait.CHECKPOINTS in step.traits or self._persists(step)
        self.steps.append(step)
        return step

    def _persists(self, step: Step) -> bool:
        activities = [call for call in step.calls if call.region is self.workflow]
        for call in activities:
            if parameter := queries.persist_parameter(call.node):
                return call.arguments.has(parameter.name.lower())
        if activities and all(call.key in _NO_ACTIVITIES for call in activities):
            return False
        preference = self.setting("pspersistpreference", step.node)
        is_activity = bool(activities) or isinstance(step.node, nodes.Pipeline)
        return is_activity and preference is not None and not values.is_false(preference, self.workflow)


def branches_of(fork: nodes.Parallel | nodes.ForEach) -> Iterator[nodes.Node]:
    """The body of a loop stands for at least two branches, so it comes twice."""
    yield from fork.body.statements if isinstance(fork, nodes.Parallel) else (fork.body, fork.body)
