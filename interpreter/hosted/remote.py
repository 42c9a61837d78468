"""Running work on other computers: one activity or one Invoke-Command, on each of its targets at once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from queue import Empty, Full, Queue, SimpleQueue
from typing import Any, TypeVar

from interpreter import ambient
from interpreter.commands.call import Call
from interpreter.commands.functions import Function, ScriptFile
from interpreter.commands.model import Command, Shape, Sink
from interpreter.errors import PSError, unsupported
from interpreter.handling import script_error
from interpreter.host import Abort, Effect
from interpreter.hosted import Connection, Hosting, Work, hosting_of
from interpreter.hosted.commands import mentioned, open_work
from interpreter.hosted.scripts import pack
from interpreter.hosted.targets import Target, targets_of
from interpreter.scriptblock import ScriptBlock
from interpreter.session import Session
from interpreter.streams import ERROR, Route
from interpreter.threads import start_thread
from interpreter.values.arrays import Array
from interpreter.values.base import each
from interpreter.workflow.options import is_this_computer

T = TypeVar("T")

THROTTLE_LIMIT = 32
_RECORDS_HELD = 256
_GLANCE_SECONDS = 0.1


def _hosting(call: Call) -> Hosting:
    hosting = hosting_of(call.session)
    if hosting is None:
        raise unsupported("reaching other computers from here", f"'{call.command.name}' was not run.")
    return hosting


def connect(call: Call, target: Target) -> Connection:
    """Only the connection is tried again. Work that has been sent never is."""
    session = call.session
    hosting = _hosting(call)
    for left in range(target.retries, -1, -1):
        session.admit(Effect.REMOTE, f"{call.command.name} on {target.computer}")
        try:
            return hosting.connect(session, target)
        except PSError as error:
            if not left or error.record.category != "OpenError":
                raise
            call.verbose(f"{error.record.to_string()} Trying again in {target.retry_seconds} s.")
        session.cancel.sleep(target.retry_seconds)
    raise AssertionError


def on_each(call: Call, targets: Sequence[T], act: Callable[[Call, T], None], limit: int = THROTTLE_LIMIT) -> None:
    """Act on all at once. A failure is an error record, and ends the others only under -ErrorAction Stop."""

    def attempt(own: Call, target: T) -> None:
        try:
            act(own, target)
        except PSError as error:
            is_sole = error.fatal and len(targets) == 1
            if is_sole or error.is_never_wrapped or own.action(ERROR) in ("Stop", "Suspend"):
                error.fatal = True
                raise
            own.error(error.record)

    if len(targets) <= 1 or _hosting(call).takes_turns:
        for target in targets:
            attempt(call, target)
    else:
        _Fan(call, attempt).run(targets, limit if limit > 0 else THROTTLE_LIMIT)


class _Fan:
    """Threads do the waiting. What they write is handed to the caller's thread, where the later stages run."""

    def __init__(self, call: Call, attempt: Callable[[Call, Any], None]) -> None:
        self.call = call
        self.attempt = attempt
        self.waiting: SimpleQueue[Any] = SimpleQueue()
        self.deliveries: Queue[Callable[[], object]] = Queue(_RECORDS_HELD)
        self.failures: list[BaseException] = []

    def run(self, targets: Sequence[Any], limit: int) -> None:
        session = self.call.session
        for target in targets:
            self.waiting.put(target)
        with session.cancel.child() as cancel:
            forks = [session.fork(self.call.scope, cancel) for _ in targets[:limit]]
            threads = []
            try:
                for fork in forks:
                    threads.append(start_thread(partial(self._work, fork)))
                while not self.failures and (any(each.is_alive() for each in threads) or not self.deliveries.empty()):
                    with suppress(Empty):
                        self.deliveries.get(timeout=_GLANCE_SECONDS)()
                failures = self.failures.copy()
            finally:
                cancel.cancel(Abort("The command has ended."))
                for thread in threads:
                    thread.join()
        session.cancel.check()
        if failures:
            raise failures[0]

    def _work(self, session: Session) -> None:
        def hand(deliver: Callable[[Any], object], item: Any) -> None:
            while True:
                session.cancel.check()
                with suppress(Full):
                    return self.deliveries.put(partial(deliver, item), timeout=_GLANCE_SECONDS)

        outer = self.call
        ambient.SESSION.set(session)
        session.branch = outer.session.branch
        session.streams = tuple(
            Route(partial(hand, route.sink), route.redirected, route.captures) for route in outer.session.streams
        )
        call = Call(outer.command, session, outer.scope, partial(hand, outer.emit), outer.place)
        call.preferences = outer.preferences
        try:
            while True:
                self.attempt(call, self.waiting.get_nowait())
        except Empty:
            pass
        except BaseException as failure:
            self.failures.append(script_error(failure) if isinstance(failure, Exception) else failure)
        finally:
            outer.failed |= call.failed
            for record in reversed(session.errors):
                outer.session.errors.insert(0, record)


def activity_targets(settings: Mapping[str, Any]) -> list[Target | None]:
    """From an activity's -PS options. None stands for this computer."""
    given = {key.removeprefix("ps"): value for key, value in settings.items()}
    names = list(each(given.get("computername")))
    others = targets_of(given | {"computername": Array(name for name in names if not is_this_computer(name))})
    return [*others, *[None] * any(name and is_this_computer(name) for name in names)]


class RemoteActivity(Command):
    """A command with the options that send it to other computers. With one, a failure is the activity's own."""

    def __init__(self, command: Command, settings: Mapping[str, Any]) -> None:
        self.name, self.kind = command.name, command.kind
        self._command = command
        self._settings = settings

    def open(self, call: Call, shape: Shape, values: Sequence[Any]) -> Sink:
        call.command = self._command
        try:
            _hosting(call)
            return _open_activity(call, self._settings, shape, values)
        except PSError as error:
            call.claim(error.record)
            raise


def _open_activity(call: Call, settings: Mapping[str, Any], shape: Shape, values: Sequence[Any]) -> Sink:
    command, targets, all_values = call.command, activity_targets(settings), (shape, values)
    if command.name in ("Restart-Computer", "Stop-Computer") and command.kind == "Cmdlet":
        call.targets = targets
        return command.open(call, shape, values)
    work = _work_of(call, shape, values)

    def act(own: Call, work: Work, target: Target | None) -> None:
        if target is None:
            own.piped = work.piped is not None
            return command.open(own, *all_values).run(work.piped or ())
        with closing(connect(own, target)) as connection:
            for name in each(settings.get("psrequiredmodules")):
                if name:
                    connection.run(own, Work("Import-Module", ("-Name:", "-ErrorAction:"), [name, "Stop"]))
            return connection.run(own, work)

    def run(call: Call, work: Work) -> None:
        if len(targets) == 1:
            return act(call, work, targets[0])
        return on_each(call, targets, lambda own, target: act(own, work, target))

    return open_work(call, work, run)


def _work_of(call: Call, shape: Shape, values: Sequence[Any]) -> Work:
    command = call.command
    if command.name == "InlineScript":
        index = next(index for index, value in enumerate(values) if type(value) is ScriptBlock)
        start = index - (index > 0 and shape[index - 1].lower().startswith("-scr"))
        packed = pack(call, values[index].code)
        shape, values = (*shape[:start], *shape[index + 1 :]), [*values[:start], *values[index + 1 :]]
    elif isinstance(command, Function) and (command.block.module is None or isinstance(command, ScriptFile)):
        packed = pack(call, command.block.code, is_filter=command.kind == "Filter")
    else:
        name = call.invoked_as if command.kind == "Application" and call.invoked_as != "&" else command.name
        return Work(name, shape, values, variables=mentioned(call, shape, values))
    return Work(command.name, shape, values, None, packed.variables(call.scope, call), packed.script)
