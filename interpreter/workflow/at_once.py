"""Starting one command of a workflow's body. Most end at once, as a script's do, and need no place in the frame."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from interpreter.commands.call import Call
from interpreter.commands.common import apply_common
from interpreter.commands.model import Shape
from interpreter.commands.pipeline import Site, open_call
from interpreter.errors import PSError
from interpreter.host import Stream
from interpreter.scope import Scope
from interpreter.session import Session
from interpreter.values.base import Out
from interpreter.workflow.activities import (
    Activity,
    Step,
    input_of,
    preferred,
    restore_location,
    run_stage,
    suspend_or_raise,
)
from interpreter.workflow.frames import Frame, Request, persists
from interpreter.workflow.options import take_options, with_workflow_target

_NO_OPTIONS: dict[str, Any] = {}


def start(
    session: Session,
    scope: Scope,
    out: Out,
    frame: Frame,
    site: Site,
    target: Any,
    values: Sequence[Any],
    files: Sequence[Any],
    piped: list[Any] | None,
) -> Request | Activity:
    """Run the command and return the checkpoint that is due, or return it unstarted if it may have to wait."""
    if session.cancel.abort:
        session.cancel.check()
    command, job, given = site.find(session, scope, target), session.job, scope.realm.script
    call, options, shape = Call(command, session, scope, out, site.place), _NO_OPTIONS, site.shape
    may_wait = False
    if (
        command is not site.simple
        or "psdefaultparametervalues" in job.spellings
        or "pscomputername" in given
        or "psconnectionuri" in given
    ):
        options, shape, values = _take_options(call, site, values)
        may_wait = _may_wait(call, site, options)
    if may_wait or frame.branch.scheduler.alive > 1 or (job.host.logged and Stream.PROGRESS in job.host.logged):
        return Activity(session, scope, frame, site, command, Step(dict(options), shape, values, files, piped))
    call.invoked_as, location, frame.appends = site.name or "&", session.location, False
    try:
        if options:
            apply_common(call, options)
        if piped is None:
            command.run(call, shape, values)
        elif piped:
            call.piped = True
            sink = open_call(call, shape, values, (), ())
            run_stage(call, sink, input_of(call, piped))
        else:  # A stage that yields nothing ends its pipeline.
            return preferred(command, scope)
    except Exception as failure:
        if isinstance(failure, PSError):
            call.claim(failure.record)
        return suspend_or_raise(session, scope, options, failure)
    finally:
        if session.location is not location:
            restore_location(call, location)
    session.succeeded = not call.failed
    return persists(scope) and preferred(command, scope)


def _take_options(call: Call, site: Site, values: Sequence[Any]) -> tuple[dict[str, Any], Shape, Sequence[Any]]:
    try:
        options, shape, values = take_options(call, *site.arguments(call.command, values))
    except PSError as refusal:
        call.claim(refusal.record)
        raise
    if not options and shape is site.shape and not _may_wait(call, site, options):  # A splat makes another shape.
        site.simple = call.command
    return with_workflow_target(call, options), shape, values


def _may_wait(call: Call, site: Site, options: dict[str, Any]) -> bool:
    """Whether it can sleep or hold a checkpoint, or has more to it than an error action."""
    command = call.command
    has_extras = len(options) > ("erroraction" in options) or bool(site.redirects) or site.dotted
    return has_extras or command.kind == "Workflow" or command.name == "Start-Sleep"
