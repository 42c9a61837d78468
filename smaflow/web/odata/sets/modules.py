"""Modules and their commands. No module is loaded to list those, so their parameters and outputs are not known."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from starlette.responses import Response, StreamingResponse

from cmdlets import CATALOG
from runtime.access.model import Role
from runtime.assets.archives import MAX_ARCHIVE_BYTES
from runtime.assets.importing import import_module
from runtime.assets.model import Activity, Module, part_id
from runtime.assets.modules import Archive
from smaflow.web.odata.expressions import Expression
from smaflow.web.odata.listing import Listing
from smaflow.web.odata.model import RECORD, EntitySet, Link, Row, Writes
from smaflow.web.odata.sets.assets import named_in
from smaflow.web.odata.sets.shorthand import TENANT, always, boolean, guid, integer, remark, string, times
from smaflow.web.visit import Visit

_UNKNOWN = Listing(lambda visit, where: ())
_FLAGS = "IsMandatory IsDynamic ValueFromPipeline ValueFromPipelineByPropertyName ValueFromRemainingArguments"


class _Exported(NamedTuple):
    module: Module
    activity: Activity


def _activities(visit: Visit, where: Expression) -> list[_Exported]:
    modules = named_in(where, visit.installation.modules, "ModuleID", "ModuleName")
    return [_Exported(module, activity) for module in modules for activity in module.activities]


def _import(visit: Visit, sent: Row) -> str:
    file_name = unquote(visit.request.headers.get("slug", "")) or "The upload"
    return import_module(visit.host, CATALOG, file_name, visit.body).id


def _archive(visit: Visit, row: Row) -> Response:
    visit.require(Role.ADMIN)  # Modules are known to carry keys and passwords.
    module, pool = row[RECORD], visit.site.pool
    archive = Archive(module.name, module.digest, module.size)

    def parts() -> Iterator[bytes]:
        for place in archive.places:
            with pool.borrow() as installation:
                part = installation.modules.part(archive, place)
            yield part

    return StreamingResponse(parts(), headers={"Content-Length": str(archive.size)}, media_type="application/zip")


SETS = [
    EntitySet(
        "Modules",
        "Module",
        Listing(lambda visit, where: named_in(where, visit.installation.modules, "ModuleID", "ModuleName")),
        [
            guid("ModuleID", "id"),
            string("ModuleName", "name", nullable=True),
            TENANT,
            integer("Version", "version"),
            *times(),
        ],
        links=[Link("Activities", "Activities", "ModuleID", many=True)],
        writes=Writes(
            _import,
            delete=lambda visit, row: visit.installation.modules.remove(row["ModuleName"], visit.actor),
            most_bytes=MAX_ARCHIVE_BYTES,
        ),
        media=_archive,
    ),
    EntitySet(
        "Activities",
        "Activity",
        Listing(_activities),
        [
            guid("ActivityID", lambda each: part_id(each.module.id, each.activity.name)),
            TENANT,
            string("Name", "activity.name"),
            string("Definition", "activity.name"),
            string("Tags", always(None), nullable=True),
            *times("module."),
            guid("ModuleID", "module.id"),
            remark("Description", "activity.description"),
            string("Type", always(None), nullable=True),
            string("ModuleName", "module.name"),
        ],
        links=[
            Link("Module", "Modules", "ModuleID"),
            Link("ActivityParameterSets", "ActivityParameterSets", "ActivityID", many=True),
            Link("ActivityOutputTypes", "ActivityOutputTypes", "ActivityID", many=True),
        ],
    ),
    EntitySet(
        "ActivityParameterSets",
        "ActivityParameterSet",
        _UNKNOWN,
        [guid("ActivityParameterSetID"), string("Name"), TENANT, boolean("IsDefault"), guid("ActivityID")],
        links=[
            Link("Activity", "Activities", "ActivityID"),
            Link("ActivityParameters", "ActivityParameters", "ActivityParameterSetID", many=True),
        ],
    ),
    EntitySet(
        "ActivityParameters",
        "ActivityParameter",
        _UNKNOWN,
        [
            *(guid("ActivityParameterID"), TENANT, string("Name"), string("Type")),
            *(boolean(name, nullable=True) for name in _FLAGS.split()),
            *(integer("Position", nullable=True), guid("ActivityParameterSetID")),
        ],
        links=[Link("ActivityParameterSet", "ActivityParameterSets", "ActivityParameterSetID")],
    ),
    EntitySet(
        "ActivityOutputTypes",
        "ActivityOutputType",
        _UNKNOWN,
        [guid("ActivityOutputTypeID"), string("Name"), string("Type"), TENANT, guid("ActivityID")],
        links=[Link("Activity", "Activities", "ActivityID")],
    ),
]
