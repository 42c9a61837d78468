"""Runbooks, their versions and their parameters."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote

from starlette.responses import Response

from cmdlets import CATALOG
from grammar.decoding import check_size, make_source
from grammar.source import Source
from interpreter.dotnet.names import find_type
from runtime import authoring, launching
from runtime.access.model import Role
from runtime.errors import Conflict, NotFound
from runtime.jobs.saved import digest_of
from runtime.model import Logs, Parameter, Runbook, Version
from runtime.schedules import linking
from smaflow.web.bodies import text_of
from smaflow.web.odata.conditions import check_conditions
from smaflow.web.odata.edm import Kind, whole
from smaflow.web.odata.expressions import Expression
from smaflow.web.odata.listing import Listing, possible
from smaflow.web.odata.model import RECORD, Action, EntitySet, Link, Property, Row, Writes
from smaflow.web.odata.sets.service import statistics_of
from smaflow.web.odata.sets.shorthand import (
    DESCRIPTION,
    TENANT,
    always,
    boolean,
    guid,
    integer,
    needed,
    remark,
    string,
    times,
)
from smaflow.web.odata.values import given_parameters
from smaflow.web.problems import Problem
from smaflow.web.visit import Visit

_PARAMETERS = Property("parameters", Kind.PAIRS)
_TEXTS = {"Description": "description", "Tags": "tags", "RunbookWorker": "pinned_to"}
_LOGS = {"LogDebug": Logs.DEBUG, "LogVerbose": Logs.VERBOSE, "LogProgress": Logs.PROGRESS}


def _runbooks(visit: Visit, where: Expression) -> list[Runbook]:
    store, named = visit.installation.runbooks, possible(where, "RunbookID") or possible(where, "RunbookName")
    return store.all() if named is None else list({found for key in named if (found := store.get(key))})


def _given(visit: Visit, runbook: Runbook, arguments: Row, *, draft: bool = False) -> dict[str, Any]:
    version_id = runbook.draft_id if draft else runbook.published_id
    declared = visit.installation.runbooks.version(version_id).parameters if version_id else ()
    return given_parameters(arguments["parameters"], declared)


def _start(visit: Visit, row: Row, arguments: Row, *, draft: bool = False) -> str:
    given = _given(visit, row[RECORD], arguments, draft=draft)
    job = launching.start(visit.host, CATALOG, row["RunbookName"], given, draft=draft)
    visit.target += f" as job {job.id}"
    return job.id


def _start_on_schedule(visit: Visit, row: Row, arguments: Row) -> str:
    given = _given(visit, row[RECORD], arguments)
    return linking.link(visit.host, CATALOG, needed(arguments, "scheduleId"), row["RunbookID"], given).id


def _edit(visit: Visit, row: Row, arguments: Row) -> str | None:
    """A draft that exists is kept."""
    runbook, installation = row[RECORD], visit.installation
    if runbook.draft_id is None:
        text = installation.runbooks.bundle(runbook.id).sources[0].text
        runbook = authoring.edit(installation, CATALOG, runbook, text, visit.actor, overwrite=False)
    return str(runbook.draft_id)


def _publish(visit: Visit, row: Row, arguments: Row) -> str | None:
    return authoring.publish(visit.installation, CATALOG, row[RECORD], visit.actor).published_id


def _configure(visit: Visit, row: Row, changes: Row) -> None:
    fields: Any = {_TEXTS[name]: value or "" for name, value in changes.items() if name in _TEXTS}
    fields |= {f"log_{_LOGS[name].name}".lower(): needed(changes, name) for name in changes if name in _LOGS}
    visit.installation.runbooks.configure(row[RECORD], visit.actor, **fields)


def _is_logged(stream: Logs, runbook: Runbook) -> bool:
    return bool(runbook.logs & stream)


def _schedule_ids(visit: Visit, row: Row) -> list[str]:
    return [link.schedule_id for link in visit.installation.schedules.links(runbook=row[RECORD])]


def _versions(visit: Visit, where: Expression) -> Iterator[Version]:
    store = visit.installation.runbooks
    if (ids := possible(where, "RunbookVersionID")) is None:
        yield from (version for runbook in _runbooks(visit, where) for version in store.versions(runbook))
    for id in ids or ():
        with suppress(NotFound):
            yield store.version(id)


def _source(visit: Visit) -> Source:
    """The header Slug names a plain script."""
    name = PurePosixPath(unquote(visit.request.headers.get("slug", ""))).name
    check_size(name, len(visit.body))
    text = text_of(visit.request, visit.body)
    if "\0" in text or not text.strip():
        raise Problem(400, "The body must be the runbook's text.")
    return make_source(name, text)


def _import(visit: Visit, sent: Row) -> str:
    runbooks, definition = visit.installation.runbooks, authoring.define(_source(visit), CATALOG)
    if not definition.name:
        raise Problem(400, "This text defines no workflow. Name a plain script in the header Slug.")
    if runbooks.get(definition.name):
        raise Problem(409, f"The runbook '{definition.name}' exists. Its action Edit gives it a draft to replace.")
    return str(runbooks.save_draft(definition, visit.actor, replace=False).draft_id)


def _take_blank_entry(visit: Visit, row: Row, changes: Row) -> None:
    """A .NET client sends one after the text that it has uploaded."""
    if changes.get("VersionNumber") != 0:
        raise Problem(400, "Only a version's text can be changed. The runbook's action Publish publishes its draft.")


def _content(visit: Visit, row: Row) -> Response:
    text = whole(visit.installation.runbooks.text(row[RECORD]))
    return Response(text, media_type="application/octet-stream", headers={"ETag": _tag(row[RECORD].digest)})


@contextmanager
def _changing_draft(visit: Visit, version: Version) -> Iterator[tuple[Runbook, str | None]]:
    """Gives its runbook, and the digest that the store must still find if the request has a condition."""
    if not version.is_draft:
        raise Problem(400, "Only a draft can be changed or discarded. The runbook's action Edit makes one.")
    seen = version.digest if check_conditions(visit, _tag(version.digest)) else None
    try:
        yield visit.installation.runbooks.find(version.runbook_id), seen
    except Conflict as error:
        raise Problem(412, str(error)) from None


def _replace_draft(visit: Visit, row: Row) -> Response:
    installation = visit.installation
    with _changing_draft(visit, row[RECORD]) as (runbook, seen):
        text = _source(visit).text
        authoring.edit(installation, CATALOG, runbook, text, visit.actor, seen=seen)
    return Response(status_code=204, headers={"ETag": _tag(digest_of(text))})


def _discard_draft(visit: Visit, row: Row) -> None:
    with _changing_draft(visit, row[RECORD]) as (runbook, seen):
        visit.installation.runbooks.discard_draft(runbook, visit.actor, seen=seen)


def _tag(digest: str) -> str:
    return f'"{digest[:32]}"'


class _Declared(NamedTuple):
    version: Version
    position: int
    parameter: Parameter


def _parameters(visit: Visit, where: Expression) -> list[_Declared]:
    return [_Declared(version, *each) for version in _versions(visit, where) for each in enumerate(version.parameters)]


def _full_type(declared: _Declared) -> str:
    found = find_type(declared.parameter.type)
    return declared.parameter.type if found is None else found.name


SETS = [
    EntitySet(
        "Runbooks",
        "Runbook",
        Listing(_runbooks),
        [
            guid("RunbookID", "id"),
            TENANT,
            string("RunbookName", "name"),
            *times(),
            remark("LastModifiedBy", "modified_by"),
            DESCRIPTION,
            boolean("IsApiOnly", always(False)),
            boolean("IsGlobal", always(False)),
            guid("PublishedRunbookVersionID", "published_id", nullable=True),
            guid("DraftRunbookVersionID", "draft_id", nullable=True),
            remark("Tags", "tags"),
            *(boolean(name, partial(_is_logged, stream)) for name, stream in _LOGS.items()),
            remark("RunbookWorker", "pinned_to"),
            string("RunbookType", lambda runbook: "Script" if runbook.is_workflow else "PowerShellScript"),
        ],
        links=[
            Link("Statistics", "Statistics", "RunbookID"),
            Link("DraftRunbookVersion", "RunbookVersions", "DraftRunbookVersionID", "RunbookVersionID"),
            Link("PublishedRunbookVersion", "RunbookVersions", "PublishedRunbookVersionID", "RunbookVersionID"),
            Link("Schedules", "Schedules", _schedule_ids, "ScheduleID", many=True),
        ],
        actions=[
            Action("Start", Role.OPERATOR, _start, [_PARAMETERS], Kind.GUID),
            Action("StartOnSchedule", Role.ADMIN, _start_on_schedule, [_PARAMETERS, guid("scheduleId")], Kind.GUID),
            Action("GetStatistics", Role.READER, statistics_of, [_PARAMETERS], "Statistics"),
            Action("Publish", Role.ADMIN, _publish, returns=Kind.GUID),
            Action("Edit", Role.ADMIN, _edit, returns=Kind.GUID),
            Action("Test", Role.ADMIN, partial(_start, draft=True), [_PARAMETERS], Kind.GUID),
        ],
        writes=Writes(
            update=_configure,
            changeable=[*_TEXTS, *_LOGS],
            delete=lambda visit, row: visit.installation.runbooks.remove(row[RECORD], visit.actor),
        ),
    ),
    EntitySet(
        "RunbookVersions",
        "RunbookVersion",
        Listing(_versions),
        [
            guid("RunbookVersionID", "id"),
            TENANT,
            guid("RunbookID", "runbook_id"),
            integer("VersionNumber", "number"),
            boolean("IsDraft", "is_draft"),
            *times(),
        ],
        links=[
            Link("JobContexts", "JobContexts", "RunbookVersionID", many=True),
            Link("Runbook", "Runbooks", "RunbookID"),
            Link("RunbookParameters", "RunbookParameters", "RunbookVersionID", many=True),
        ],
        writes=Writes(_import, _take_blank_entry, ["VersionNumber", "IsDraft"], _discard_draft, _replace_draft),
        media=_content,
    ),
    EntitySet(
        "RunbookParameters",
        "RunbookParameter",
        Listing(_parameters),
        [
            guid("RunbookVersionID", "version.id"),
            string("Name", "parameter.name"),
            string("Type", _full_type),
            boolean("IsMandatory", "parameter.mandatory"),
            integer("Position", "position"),
        ],
        key_length=2,
        links=[Link("RunbookVersion", "RunbookVersions", "RunbookVersionID")],
    ),
]
