"""A job's shells on one computer. Each call gets one that is in the state its own branch has signed in to."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

from interpreter.commands.call import Call
from interpreter.errors import PSError
from interpreter.hosted.commands import HostedCommand
from interpreter.hosted.objects import HostedObject
from interpreter.session import Job, Session
from interpreter.streams import ACTION_PREFERENCE, PREFERENCE_KEYS
from runtime.hosts import steps
from runtime.hosts.channel import GLANCE_SECONDS
from runtime.hosts.families import Family
from runtime.hosts.running import Run
from runtime.hosts.shell import Shell, admit
from runtime.hosts.steps import Step, Steps
from runtime.hosts.surroundings import surroundings

_WHILE_REPEATING = {
    **dict.fromkeys(PREFERENCE_KEYS, ACTION_PREFERENCE["SilentlyContinue"]),
    "confirmpreference": "None",
    "whatifpreference": False,
}


class Pool:
    def __init__(self, job: Job, computer: str, start: Callable[[Shell, Session], None], most: int) -> None:
        self.job = job
        self.computer = computer
        self.name = "windows" if computer else "local"
        self.most = most
        self._start = start
        self.applied: dict[Shell, Steps] = {}
        """Each shell, the oldest first, with the steps that it has had."""
        self.only: Shell | None = None
        """The one that all must share, since it holds what no other could be given."""
        self._choosing = threading.Lock()
        self._waiting = threading.Lock()
        self._released = threading.Event()
        self._is_closed = False

    def admit(self, session: Session, what: str) -> None:
        admit(session, what, self.computer)

    def close(self) -> None:
        with self._choosing:
            self._is_closed = True
            shells = list(self.applied)
        for shell in shells:
            shell.close()

    @contextmanager
    def lease(self, session: Session, what: str) -> Iterator[Shell]:
        shell = self.acquire(session, what)
        try:
            yield shell
        finally:
            shell.release()

    def acquire(
        self,
        session: Session,
        what: str,
        step: Step | None = None,
        objects: Sequence[HostedObject] = (),
        *,
        is_stateful: bool = False,
    ) -> Shell:
        """A leased shell, for `step` if the work is one. The caller has passed the gate."""
        for shell in list(self.applied):
            shell.help_along(session, only_own=True)
        had = steps.steps_of(session, self.name)
        wanted = (*had, step) if step else had
        owned = [each for each in objects if isinstance(each.home, Family) and not each.home.is_context]
        homes = {each.home.shell for each in owned if isinstance(each.home, Family) and each.is_live}
        is_fixed = any(each.is_live and not _can_move(each) for each in owned)
        shell, took_time = self._wait(session, wanted, homes, is_fixed, is_stateful)
        try:
            if not shell.is_open:
                self._start(shell, session)
            took_time |= self._bring_up(shell, session, had, step)
            strangers = [each for each in objects if _can_move(each) and not _is_in(each, shell)]
        except BaseException:
            shell.release()
            raise
        if any(_is_stale(each) for each in strangers):  # No lease may be held while another is waited for.
            shell.release()
            for each in strangers:
                each.to_string()
            return self.acquire(session, what, step, objects, is_stateful=is_stateful)
        try:
            is_settled = not strangers or self._move(session, shell, what, strangers) or not homes
            if is_settled and took_time:
                self.admit(session, what)
        except BaseException:
            shell.release()
            raise
        if is_settled:
            return shell
        shell.release()
        return self.acquire(session, what, step, objects, is_stateful=is_stateful)

    def _wait(
        self, session: Session, wanted: Steps, homes: Collection[Shell], is_fixed: bool, is_stateful: bool
    ) -> tuple[Shell, bool]:
        """Of a thousand branches that wait, only one at a time looks."""

        def choose() -> Shell | None:
            with self._choosing:
                session.cancel.check()
                shell = self._choose(session, wanted, homes, is_fixed)
                if shell and is_stateful:
                    self.only = shell
                return shell

        if not self._waiting.locked() and (shell := choose()):
            return shell, not shell.is_open
        while not self._waiting.acquire(timeout=GLANCE_SECONDS * 3):
            session.cancel.check()
        try:
            while True:
                self._released.clear()
                if shell := choose():
                    return shell, True
                if not any([each.help_along(session) for each in list(self.applied)]):  # noqa: C419
                    self._released.wait(GLANCE_SECONDS)
        finally:
            self._waiting.release()

    def _choose(self, session: Session, wanted: Steps, homes: Collection[Shell], is_fixed: bool) -> Shell | None:
        self.applied = {shell: had for shell, had in self.applied.items() if not shell.has_ended}
        if self.only and not self.only.has_ended:
            return self.only if self.only.try_lease() else None
        plans = {shell: steps.plan(had, wanted) for shell, had in self.applied.items()}
        fitting = sorted(
            (shell for shell in plans if plans[shell] is not None), key=lambda each: len(plans[each] or ())
        )
        at_home = [shell for shell in fitting if shell in homes]
        has_room = len(self.applied) < self.most
        # While there is room for another, a branch does not undo what a sibling has signed in to.
        free = [
            each for each in fitting if not (has_room and session.branch and steps.surplus(self.applied[each], wanted))
        ]
        for shell in at_home if at_home and is_fixed else [*at_home, *free]:
            if shell.try_lease():
                return shell
        if (at_home and is_fixed) or (fitting and not has_room):
            return None
        if not has_room and len(self.applied) > 1:  # The oldest is spared: it has the objects from before the block.
            spare = next((shell for shell in reversed(list(self.applied)[1:]) if shell.try_lease()), None)
            if spare is None:
                return None
            spare.close()
            spare.release()
        shell = Shell(self.job, self.computer, is_live=True)
        shell.on_release, shell.has_ended = self._released.set, self._is_closed
        shell.try_lease()
        self.applied = {**self.applied, shell: ()}
        return shell

    def note(self, shell: Shell, had: Steps) -> None:
        with self._choosing:
            if shell in self.applied:
                self.applied = {**self.applied, shell: had}

    def _bring_up(self, shell: Shell, session: Session, had: Steps, step: Step | None) -> bool:
        """Run what the shell lacks. A `step` that is about to run need not be preceded by what it overwrites."""
        applied = self.applied.get(shell, ())
        missing = steps.plan(applied, (*had, step) if step else had)
        missing = had if missing is None else tuple(each for each in missing if each is not step)
        for each in missing:
            self._repeat(shell, session, each)
        left = steps.surplus(applied, had) if step and not step.is_import else ()
        if step and step.sets and any(each.service == step.service for each in (*had, *left)):
            left = (*left, step.half_done())
        if missing or left or len(applied) != len(had):
            self.note(shell, (*had, *left))
        return bool(missing)

    def _repeat(self, shell: Shell, session: Session, step: Step) -> None:
        call = Call(HostedCommand(step.name), session, session.scope, lambda item: None, None)
        call.preferences = _WHILE_REPEATING
        try:
            self.admit(session, step.name)
            run = Run(shell, call, step.work, location=step.location)
            faults = [value[0] if kind == "F" else value for kind, value in run.frames() if kind in "EF"]
            if not run.has_worked:
                raise PSError(faults[-1])
        except PSError as error:
            shell.close()
            record, record.command, record.place = error.record, "", None
            record.details = f"Repeating {step.name} in a new PowerShell session failed: {record.to_string()}"
            error.fatal = error.passes_branches = True
            raise
        except BaseException:
            shell.close()
            raise

    def _move(self, session: Session, shell: Shell, command: str, objects: Sequence[HostedObject]) -> bool:
        """Have the shell make equals of objects from other sessions, which then live there. True if it made all."""
        before = surroundings(shell, session)
        shell.ask(session, "command", name=command, before=before)  # which loads the module that has their types
        made = shell.ask(session, "adopt", arguments=list(objects))
        for old, new in zip(objects, made, strict=True):
            if new is not None:
                old.load(new.state())
                new.home.keep_object(new.place, old)
                old.touch()
            elif isinstance(old.home, Family):
                old.home.is_fixed = True
        return None not in made


def _can_move(held: HostedObject) -> bool:
    """One that is part of another must stay with it."""
    home = held.home
    return not isinstance(home, Family) or not home.is_open or not (home.is_fixed or home.is_context or held.place)


def _is_in(held: HostedObject, shell: Shell) -> bool:
    return isinstance(held.home, Family) and held.home.shell is shell


def _is_stale(held: HostedObject) -> bool:
    home = held.home
    return isinstance(home, Family) and home.is_open and "volatile" not in held.net_type.traits and home.is_stale(held)
