"""The members of PSModuleInfo."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import Any

from interpreter import ambient
from interpreter.conversion import convert
from interpreter.dotnet import core
from interpreter.dotnet.automation.hosts import SessionState
from interpreter.dotnet.names import require_type
from interpreter.dotnet.session.commands import PromisedCommand, built_in_module, command_info
from interpreter.dotnet.text.faults import required
from interpreter.errors import AUTOMATION
from interpreter.formatting.views import Column, ListView, TableView, add_views
from interpreter.manifests import root_of, texts, wanted_by
from interpreter.members import get_member
from interpreter.module_path import promised_commands
from interpreter.modules import BUILT_IN, MODULE, Module, loaded_modules
from interpreter.operators.comparison import text_key
from interpreter.scope import Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.text_files import read_text
from interpreter.values.arrays import Array, collapse, value_of
from interpreter.values.base import each
from interpreter.values.enums import define_enum
from interpreter.values.objects import Computed, PSObject
from interpreter.values.tables import Hashtable
from interpreter.variables import VariableInfo

MODULE_TYPE = define_enum(f"{AUTOMATION}.ModuleType", "Script Binary Manifest Cim")


def exported_commands(module: Module) -> list[Any]:
    """Of a module that is not loaded, those that it promises."""
    session = ambient.session()
    catalog = session.job.catalog
    if module.name in BUILT_IN:
        found = (catalog.find(key) for key, name in catalog.names.items() if built_in_module(name) == module.name)
        return [command_info(command) for command in found if command]
    if module.functions or module.aliases or module.exporter() in loaded_modules(session.scope):
        return [*map(command_info, module.functions.values()), *map(command_info, module.aliases.values())]
    return [PromisedCommand(name, module) for name in promised_commands(module)]


def _table(items: Iterable[Any], spell: Callable[[str], str] = str) -> Hashtable:
    return Hashtable((spell(item.name), item) for item in sorted(items, key=lambda item: text_key(item.name)))


def _exports(*kinds: str) -> Callable[[Module], Hashtable]:
    return lambda module: _table((info for info in exported_commands(module) if info.kind in kinds), module.prefixed)


def _variables(module: Module) -> Hashtable:
    spellings = ambient.session().job.spellings
    return _table(VariableInfo(module.scope, spellings.get(key, key)) for key in module.variables)


def _type(module: Module) -> Any:
    root = root_of(module.manifest) if module.manifest.values else module.path or module.name
    return MODULE_TYPE["Binary" if root.lower().endswith(".dll") else "Script" if root else "Manifest"]


def _required(module: Module) -> Array:
    names = (wanted.name for wanted in wanted_by(module.manifest, "RequiredModules"))
    return Array(module.required or (Module(name, Scope.root()) for name in names))


def _published(module: Module, key: str) -> Any:
    """A member of PrivateData.PSData."""
    private = module.manifest.get("PrivateData")
    data = private.get("PSData") if isinstance(private, Hashtable) else None
    return data.get(key) if isinstance(data, Hashtable) else None


def _typed(value: Any, type_name: str) -> Any:
    return convert(value, require_type(type_name)) if value else None


def _files(key: str) -> Callable[[Module], Array]:
    return lambda module: Array(
        os.path.join(os.path.dirname(module.path), name) for name in texts(module.manifest, key)
    )


MODULE.prop("Name")(lambda module: module.name)
MODULE.prop("Path")(lambda module: module.source_path or module.path)
MODULE.prop("Definition")(lambda module: read_text(module.source_path) if module.source_path else "")
MODULE.prop("Description")(lambda module: module.manifest.get("Description", ""))
MODULE.prop("Guid")(lambda module: _typed(module.manifest.get("GUID") or "0" * 32, "guid"))
MODULE.prop("ModuleBase")(lambda module: os.path.dirname(module.path) or ambient.session().location)
MODULE.prop("Version")(lambda module: module.version)
MODULE.prop("ModuleType")(_type)
MODULE.prop("RootModule")(lambda module: root_of(module.manifest) or None)
MODULE.prop("Prefix")(lambda module: module.prefix)
for _key in ("Author", "CompanyName", "Copyright", "HelpInfoUri", "PowerShellHostName", "PrivateData"):
    MODULE.prop(_key)(lambda module, key=_key: module.manifest.get(key))
for _key in ("PowerShellVersion", "PowerShellHostVersion", "ClrVersion", "DotNetFrameworkVersion"):
    MODULE.prop(_key)(lambda module, key=_key: _typed(module.manifest.get(key), "version"))
for _key in ("CompatiblePSEditions", "RequiredAssemblies"):
    MODULE.prop(_key)(lambda module, key=_key: Array.of(core.STRING, texts(module.manifest, key)))
for _key in ("ProjectUri", "IconUri", "LicenseUri"):
    MODULE.prop(_key)(lambda module, key=_key: _typed(_published(module, key), "uri"))
MODULE.prop("Tags")(lambda module: Array(each(_published(module, "Tags") or Array())))
MODULE.prop("ReleaseNotes")(lambda module: _published(module, "ReleaseNotes"))
MODULE.prop("FileList")(_files("FileList"))
MODULE.prop("Scripts")(_files("ScriptsToProcess"))
MODULE.prop("NestedModules")(lambda module: Array(module.nested))
MODULE.prop("RequiredModules")(_required)
MODULE.prop("ExportedFunctions")(_exports("Function", "Filter"))
MODULE.prop("ExportedWorkflows")(_exports("Workflow"))
MODULE.prop("ExportedCmdlets")(_exports("Cmdlet"))
MODULE.prop("ExportedAliases")(_exports("Alias"))
MODULE.prop("ExportedCommands")(_exports("Function", "Filter", "Workflow", "Cmdlet", "Alias"))
MODULE.prop("ExportedVariables")(_variables)
MODULE.prop("SessionState")(lambda module: SessionState(module.scope))
MODULE.prop("OnRemove")(lambda module: module.on_remove)
MODULE.lacks(
    "LogPipelineExecutionDetails ImplementingAssembly ExperimentalFeatures RepositorySourceLocation AccessMode "
    "ModuleList ProcessorArchitecture ExportedDscResources ExportedFormatFiles ExportedTypeFiles "
    "UseAppDomainLevelModuleCache"
)


@MODULE.setter("OnRemove")
def _set_on_remove(module: Module, block: ScriptBlock | None) -> None:
    module.on_remove = block


@MODULE.method("NewBoundScriptBlock")
def _bind(module: Module, block: ScriptBlock) -> ScriptBlock:
    return ScriptBlock(required(block, "scriptBlockToBind").code, module)


@MODULE.method("Invoke")
def _invoke(module: Module, block: ScriptBlock, *arguments: Any) -> Any:
    return collapse(_bind(module, block).invoke(*arguments))


@MODULE.method("AsCustomObject")
def as_custom_object(module: Module) -> PSObject:
    """Functions become methods, and variables properties that read and write the module's own."""
    from interpreter.evaluation import create_block

    made = PSObject.of()
    for function in module.functions.values():
        made.put_computed(function.name, Computed("ScriptMethod", command_info(function).block))
    for name, _ in _variables(module).items():
        access = (_bind(module, create_block(text)) for text in (f", $script:{name}", f"$script:{name} = $args[0]"))
        made.put_computed(name, Computed("ScriptProperty", *access))
    return made


def _names(property_name: str) -> Callable[[Module], Any]:
    return lambda module: value_of([*get_member(module, property_name).keys.values()])


add_views(
    MODULE,
    TableView(
        Column("ModuleType", width=10),
        Column("Version", width=10),
        Column("PreRelease", lambda module: _published(module, "Prerelease"), width=10),
        Column("Name", width=35),
        Column("ExportedCommands", _names("ExportedCommands")),
    ),
    ListView(
        *("Name", "Path", "Description", "ModuleType", "Version", "NestedModules"),
        *(Column(f"Exported{kind}", _names(f"Exported{kind}")) for kind in ("Functions", "Variables", "Aliases")),
    ),
)
