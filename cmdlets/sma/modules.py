"""Module assets."""

from __future__ import annotations

from pathlib import PureWindowsPath
from typing import Annotated

from cmdlets.sma.assets import asset_entity, emit_each, may_change, read_file, remove
from cmdlets.sma.service import entity, guid, reporting, service, service_cmdlet
from interpreter.commands.declaring import Call, Param
from interpreter.dotnet.text.guids import Guid
from interpreter.values.arrays import Array
from interpreter.values.objects import PSObject
from runtime.assets.model import Module, part_id


@service_cmdlet("Get-SmaModule", default_set="ByName")
def get_sma_module(
    call: Call,
    *,
    id: Annotated[
        list[Guid] | None, Param(sets="ById", mandatory=True, pipeline=True, by_name=True, aliases="ModuleId")
    ] = None,
    name: Annotated[list[str] | None, Param(sets="ByName", aliases="ModuleName")] = None,
) -> None:
    """Gets module assets, with their activities."""
    modules = service(call).installation.modules
    if id is None:
        emit_each(call, modules, name, _module_object)
    for each in id or ():
        with reporting(call):
            call.emit(_module_object(modules.with_id(each.to_string())))


@service_cmdlet("Import-SmaModule", should_process=True)
def import_sma_module(call: Call, *, path: Annotated[str, Param(aliases="ModulePath")]) -> None:
    """Adds a module asset from a zip file, or gives it a new version."""
    from runtime.assets.archives import MAX_ARCHIVE_BYTES
    from runtime.assets.importing import import_module

    data, job = read_file(call, path, MAX_ARCHIVE_BYTES), call.session.job
    if may_change(call, path, "module"):
        module = import_module(service(call), job.catalog, PureWindowsPath(path).name, data)
        job.environment.forget_stored_modules()
        call.emit(_module_object(module))


@service_cmdlet("Remove-SmaModule", default_set="ByName", should_process=True)
def remove_sma_module(
    call: Call,
    *,
    name: Annotated[
        str | None, Param(sets="ByName", mandatory=True, pipeline=True, by_name=True, aliases="ModuleName")
    ] = None,
    id: Annotated[Guid | None, Param(sets="ById", mandatory=True, pipeline=True, aliases="ModuleId")] = None,
) -> None:
    """Deletes a module asset. Jobs that have it keep it until they end."""
    modules = service(call).installation.modules
    remove(call, modules, modules.with_id(id.to_string()).name if id is not None else name or "", "module")
    call.session.job.environment.forget_stored_modules()


def _module_object(module: Module) -> PSObject:
    module_id = guid(module.id)
    activities = (
        entity(
            "Activity",
            ActivityID=guid(part_id(module.id, name)),
            Name=name,
            ModuleID=module_id,
            ModuleName=module.name,
            Description=description,
        )
        for name, description in module.activities
    )
    return asset_entity(
        "Module",
        module,
        name_as="ModuleName",
        Version=module.version,
        ModuleVersion=module.module_version,
        Description=module.description,
        Activities=Array(activities),
    )
