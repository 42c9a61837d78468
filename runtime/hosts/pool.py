"""A job's shells on one computer. Each call gets one that is in the state its own branch has signed in to."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import cast

from interpreter.commands.call import Call
from interpreter.errors import PSError
from interpreter.hosted.commands import HostedCommand
from interpreter.hosted.objects import HostedObject
from interpreter.session import Job, Session
from interpreter.streams import ACTION_PREFERENCE, PREFERENCE_KEYS
from runtime.hosts import steps
from runtime.hosts.families import Family
from runtime.hosts.running import Run
from runtime.hosts.seats import Seats, Wish
from runtime.hosts.shell import Shell, admit
from runtime.hosts.steps import Step, Steps

_WHILE_REPEATING = {
    **dict.fromkeys(PREFERENCE_KEYS, ACTION_PREFERENCE["SilentlyContinue"]),
    "confirmpreference": "None",
    "whatifpreference": False,
}


class Pool(Seats):
    def __init__(self, job: Job, computer: str, start: Callable[[Shell, Session], None], most: int) -> None:
        super().__init__(job, computer, most)
        self.name = "windows" if computer else "local"
        self._start = start

    def admit(self, session: Session, what: str) -> None:
        admit(session, what, self.computer)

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
        while True:
            homes = {each: home.shell for each in objects if (home := _home(each)) and home.shell in self.applied}
            strangers = [each for each in objects if self._can_move(each)]
            is_tied = not homes.keys() <= set(strangers)
            shell, took_time = self.take(session, Wish(wanted, set(homes.values()), is_tied, is_stateful))
            strangers = [each for each in strangers if homes.get(each) is not shell]
            try:
                if not shell.is_open:
                    self._start(shell, session)
                took_time |= self._bring_up(shell, session, had, step)
                # One that cannot be moved after all is sought at home. One that is stale must first be read there.
                if not any(map(_is_stale, strangers)) and self._move(session, shell, strangers):
                    if took_time:
                        self.admit(session, what)
                    return shell
            except BaseException:
                shell.release()
                raise
            shell.release()  # No lease may be held while another is waited for.
            for each in strangers:
                each.to_string()

    def _can_move(self, held: HostedObject) -> bool:
        """One that is part of another must stay with it."""
        if held.is_fixed or not held.is_live:
            return not held.is_fixed
        home = _home(held)
        return home is not None and home.shell in self.applied and not held.place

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

    def _move(self, session: Session, shell: Shell, objects: Sequence[HostedObject]) -> bool:
        """Have the shell make equals of objects from other sessions, which then live there. True if it made all."""
        made = shell.ask(session, "adopt", arguments=list(objects)) if objects else []
        for old, new in zip(objects, made, strict=True):
            if not isinstance(new, HostedObject):
                old.is_fixed = True
                continue
            if home := _home(old):
                home.give_up(old)
            cast(Family, new.home).take_in(old, new)
        return not any(each.is_fixed for each in objects)


def _home(held: HostedObject) -> Family | None:
    """That of a live object which is not a sign-in's."""
    home = held.home
    return home if isinstance(home, Family) and home.is_open and not home.is_context else None


def _is_stale(held: HostedObject) -> bool:
    home = _home(held)
    return home is not None and "volatile" not in held.net_type.traits and home.is_stale(held)
