"""What a call does to the outside, judged by its name, and for a function or a child by all that it calls."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from grammar import nodes
from grammar.queries import CHECKPOINT_COMMANDS
from interpreter.hosted.sign_ins import IMPORTS
from runtime.hosts.settings import HostSettings
from smaflow.porting import values
from smaflow.porting.advice.guards import guarded
from smaflow.porting.calls import Call, Spans
from smaflow.porting.documents import Region
from smaflow.porting.spreading import CallGraph
from smaflow.porting.survey import Survey


class Trait(Enum):
    CHECKPOINTS = auto()
    REACHES_OUT = auto()
    """It may well fail or take long, so it is where a job is interrupted."""
    CHANGES = auto()
    MUST_NOT_REPEAT = auto()
    """A second time it does more, or fails. What only sets a state, as `Set-`, `Stop-` and `Remove-` do, may repeat."""
    POLLS = auto()
    """It waits in a loop in which no other branch can take a checkpoint."""
    THROWS = auto()


Traits = dict[Trait, str]
"""Each with the name of the command that it comes from, if any."""

_LEAVING_NO_WORK = ("get", "test", "find", "read", "search", "measure", "wait", "receive", "connect", "login", "remove")
"""They only look, or else what they have done is not on the list the next time."""
_IDLE_VERBS = {"write", "out", "format", "convert", "convertto", "convertfrom", "select", "group", "join", "split"}
_IDLE_VERBS |= {"compare", "throw", "disconnect"}
_CREATING_VERBS = ("new", "add", "register")
_ONCE_ONLY_VERBS = ("restart", "send", "submit", "move", "rename", "reset", "restore", "backup")
_STARTS_WORK = re.compile(r"start-\w*(runbook|blobcopy)|invoke-\w*runcommand|checkpoint-\w+|sendmail")
IN_MEMORY = re.compile(
    r"""(?!new-adobject|new-\w*automationcredential)
    (new-\w*(config|configuration|context|option|object|credential|exception|token|profile|trigger|action|principal
    |settingsset|dns|line)|add-\w*config|add-(az|azurerm)vm\w+|add-azure(endpoint|datadisk)|new-cmschedule)""",
    re.VERBOSE,
)
_SETS_A_STATE = re.compile(
    r"new-(\w*session|az\w*(deployment|policyassignment|policydefinition))|add-\w*(account|feature|location)"
    r"|register-(ps|az)\w+"
)
_ALWAYS_ADDING = ("send-mailmessage", "add-content", "move-item", "rename-item")
_ADDING_WITH_APPEND = ("out-file", "export-csv", "tee-object")
_SLOW_BUILT_INS = re.compile(
    r"start-(sleep|process)|wait-\w+|invoke-(restmethod|webrequest)|test-connection|read-host|copy-item"
    r"|(expand|compress)-archive|\w+-sma\w+"
)


class Effects:
    def __init__(self, surveys: Sequence[Survey], hosts: HostSettings) -> None:
        self.hosts = hosts
        calls = [call for survey in surveys for call in survey.calls]
        self._own = {call: dict.fromkeys(_traits(call, hosts), call.name) for call in calls}
        for survey in surveys:
            for call in guarded(survey):
                self._own[call].pop(Trait.MUST_NOT_REPEAT, None)
            for call in _polling(survey):
                self._own[call][Trait.POLLS] = call.name
        graph = CallGraph((call.region.routine, call.routine) for call in calls if call.routine)
        facts = [(call.region.routine, trait, call.name) for call in calls for trait in self._own[call]]
        self._routines = graph.spread([*facts, *(fact for survey in surveys for fact in _of_statements(survey))])

    def of_routine(self, routine: Region) -> Traits:
        return self._routines.get(routine, {})

    def of_call(self, call: Call) -> Traits:
        if call.routine is None:
            return self._own[call]
        inner = self.of_routine(call.routine)
        if call.arguments.has("asjob"):  # Its checkpoints are its own.
            inner = {trait: origin for trait, origin in inner.items() if trait is not Trait.CHECKPOINTS}
        return inner | self._own[call]


def _of_statements(survey: Survey) -> Iterator[tuple[Region, Trait, str]]:
    document = survey.document
    pausing = {workflow.name.lower() for workflow in document.outline.workflows if workflow.checkpoints}
    for name in pausing & document.routines.keys():
        yield document.routines[name], Trait.CHECKPOINTS, ""
    tries = [each.body for each in document.statements if isinstance(each, nodes.Try) and each.catches]
    handled = Spans(tries)
    for statement in document.statements:
        if isinstance(statement, nodes.Throw) and statement not in handled:
            yield document.region_at(statement.start).routine, Trait.THROWS, ""


def _traits(call: Call, hosts: HostSettings) -> Iterator[Trait]:
    key, verb = call.key, call.key.partition("-")[0]
    if call.targets:
        yield Trait.REACHES_OUT
    if call.routine or not key or key.startswith("-"):
        return
    if key in CHECKPOINT_COMMANDS:
        yield Trait.CHECKPOINTS
        return
    declared = getattr(call.built_in, "effects", None)  # by a plug-in
    is_foreign = call.built_in is None and verb not in _IDLE_VERBS and not IN_MEMORY.fullmatch(key)
    if is_foreign or hosts.sign_in(key) or declared in ("reads", "changes") or _SLOW_BUILT_INS.fullmatch(key):
        yield Trait.REACHES_OUT
    if call.arguments.has("whatif", "clientonly") or hosts.sign_in(key) or key in IMPORTS:
        return
    is_judged_by_verb = is_foreign or declared == "changes" or key == "restart-computer"
    if _adds(call) or (is_judged_by_verb and _acts_anew(call, verb)):
        yield from (Trait.REACHES_OUT, Trait.CHANGES, Trait.MUST_NOT_REPEAT)
    elif (is_judged_by_verb and verb not in _LEAVING_NO_WORK) or key == "start-process":
        yield Trait.CHANGES


def _acts_anew(call: Call, verb: str) -> bool:
    arguments = call.arguments
    if _SETS_A_STATE.fullmatch(call.key) or call.key == "start-smarunbook":
        return False
    if verb in _CREATING_VERBS:  # Whoever forces it or silences its errors expects that the thing may be there.
        action = values.constant_text(arguments.get("erroraction", "ea"), call.region) or ""
        return verb != call.key and action.lower() not in ("silentlycontinue", "ignore") and not arguments.has("force")
    return (verb in _ONCE_ONLY_VERBS and verb != call.key) or _STARTS_WORK.fullmatch(call.key) is not None


def _adds(call: Call) -> bool:
    """The built-in commands that do more each time."""
    arguments, document = call.arguments, call.region.document
    if call.key in ("invoke-restmethod", "invoke-webrequest"):
        method = values.constant_text(arguments.get("method"), call.region) or ""
        address = document.text(values.origin(arguments.get("uri") or call.node, call.region)[0])
        return method.lower() == "post" and not re.search(r"(?i)token|oauth|login", address)
    if call.key == "start-smarunbook":
        return not arguments.has("schedulename")
    return call.key in _ALWAYS_ADDING or (call.key in _ADDING_WITH_APPEND and arguments.has("append"))


def _polling(survey: Survey) -> Iterator[Call]:
    """A call in each loop that waits for something, and in which a sibling's checkpoint cannot be taken."""
    for loop in survey.document.statements:
        if isinstance(loop, nodes.While | nodes.Do | nodes.For):
            calls = survey.calls_in(loop)
            sleeps = [call for call in calls if call.key == "start-sleep"]
            if any(call.region.kind == "workflow" for call in sleeps) or any(
                c.key in CHECKPOINT_COMMANDS for c in calls
            ):
                continue
            asked = survey.calls_in(loop.condition) if loop.condition and not isinstance(loop, nodes.For) else []
            yield from (sleeps or [call for call in asked if call.key.startswith("test-")])[:1]
