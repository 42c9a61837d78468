"""One rehearsed job's dealings with the outside: what is recorded, what is withheld, and when it crashes."""

from __future__ import annotations

import math
import threading
from collections import Counter
from collections.abc import Callable
from typing import Any, NoReturn

from grammar.source import Position
from interpreter import ambient
from interpreter.cancellation import Cancellation
from interpreter.commands.call import Call
from interpreter.execution import Execution
from interpreter.host import Abort, Effect, Host, Snapshot, Stream, Withheld
from interpreter.hosted import Hosting
from interpreter.secrets import Secrets
from interpreter.session import Job, Session
from smaflow.rehearsal import reading
from smaflow.rehearsal.actions import Action, Kind, Site, Unmocked
from smaflow.rehearsal.clock import Clock
from smaflow.rehearsal.guard import Uncontainable
from smaflow.rehearsal.origins import Origin, current_origin

MAX_ACTIONS = 200_000
MAX_MISSING_RESULTS = 1_000
"""A loop that waits for an unmocked command to give some answer would never end."""

_SCRATCH = {Effect.FILE: Kind.FILE, Effect.ASSET: Kind.ASSET}
_WITHHELD = (Effect.PROGRAM, Effect.NETWORK, Effect.MAIL, Effect.JOB)
_ONLY_ASKS = ("GET ", "HEAD ", "OPTIONS ", "DNS ", "PING ")
_RESULT_PARAMETERS = frozenset(
    "outfile outvariable sessionvariable statuscodevariable responseheadersvariable redirectstandardoutput".split()  # noqa: SIM905
)
_NOWHERE = Position("<runbook>", 1, 1)


class Crash(Abort):
    pass


class Endless(Abort):
    pass


class Director:
    """It outlasts the job's attempts."""

    def __init__(self, clock: Clock, mocks_path: str, crash_after: Action | None = None) -> None:
        self.actions: list[Action] = []
        self.unmocked: dict[Unmocked, None] = {}
        self.ending: Abort | None = None
        """Why the run cannot go on, once it cannot."""
        self.has_crashed = False
        self.secrets = Secrets()
        self._clock = clock
        self._mocks_path = mocks_path
        self._crash_after = crash_after and (crash_after.site, crash_after.occurrence)
        self._is_crash_due = False
        self._counts: Counter[Site] = Counter()
        self._missing_results = 0
        self._latest: dict[Session, tuple[Action, Origin]] = {}
        """Each branch's last action, while a checkpoint could still be called its own."""
        self._interrupt: Callable[[Abort], None] = lambda abort: None
        self._cancel = Cancellation()
        self._lock = threading.RLock()

    def attend(self, execution: Execution) -> None:
        """Take over the gate for an attempt."""
        execution.job.host = self.host_around(execution.job.host)
        self._interrupt, self._cancel = execution.interrupt, execution.job.cancel
        self._latest.clear()
        if self.ending:
            execution.interrupt(self.ending)

    def host_around(self, host: Host) -> Host:
        return _DirectedHost(self, host)

    def end(self, reason: Abort) -> Abort:
        self.ending = self.ending or reason
        self._interrupt(self.ending)
        return self.ending

    def refuse(self, problem: str, call: Call | None = None) -> NoReturn:
        raise self.end(Uncontainable(f"{_position(current_origin(call))}: {problem}"))

    def crash_if_due(self) -> None:
        """An effect is over by the time that the job comes to another, to a checkpoint, or to its end."""
        with self._lock:
            if self._is_crash_due:
                self._is_crash_due, self.has_crashed = False, True
                self._cancel.cancel(crash := Crash("The rehearsal crashed it."))
                raise crash

    def admit(self, effect: Effect, target: str) -> None:
        origin = current_origin()
        name = origin.call.command.name if origin.call else ""
        if effect in _SCRATCH:
            if not (origin.is_transcript or name.endswith("-Transcript")):
                self._record(origin, _SCRATCH[effect], name, target, merges=effect is Effect.FILE)
        elif effect in _WITHHELD:
            kind = Kind.LOOK if effect is Effect.NETWORK and target.startswith(_ONLY_ASKS) else Kind.CHANGE
            has_result = effect is not Effect.MAIL and not target.startswith("end ")
            self._record(origin, kind, name or effect.value, target)
            self._note_unmocked(origin, name or f"{effect.value} through .NET", has_result and _is_used(origin))
            raise Withheld(f"{_position(origin)}: {name or target} cannot be left out. Mock it.")
        elif effect is not Effect.REMOTE:  # That leads only to `other_shells`, which records what is asked of it.
            self.refuse(f"A rehearsal cannot contain {target}. Mock the command or the function that it is in.")

    def mocked(self, call: Call, kind: Kind, arguments: str) -> None:
        self._record(current_origin(call), kind, call.command.name, arguments)

    def withhold(
        self, call: Call, kind: Kind, arguments: str, is_used: bool | None = None, merges: bool = False
    ) -> None:
        """`is_used` is for a caller that knows. With `merges`, one call is one action, however many its targets."""
        origin = current_origin(call)
        self._record(origin, kind, call.command.name, arguments, merges)
        self._note_unmocked(origin, call.command.name, _is_used(origin) if is_used is None else is_used)

    def checkpoint_due(self) -> None:
        with self._lock:
            session = ambient.session()
            action, _ = self._latest.pop(session, (None, None))
            if action and (session.branch is not None or action is self.actions[-1]):
                action.is_checkpointed = True

    def checkpointed(self) -> None:
        """It is a place to crash too, which shows what a checkpoint fails to keep."""
        origin = current_origin()
        with self._lock:
            self._latest.clear()
            self._add(Site(_position(origin), None, Kind.CHECKPOINT), "the checkpoint")
            self.crash_if_due()

    def shorten(self, seconds: float, for_all: bool) -> float:
        if not math.isfinite(seconds):
            return seconds
        with self._lock:
            self._clock.skipped += max(seconds, 0)
            self._latest.clear() if for_all else self._latest.pop(ambient.session(), None)
        return 0

    def _record(self, origin: Origin, kind: Kind, command: str, target: str, merges: bool = False) -> None:
        session = ambient.session()
        session.cancel.check()
        if origin.places and origin.places[0].program.path == self._mocks_path:
            return  # Whatever a mock does is part of the one action that it stands for.
        with self._lock:
            if not session.job.secrets.known <= self.secrets.known:
                self.secrets.known = self.secrets.known | session.job.secrets.known
            before, its_origin = self._latest.get(session, (None, None))
            if before and its_origin and merges and kind is before.site.kind and origin.is_part_of(its_origin):
                before.targets.append(target)
                before.detail = self.secrets.mask(target)
                return
            self.crash_if_due()
            end = next(filter(None, map(reading.activity_end, origin.places)), None)
            action = self._add(Site(_position(origin), end, kind), command)
            action.targets, action.detail = [target], self.secrets.mask(target)
            action.is_enclosed = bool(origin.places) and reading.is_enclosed(origin.places[0])
            if before and before.is_enclosed and action.is_enclosed and before.site.activity_end == end:
                before.shares_activity = True
            self._latest[session] = action, origin

    def _add(self, site: Site, command: str) -> Action:
        if len(self.actions) >= MAX_ACTIONS:
            raise self.end(Endless(f"it had not ended after {MAX_ACTIONS:,} outside effects"))
        action = Action(site, self._counts[site], command)
        self._counts[site] += 1
        self.actions.append(action)
        self._is_crash_due |= (site, action.occurrence) == self._crash_after
        return action

    def _note_unmocked(self, origin: Origin, name: str, is_used: bool) -> None:
        with self._lock:
            self.unmocked[Unmocked(_position(origin), name, is_used)] = None
            self._missing_results += is_used
            if self._missing_results > MAX_MISSING_RESULTS:
                raise self.end(
                    Endless(f"it had not ended after using {MAX_MISSING_RESULTS:,} results that are missing")
                )


def _position(origin: Origin) -> Position:
    return reading.position(origin.places[0]) if origin.places else _NOWHERE


def _is_used(origin: Origin) -> bool:
    """In doubt it is, which can cost an all-clear and never give a false one."""
    call = origin.call
    if call is None:
        return not (origin.places and reading.is_discarded(origin.places[0]))
    if not _RESULT_PARAMETERS.isdisjoint(call.bound):
        return True
    if call.to_screen and isinstance(call.session.job.host, _DirectedHost):  # A background job's output is received.
        return False
    passing_it_on = (caller.place for caller in origin.callers if caller.emit == call.emit)
    return not any(place and reading.is_discarded(place) for place in passing_it_on)


class _DirectedHost(Host):
    def __init__(self, director: Director, host: Host) -> None:
        self._director = director
        self._host = host

    @property
    def outermost(self) -> Host:
        return self._host

    def write(self, stream: Stream, text: str) -> None:
        self._host.write(stream, text)

    def admit(self, effect: Effect, target: str) -> None:
        self._director.admit(effect, target)

    def checkpoint_due(self) -> None:
        self._director.checkpoint_due()

    def checkpoint(self, snapshot: Snapshot, suspending: bool) -> bool:
        self._director.crash_if_due()
        self._director.checkpoint_due()
        suspends = self._host.checkpoint(snapshot, suspending)
        if not suspending:
            self._director.checkpointed()
        return suspends

    def shorten(self, seconds: float, *, for_all: bool = False) -> float:
        return self._director.shorten(seconds, for_all)

    def hosting(self, job: Job) -> Hosting:
        from smaflow.rehearsal.other_shells import NoShells

        return NoShells(self._director)

    def credential(self, name: str) -> Any:
        return self._host.credential(name)

    def prompt(self, question: str, secret: bool) -> str | None:
        return self._host.prompt(question, secret)
