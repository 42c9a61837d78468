"""An activity that runs as a script's command does, and what the end of any activity entails."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from interpreter.commands.call import Call
from interpreter.commands.model import Command, Shape
from interpreter.commands.pipeline import Site
from interpreter.errors import PSError
from interpreter.handling import script_error
from interpreter.host import Stream
from interpreter.scope import Scope
from interpreter.session import Session, preference
from interpreter.streams import ACTION_PREFERENCE, ERROR
from interpreter.workflow.frames import Frame, Request, persists

NOT_ACTIVITIES = ("Start-Sleep", "New-Object")
"""They neither block a thread nor get a checkpoint from $PSPersistPreference."""
_SUSPEND = ACTION_PREFERENCE["Suspend"]


def preferred(command: Command, scope: Scope) -> Request:
    """What is due after a command that has no -PSPersist."""
    return Request.NONE if command.name in NOT_ACTIVITIES or not scope.realm.is_body else persists(scope)


def needs_no_step(call: Call, site: Site, frame: Frame) -> bool:
    """Whether a command without options will neither wait, nor hold a checkpoint, nor have its progress logged."""
    command, logged = call.command, call.session.job.host.logged
    return (
        frame.branch.scheduler.is_alone
        and command.kind != "Workflow"
        and command.name != "Start-Sleep"
        and not (site.redirects or site.dotted or (logged and Stream.PROGRESS in logged))
    )


def run_at_once(call: Call, site: Site, shape: Shape, values: Sequence[Any]) -> Request:
    session, scope, command, location = call.session, call.scope, call.command, call.session.location
    call.invoked_as = site.name or "&"
    try:
        try:
            command.run(call, shape, values)
        except PSError as error:
            call.claim(error.record)
            raise
        finally:
            restore_location(call, location)
    except Exception as failure:
        return suspend_or_raise(session, scope, {}, failure)
    session.succeeded = not call.failed
    return preferred(command, scope)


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
