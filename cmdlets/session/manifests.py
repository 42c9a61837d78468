"""Writing and checking module manifests."""

from __future__ import annotations

import os
import re
import uuid
from typing import Annotated, Any

from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.conversion import to_str
from interpreter.dotnet.text.guids import Guid
from interpreter.dotnet.text.versions import Version
from interpreter.errors import PSError, net_error
from interpreter.manifests import MEMBERS, Wanted, root_of, texts, wanted_by
from interpreter.module_loading import locate, not_found, part_of
from interpreter.module_path import describe
from interpreter.modules import Module
from interpreter.paths import resolve_path
from interpreter.text_files import open_writer
from interpreter.values.arrays import Array
from interpreter.values.scalars import Switch
from interpreter.values.tables import Hashtable

Texts = list[str] | None
Items = list[Any] | None
_PUBLISHED = (
    "Tags LicenseUri ProjectUri IconUri ReleaseNotes Prerelease RequireLicenseAcceptance ExternalModuleDependencies"
)


def _literal(value: Any, indent: str = "") -> str:
    if isinstance(value, Hashtable):
        inner = f"{indent}    "
        entries = "".join(f"{inner}{_key(to_str(key))} = {_literal(item, inner)}\n" for key, item in value.items())
        return f"@{{\n{entries}{indent}}}"
    if isinstance(value, Array):
        return f"@({', '.join(_literal(item, indent) for item in value)})"
    if isinstance(value, bool | Switch):
        return "$true" if value else "$false"
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", to_str(value)) + "'"


def _key(name: str) -> str:
    return name if name.isidentifier() else _literal(name)


def _require_ending(path: str) -> None:
    if not path.lower().endswith(".psd1"):
        message = f"The path '{path}' is not that of a module manifest, which must end in '.psd1'."
        kind = "System.InvalidOperationException"
        raise net_error(kind, message, "Modules_InvalidModuleManifestPath", category="InvalidArgument")


@cmdlet("New-ModuleManifest", should_process=True)
def new_module_manifest(
    call: Call,
    *,
    path: Annotated[str, Param(position=0)],
    nested_modules: Items = None,
    guid: Guid | None = None,
    author: str = "",
    company_name: str = "",
    copyright: str = "",
    root_module: Annotated[str, Param(aliases="ModuleToProcess")] = "",
    module_version: Version | None = None,
    description: str = "",
    processor_architecture: str = "",
    power_shell_version: Version | None = None,
    clr_version: Version | None = None,
    dot_net_framework_version: Version | None = None,
    power_shell_host_name: str = "",
    power_shell_host_version: Version | None = None,
    required_modules: Items = None,
    types_to_process: Texts = None,
    formats_to_process: Texts = None,
    scripts_to_process: Texts = None,
    required_assemblies: Texts = None,
    file_list: Texts = None,
    module_list: Items = None,
    functions_to_export: Texts = None,
    aliases_to_export: Texts = None,
    variables_to_export: Texts = None,
    cmdlets_to_export: Texts = None,
    dsc_resources_to_export: Texts = None,
    editions: Annotated[Texts, Param(name="CompatiblePSEditions", choices=("Desktop", "Core"))] = None,
    private_data: Hashtable | None = None,
    tags: Texts = None,
    project_uri: str = "",
    license_uri: str = "",
    icon_uri: str = "",
    release_notes: str = "",
    prerelease: str = "",
    require_license_acceptance: bool = False,
    external_module_dependencies: Texts = None,
    help_info_uri: str = "",
    pass_thru: bool = False,
    default_command_prefix: str = "",
) -> str | None:
    """Writes a .psd1 file that describes a module."""
    _require_ending(path)
    author = author or call.session.job.environment.get("USERNAME") or "Unknown"
    members = {
        "moduleversion": "0.0.1",
        "guid": str(uuid.uuid4()),
        "author": author,
        "companyname": "Unknown",
        "copyright": f"(c) {author}. All rights reserved.",
        **{f"{kind}toexport": "*" for kind in ("functions", "cmdlets", "variables", "aliases")},
        **call.bound,
    }
    published = Hashtable((key, members[key.lower()]) for key in _PUBLISHED.split() if key.lower() in members)
    members["privatedata"] = Hashtable([("PSData", published), *(private_data.items() if private_data else ())])
    text = _literal(Hashtable((key, members[key.lower()]) for key in MEMBERS.split() if key.lower() in members))
    native = resolve_path(call.session, path)
    if call.should_process(native, "Creating the module manifest"):
        with open_writer(call.session, native) as file:
            file.write_line(text)
    return text if pass_thru else None


@cmdlet("Test-ModuleManifest")
def test_module_manifest(
    call: Call, *, path: Annotated[str, Param(position=0, pipeline=True, by_name=True)]
) -> Module | None:
    """Checks that a manifest is valid and that its files exist, and describes its module without running it."""
    native = resolve_path(call.session, path)
    if not os.path.isfile(native):
        raise not_found(Wanted(path))
    _require_ending(path)
    try:
        module = describe(call.session, call.scope, native)
    except PSError as error:
        call.error(error)
        return None
    manifest = module.manifest
    parts = {
        "RootModule": filter(None, [root_of(manifest)]),
        "NestedModule": _names(manifest, "NestedModules"),
        "FilePath": texts(manifest, "FileList") + texts(manifest, "ScriptsToProcess"),
    }
    for field, name in ((field, name) for field, names in parts.items() for name in names):
        try:
            part_of(call.session, module, name, field)
        except PSError:
            call.error(_invalid_entry(module, field, name))
    for name in _names(manifest, "RequiredModules"):
        if locate(call.session, call.scope, Wanted(name)) is None:
            call.error(_invalid_entry(module, "RequiredModules", name))
    return module


def _names(manifest: Hashtable, key: str) -> list[str]:
    return [wanted.name for wanted in wanted_by(manifest, key)]


def _invalid_entry(module: Module, field: str, name: str) -> PSError:
    message = f"The {field} entry '{name}' in the module manifest '{module.path}' cannot be found."
    error_id = f"Modules_Invalid{field}InModuleManifest"
    return net_error("System.ArgumentException", message, error_id, category="InvalidArgument")
