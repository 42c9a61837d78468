"""Keeping runbooks: their drafts, published versions and settings."""

from __future__ import annotations

from typing import Annotated, Any

from cmdlets.sma.service import date, entity, guid, key_of, reporting, service, service_cmdlet
from grammar.decoding import read_source
from grammar.source import Source
from interpreter.commands.declaring import Call, Param
from interpreter.dotnet import core
from interpreter.host import Effect
from interpreter.paths import resolve_path
from interpreter.values.objects import PSObject
from runtime.errors import NotFound, Refused
from runtime.model import Logs, Runbook, Version

Name = Annotated[Any, Param(sets="Name", mandatory=True, aliases="RunbookName", pipeline=True)]
"""A name, an id, or a runbook from Get-SmaRunbook."""
Id = Annotated[Any, Param(sets="Id", mandatory=True, aliases="RunbookId", pipeline=True)]
Ids = Annotated[list[Any] | None, Param(sets="Id", mandatory=True, aliases="RunbookId", pipeline=True)]
File = Annotated[str, Param(aliases="RunbookPath")]
Boolean = Annotated[Any, Param(type=core.BOOLEAN)]


@service_cmdlet("Get-SmaRunbook", default_set="All")
def get_sma_runbook(
    call: Call,
    *,
    id: Ids = None,
    name: Annotated[list[str] | None, Param(sets="Name", mandatory=True, aliases="RunbookName")] = None,
) -> None:
    """Gets runbooks, without their text."""
    if not (keys := id or name):
        for runbook in service(call).installation.runbooks.all():
            call.emit(_runbook_object(runbook))
    for key in keys or ():
        with reporting(call):
            call.emit(_runbook_object(find_runbook(call, key)))


@service_cmdlet("Get-SmaRunbookDefinition", default_set="All")
def get_sma_runbook_definition(
    call: Call,
    *,
    type: Annotated[str, Param(sets="All Id Name", mandatory=True, choices=("Published", "Draft"))] = "",
    id: Ids = None,
    name: Annotated[list[str] | None, Param(position=0, sets="Name", mandatory=True, aliases="RunbookName")] = None,
    version_id: Annotated[list[str] | None, Param(sets="VersionId", mandatory=True)] = None,
) -> None:
    """Gets the text of runbooks' drafts, of their published versions, or of any versions by id."""
    store = service(call).installation.runbooks

    def version_of(runbook: Runbook) -> str | None:
        return runbook.draft_id if type == "Draft" else runbook.published_id

    def required_version(key: Any) -> str:
        if (found := version_of(runbook := find_runbook(call, key))) is None:
            raise NotFound(f"The runbook '{runbook.name}' has no {type.lower()} version.")
        return found

    for key in id or name or version_id or filter(None, map(version_of, store.all())):
        with reporting(call):
            version = store.version(required_version(key) if id or name else key)
            call.emit(entity("RunbookDefinition", RunbookVersion=_version_object(version), Content=store.text(version)))


@service_cmdlet("Import-SmaRunbook", should_process=True)
def import_sma_runbook(call: Call, *, path: File, tags: str = "") -> None:
    """Makes a new runbook, with the file as its draft. A workflow gives it its name, and a script its file's."""
    from runtime.authoring import define

    host = service(call)
    definition = define(_read(call, path), call.session.job.catalog)
    if _goes_ahead(call, definition.name):
        runbook = host.installation.runbooks.save_draft(definition, host.actor, replace=False, tags=tags)
        call.emit(_runbook_object(runbook))


@service_cmdlet("Edit-SmaRunbook", default_set="Name", should_process=True)
def edit_sma_runbook(call: Call, *, name: Name = None, id: Id = None, path: File, overwrite: bool = False) -> None:
    """Makes the file a runbook's draft. If it has one already, that takes -Overwrite."""
    from runtime.authoring import edit

    host, runbook, text = service(call), find_runbook(call, name or id), _read(call, path).text
    if _goes_ahead(call, runbook.name):
        edit(host.installation, call.session.job.catalog, runbook, text, host.actor, overwrite=overwrite)


@service_cmdlet("Publish-SmaRunbook", default_set="Name", should_process=True)
def publish_sma_runbook(call: Call, *, name: Name = None, id: Id = None) -> None:
    """Makes a runbook's draft the version that new jobs run, if it compiles, and gives that version's id."""
    from runtime.authoring import publish

    host, runbook = service(call), find_runbook(call, name or id)
    if _goes_ahead(call, runbook.name):
        call.emit(guid(publish(host.installation, call.session.job.catalog, runbook, host.actor).published_id))


@service_cmdlet("Remove-SmaRunbook", default_set="Name", should_process=True)
def remove_sma_runbook(call: Call, *, name: Name = None, id: Id = None) -> None:
    """Deletes a runbook, with all its versions. Its jobs run on."""
    host, runbook = service(call), find_runbook(call, name or id)
    if _goes_ahead(call, runbook.name):
        host.installation.runbooks.remove(runbook, host.actor)


@service_cmdlet("Set-SmaRunbookConfiguration", default_set="Name")
def set_sma_runbook_configuration(
    call: Call,
    *,
    name: Name = None,
    id: Id = None,
    log_debug: Boolean = None,
    log_verbose: Boolean = None,
    log_progress: Boolean = None,
    description: str | None = None,
    runbook_worker: str | None = None,
) -> None:
    """Changes the settings that are given. -RunbookWorker $null lets any worker run the runbook."""
    host, runbook = service(call), find_runbook(call, name or id)
    logs = {"log_debug": log_debug, "log_verbose": log_verbose, "log_progress": log_progress}
    changes: Any = {key: value for key, value in logs.items() if value is not None}
    if "description" in call.bound:
        changes["description"] = description or ""
    if "runbookworker" in call.bound:
        changes["pinned_to"] = runbook_worker or ""
    call.admit(Effect.ASSET, runbook.name)
    host.installation.runbooks.configure(runbook, host.actor, **changes)


def find_runbook(call: Call, given: Any) -> Runbook:
    return service(call).installation.runbooks.find(key_of(given, "RunbookID"))


def _goes_ahead(call: Call, name: str) -> bool:
    if not call.should_process(name, call.command.name):
        return False
    call.admit(Effect.ASSET, name)
    return True


def _read(call: Call, path: str) -> Source:
    if not path.lower().endswith(".ps1"):
        raise Refused(f"A runbook comes from a .ps1 file, and '{path}' is not one.")
    return read_source(resolve_path(call.session, path))


def _runbook_object(runbook: Runbook) -> PSObject:
    return entity(
        "Runbook",
        RunbookID=guid(runbook.id),
        RunbookName=runbook.name,
        RunbookType="Script" if runbook.is_workflow else "PowerShellScript",  # SMA's words, odd as they are.
        Description=runbook.description,
        Tags=runbook.tags,
        PublishedRunbookVersionID=guid(runbook.published_id),
        DraftRunbookVersionID=guid(runbook.draft_id),
        LogDebug=bool(runbook.logs & Logs.DEBUG),
        LogVerbose=bool(runbook.logs & Logs.VERBOSE),
        LogProgress=bool(runbook.logs & Logs.PROGRESS),
        RunbookWorker=runbook.pinned_to or None,
        IsApiOnly=False,
        IsGlobal=False,
        CreationTime=date(runbook.created_at),
        LastModifiedTime=date(runbook.modified_at),
        LastModifiedBy=runbook.modified_by,
    )


def _version_object(version: Version) -> PSObject:
    return entity(
        "RunbookVersion",
        RunbookVersionID=guid(version.id),
        RunbookID=guid(version.runbook_id),
        VersionNumber=version.number,
        IsDraft=version.is_draft,
        CreationTime=date(version.created_at),
        LastModifiedTime=date(version.modified_at),
    )
