"""One command of a workflow's body, with its options: a cmdlet, plain code, a sleep or a child workflow."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

from interpreter.commands.call import Call
from interpreter.commands.common import apply_common, redirect, reroute, with_files
from interpreter.commands.model import Command, Shape, Sink
from interpreter.commands.pipeline import Site, invoke, open_call
from interpreter.conversion import to_bool
from interpreter.errors import PSError, net_error
from interpreter.flow import StopUpstream
from interpreter.formatting.display import Display
from interpreter.handling import script_error
from interpreter.host import Abort, Progress, Stream
from interpreter.isolation import PROGRESS_COLLECTION
from interpreter.members import call_method
from interpreter.scope import Scope
from interpreter.session import Session, preference
from interpreter.streams import ACTION_PREFERENCE, ERROR, Route
from interpreter.values.arrays import Array
from interpreter.values.base import Out, Value, each, write
from interpreter.workflow.calling import Workflow, run_frame
from interpreter.workflow.frames import NO_REQUEST, Frame, Request, Steps, persists
from interpreter.workflow.options import STREAM_COLLECTIONS, other_computers
from interpreter.workflow.scheduler import Suspension

NOT_ACTIVITIES = ("Start-Sleep", "New-Object")
"""They neither block a thread nor get a checkpoint from $PSPersistPreference."""
_SUSPEND = ACTION_PREFERENCE["Suspend"]
_NO_TARGET = "-PSCredential is ignored, because no other computer is named. This runs as the job's own user."


class ActivityTimedOut(Abort):
    pass


class Step(Value, tag="step"):
    """A command that is under way. A checkpoint can hold one that is a child workflow or a sleep."""

    saved = ("workflow", "shape", "values", "files", "options", "piped", "child", "settings", "deadline", "output")
    workflow: Workflow | None = None
    child: Frame | None = None
    settings: dict[str, Any] | None = None
    """The common arguments of the call to the child."""
    deadline: float | None = None
    output: Array | None = None
    """That of an attempt which may yet be retried."""
    displays: Sequence[Display] = ()
    """Those of the files to which the child is redirected."""
    tables: Sequence[Any] = ()
    """Their states, from a resume until the files are open again."""
    captures: dict[str, Array] | None = None
    """The child's `Call.captures`."""

    def __init__(
        self,
        options: dict[str, Any],
        shape: Shape,
        values: Sequence[Any],
        files: Sequence[Any],
        piped: list[Any] | None,
    ) -> None:
        self.options = options
        self.shape = shape
        self.values = values
        self.files = files
        self.piped = piped

    def state(self) -> Any:
        tables = self.tables or [display.state() for display in self.displays]
        state = super().state()
        if tables or self.captures:
            state.update(tables=tables, captures=self.captures)
        return state

    @property
    def is_under_way(self) -> bool:
        return self.child is not None or self.deadline is not None

    @property
    def frames(self) -> list[Frame]:
        return [self.child] if self.child else []


def preferred(command: Command, scope: Scope) -> Request:
    """What is due after a command that has no -PSPersist."""
    request = persists(scope)
    return request if request and scope.realm.is_body and command.name not in NOT_ACTIVITIES else NO_REQUEST


def suspend_or_raise(session: Session, scope: Scope, options: dict[str, Any], failure: Exception) -> Request:
    error, own = script_error(failure), options.get("erroraction")
    if scope.realm.script.get("erroraction") != _SUSPEND and not (
        preference(scope, ERROR) == "Suspend" if own is None else own == _SUSPEND
    ):
        raise error from None
    session.report(ERROR, error.record, "Continue")
    return Request.SUSPEND


def restore_location(call: Call, location: str) -> None:
    """One that a script block has set ends with the activity."""
    if call.session.location is not location and not call.command.name.endswith("-Location"):
        call.session.location = location


def _slot(site: Site) -> tuple[int, int, str]:
    return site.place.offset, site.place.offset + 1, "step"


class Activity:
    """A command that may have to wait: for a thread, a sleep, another attempt or a child's checkpoint."""

    __slots__ = ("command", "frame", "is_remote", "out", "scope", "session", "site", "step")
    out: Out

    def __init__(self, session: Session, scope: Scope, frame: Frame, site: Site, command: Command, step: Step) -> None:
        self.session = session
        self.scope = scope
        self.frame = frame
        self.site = site
        self.command = command
        self.step = step
        self.is_remote = False

    @classmethod
    def under_way(cls, session: Session, scope: Scope, frame: Frame, site: Site) -> Activity:
        """The one that a checkpoint fell inside."""
        session.cancel.check()
        step = frame.slots[_slot(site)]
        command = step.workflow or site.find(session, scope, site.name or "Start-Sleep")
        return cls(session, scope, frame, site, command, step)

    def perform(self, out: Out) -> Steps[Request]:
        """Run it or go on with it, and return the checkpoint that is due."""
        session, step, self.out = self.session, self.step, out
        self.frame.appends = bool(step.options.get("appendoutput"))
        try:
            if step.piped is None or step.piped or step.is_under_way:  # A stage that yields nothing ends its pipeline.
                steps = self.with_options() if step.options else self.attempt()
                yield from self.logged(steps) if Stream.PROGRESS in session.job.host.logged else steps
        except Exception as failure:
            if isinstance(self.command, Workflow):
                raise script_error(failure) from None
            return suspend_or_raise(session, self.scope, step.options, failure)
        setting = (step.settings or step.options).get("pspersist")
        if setting is not None:
            return Request.CHECKPOINT if setting else Request.NONE
        return preferred(self.command, self.scope)

    def logged(self, steps: Steps[None]) -> Steps[None]:
        what = f"{self.command.name} at {self.site.place.position}"
        if not self.step.is_under_way:
            self.session.job.write(Stream.PROGRESS, f"{what} is running.\n")
        yield from steps
        self.session.job.write(Stream.PROGRESS, f"{what} has completed.\n")

    def _new_call(self) -> Call:
        call = Call(self.command, self.session, self.scope, self.out, self.site.place)
        call.invoked_as, call.piped = self.site.name or "&", self.step.piped is not None
        return call

    def with_options(self) -> Steps[None]:
        step, options, session, call = self.step, self.step.options, self.session, self._new_call()
        self.is_remote = bool(other_computers(options)) and not self.command.stands_in
        if not step.is_under_way:
            self._prepare(call)
        with self._time_limit(call), self._announced():
            for _ in range(options.get("psactionretrycount", 0)):
                if (yield from self._try_once(shows=call.to_screen)):
                    return
                yield from self._work(partial(session.cancel.sleep, options.get("psactionretryintervalsec", 1)))
            yield from self.attempt()

    def _prepare(self, call: Call) -> None:
        options = self.step.options
        if options.get("pscredential") is not None and not other_computers(options):
            call.warning(_NO_TARGET)
        if options.get("psrequiredmodules") and not self.is_remote:
            invoke(call, "Import-Module", {"Name": options["psrequiredmodules"], "ErrorAction": "Stop"})
        if "input" in options or to_bool(options.get("usedefaultinput")):
            self.step.piped = list(each(options.get("input", self.scope.realm.script.get("input", ()) or None)))

    def _try_once(self, *, shows: bool) -> Steps[bool]:
        """An attempt that is not the last. If it fails, its output is no part of a value that is being collected."""
        out, step = self.out, self.step
        if step.output is None:
            step.output = Array()
        self.out = out if shows else step.output.append
        try:
            yield from self.attempt()
        except Exception as failure:
            self.session.report(ERROR, script_error(failure).record, "Continue")
            return False
        finally:
            self.out, output, step.output = out, step.output, None
        write(out, output)
        return True

    @contextmanager
    def _time_limit(self, call: Call) -> Iterator[None]:
        seconds, session = self.step.options.get("psactionrunningtimeoutsec"), self.session
        if not seconds:
            yield
            return
        outer, timed_out = session.cancel, ActivityTimedOut()
        try:
            with outer.child() as session.cancel:
                timer = threading.Timer(seconds, session.cancel.cancel, [timed_out])
                timer.daemon = True
                timer.start()
                try:
                    yield
                finally:
                    timer.cancel()
        except ActivityTimedOut as abort:
            if abort is not timed_out:
                raise
            message = f"The activity has exceeded the specified maximum running time of {seconds} seconds."
            error = net_error("System.TimeoutException", message, category="OperationTimeout")
            call.claim(error.record)
            raise error from None
        finally:
            session.cancel = outer

    @contextmanager
    def _announced(self) -> Iterator[None]:
        options = self.step.options
        if "displayname" not in options and "psprogressmessage" not in options:
            yield
            return
        name, status = options.get("displayname", self.command.name), options.get("psprogressmessage", "Running")
        progress = Progress(-self.site.place.offset - 1, name, status, None, False)
        self.session.job.progress(progress)
        try:
            yield
        finally:
            self.session.job.progress(progress._replace(completed=True))

    def _apply_options(self, call: Call) -> None:
        options = self.step.options
        apply_common(call, options)
        for stream, key in enumerate(STREAM_COLLECTIONS):
            if options.get(key) is not None:
                reroute(call, stream, Route(lambda record, key=key: call_method(options[key], "Add", [record]), True))  # type: ignore[misc]
        if options.get("psprogress") is not None:
            call.preferences[PROGRESS_COLLECTION] = options["psprogress"]
        if options.get("mergeerrortooutput"):
            reroute(call, ERROR, Route(call.emit, True))

    def _work(self, task: Any) -> Steps[None]:
        return self.frame.branch.scheduler.work(self.session, self.frame, self.site.place.offset, task)

    def attempt(self) -> Steps[None]:
        step, call = self.step, self._new_call()
        # A later stage has no place in the frame, and a computed name was not there to be checked or pinned.
        is_called_directly = self.site.name is not None and (step.piped is None or "input" in step.options)
        if isinstance(self.command, Workflow) and is_called_directly:
            self._apply_options(call)
            yield from self._child(self.command, call)
        elif step.deadline is None:
            yield from self._whole(call)
        if step.deadline is not None:
            with self._under_way():
                yield from self.frame.branch.scheduler.sleep_until(self.session, self.frame, step.deadline)
        self.session.succeeded = not call.failed

    def _whole(self, call: Call) -> Steps[None]:
        """A command that no checkpoint can fall inside. Start-Sleep only says how long to sleep."""
        step, naps = self.step, list[float]()
        # Only the branch whose turn it is may add to what is being collected.
        held: list[Any] = []
        if not (self.frame.branch.scheduler.is_alone or call.to_screen):
            call.emit = held.append
        if step.options:
            self._apply_options(call)
        call.sleep = None if call.piped else naps.append
        if self.is_remote:
            from interpreter.hosted.remote import RemoteActivity

            call.command = RemoteActivity(self.command, step.options)
        sink = open_call(call, step.shape, step.values, self.site.redirects, step.files)
        items = input_of(call, step.piped)
        try:
            if self.command.name in NOT_ACTIVITIES and not (call.piped or self.is_remote):
                run_stage(call, sink, items)
            else:
                yield from self._work(partial(run_stage, call, sink, items))
        finally:
            for item in held:
                self.out(item)
        if naps:
            step.deadline = time.time() + naps[0]

    @contextmanager
    def _under_way(self) -> Iterator[None]:
        self.frame.stop_at(self.session, self.site.place.offset, "inside")
        self.frame.slots[_slot(self.site)] = self.step
        try:
            yield
        finally:
            del self.frame.slots[_slot(self.site)]
            self.step.child = self.step.deadline = None

    def _child(self, workflow: Workflow, call: Call) -> Steps[None]:
        step, redirects, piped = self.step, self.site.redirects, self.step.piped
        if step.child is not None:
            redirects = [(stream, merges, True) for stream, merges, _ in redirects]
        files = redirect(call, redirects, step.files) if redirects else []
        if step.child is None:
            shape, values = step.shape, step.values
            if "erroraction" in step.options:
                shape, values = (*shape, "-ErrorAction:"), (*values, step.options["erroraction"])
            step.workflow, step.settings = workflow, workflow.bind(call, shape, values)
            if step.settings.get("asjob"):
                from interpreter.background import start_workflow

                return start_workflow(workflow, call, step.settings, piped or [])
            step.child, step.captures = workflow.new_frame(call, step.settings, piped or []), call.captures
        else:
            names = {key: name for key, name in (step.settings or {}).items() if key.endswith("variable")}
            # A checkpoint of an earlier release has the lists only in their variables.
            adding = {key: f"+{name.lstrip('+')}" for key, name in names.items() if key != "pipelinevariable"}
            apply_common(call, names | adding | (step.captures or {}))
        writing, routes = self._writing_to(files) if files else nullcontext(), call.streams or self.session.streams
        with writing, self._under_way(), self.session.routing(routes):
            yield from run_frame(call, step.child, self.frame.branch)
        return None

    @contextmanager
    def _writing_to(self, files: list[Sink]) -> Iterator[None]:
        """A checkpoint in the child writes the rows that its files hold back, and a resume goes on with the table."""
        from interpreter.text_files import Redirection

        step, of_job = self.step, self.session.job.file_displays
        opened = iter(files)  # What -WhatIf kept from being opened is not asked about again.
        step.files = [name if name is None or isinstance(next(opened), Redirection) else None for name in step.files]
        displays = step.displays = [file.display for file in files if isinstance(file, Redirection)]
        for display, table in zip(displays, step.tables):
            display.restore(table)
        step.tables = ()
        of_job += displays
        try:
            yield
        except (Suspension, GeneratorExit):  # The second is how it reaches the other branches.
            for display in displays:
                display.abandon()
            raise
        finally:
            step.displays = ()
            for display in displays:
                of_job.remove(display)
            with_files(Sink(self.out), files).run()


def input_of(call: Call, piped: list[Any] | None) -> Sequence[Any]:
    """What an open call is fed. Plain code gets copies."""
    return call.copies_input.copy(piped) if piped and call.copies_input else piped or ()


def run_stage(call: Call, sink: Sink, items: Sequence[Any]) -> None:
    process, location = sink.process, call.session.location
    try:
        try:
            if sink.begin:
                sink.begin()
            try:
                for item in items:
                    process(item)
            except StopUpstream as stop:
                if stop.stage is not call:
                    raise
            if sink.end:
                sink.end()
        finally:
            if sink.close:
                sink.close()
    except PSError as error:
        call.claim(error.record)
        raise
    finally:
        restore_location(call, location)
