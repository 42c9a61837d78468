"""Sessions with other systems that a resume, or a new branch, cannot make again."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from grammar import nodes, queries
from interpreter.commands.elsewhere import needs_windows
from interpreter.hosted.sign_ins import IMPORTS, is_rebuildable
from smaflow.porting.advice.effects import Trait
from smaflow.porting.advice.flow import Advice, Flow, Step, branches_of
from smaflow.porting.calls import Call
from smaflow.porting.codes import Code

_SIGNS_IN = re.compile(r"(connect|login)-\w+|import-pssession")
_HANDLES = ("new-pssession", "new-cimsession")
_MOST_SESSIONS = 10
"""In one workflow. Each takes a pass over all of it."""


class _Session(NamedTuple):
    opener: Call
    opening: Collection[Step]
    using: dict[Step, nodes.Node]
    """The steps that rely on it, each with the place where it does."""
    is_handle: bool
    """It is kept in a variable, and not inside a module."""


def unrebuildable_sessions(flow: Flow) -> Iterator[Advice]:
    for session in islice(_sessions(flow), _MOST_SESSIONS):
        yield from _lost(flow, session)
        yield from _shared(flow, session)


def _lost(flow: Flow, session: _Session) -> Iterator[Advice]:
    relies = flow.leading_to(session.using, lambda step: step not in session.opening)
    checkpoints = {step: step for step in flow.steps if step.checkpoints and step in relies}
    reaches = flow.leading_to(checkpoints, lambda step: True) | checkpoints
    if opening := next((step for step in session.opening if step in reaches), None):
        checkpoint = reaches[opening]
        message = (
            f"this relies on {session.opener.name} at line {flow.line(opening.node)}, whose session is gone "
            f"if the job resumes from the checkpoint at line {flow.line(checkpoint.node)}"
        )
        remedy = f"Run {session.opener.name} again after the checkpoint"
        remedy += "." if session.is_handle else ", or name it in SMA_SIGN_IN_COMMANDS."
        yield Advice(Code.LOST_SESSION, session.using[relies[checkpoint]], message, remedy)


def _shared(flow: Flow, session: _Session) -> Iterator[Advice]:
    """A branch can keep a session of its own in a variable. A module has one for all, wherever it is opened."""
    for fork in flow.forks:
        branches = (flow.steps_in(branch) for branch in branches_of(fork))
        firsts = (next((session.using[step] for step in steps if step in session.using), None) for steps in branches)
        uses = list(filter(None, firsts))
        if len(uses) > 1 and session.opener.node.start < (fork.start if session.is_handle else fork.end):
            message = (
                f"the branches share the session of {session.opener.name}: their calls take turns, "
                "and each sees what another changes in it"
            )
            remedy = "Open one in each branch." if session.is_handle else "Do these steps in sequence."
            yield Advice(Code.SHARED_SESSION, uses[0], message, remedy)


def _sessions(flow: Flow) -> Iterator[_Session]:
    openings: defaultdict[str, dict[Step, Call]] = defaultdict(dict)
    for step in flow.steps:
        for call in step.calls:
            if call.key in _HANDLES and call.region is flow.workflow and isinstance(step.node, nodes.Assignment):
                for variable in queries.assigned_variables(step.node.target):
                    openings[f"${variable.name.lower()}"][step] = call
            elif _SIGNS_IN.fullmatch(call.key) and _keeps_state(flow, call):
                openings[call.key][step] = call
    for key, opening in openings.items():
        opener = next(iter(opening.values()))
        uses = ((step, _use(flow, step, key, opener)) for step in flow.steps if step not in opening)
        yield _Session(opener, opening, {step: use for step, use in uses if use}, key.startswith("$"))


def _use(flow: Flow, step: Step, key: str, opener: Call) -> nodes.Node | None:
    if key.startswith("$"):
        is_closing = all(call.key.startswith("remove-") for call in step.calls)
        variables = () if is_closing else (node for node in step.node.walk() if isinstance(node, nodes.Variable))
        return next((each for each in variables if each.name.lower() == key[1:]), None)
    fitting = (call for call in step.calls if _keeps_state(flow, call) and call.module in ("", opener.module))
    return next((call.node for call in fitting if not _SIGNS_IN.fullmatch(call.key)), None)


def _keeps_state(flow: Flow, call: Call) -> bool:
    """Whether it is a command of a module whose state smaflow cannot restore."""
    is_hosted = not (call.built_in or call.routine or call.is_remote or needs_windows(call.key)) and "-" in call.key
    hosts = flow.effects.hosts
    is_known = hosts.sign_in(call.key) or call.key in IMPORTS or is_rebuildable(call.module, hosts.stateless_modules)
    return is_hosted and not is_known and Trait.REACHES_OUT in flow.effects.of_call(call)
