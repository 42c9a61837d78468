"""CommandInfo and its kin: how scripts see a command."""

from __future__ import annotations

import os
from typing import Any

from interpreter import ambient
from interpreter.commands.call import Call
from interpreter.commands.lookup import find_command, find_defined, resolve
from interpreter.commands.model import Alias, Command
from interpreter.commands.signature import Signature
from interpreter.dotnet.automation.blocks import SCOPED_ITEM_OPTIONS
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import AUTOMATION
from interpreter.formatting.views import Column, ListView, TableView, add_views
from interpreter.modules import ASSET_MODULE, SERVICE_MODULE, Module, built_in
from interpreter.scriptblock import ScriptBlock
from interpreter.values.base import Tracked
from interpreter.values.enums import define_enum

COMMAND_TYPES = define_enum(
    f"{AUTOMATION}.CommandTypes",
    {"Alias": 1, "Function": 2, "Filter": 4, "Cmdlet": 8, "ExternalScript": 16, "Application": 32, "Script": 64}
    | {"Workflow": 128, "Configuration": 256, "All": 511},
    flags=True,
)

_BUILT_IN_MODULES = {
    "Core": "ForEach-Object Where-Object Get-Command Get-Help Invoke-Command Out-Default Out-Host Out-Null "
    "Set-StrictMode Job Module ModuleManifest ModuleMember",
    "Management": "ChildItem Connection Content Item ItemProperty ItemPropertyValue Location Path Process PSDrive "
    "PSProvider TimeZone",
    "Security": "Credential PfxCertificate SecureString",
    "Archive": "Archive",
    "ThreadJob": "ThreadJob",
}
"""The nouns and commands of each. All others are in Microsoft.PowerShell.Utility."""


class DescribedAlias(Alias, tag="described alias"):
    saved = ("name", "target", "description", "options")  # type: ignore[assignment]

    def __init__(self, name: str, target: str, description: str, options: frozenset[str]) -> None:
        super().__init__(name, target)
        self.description = description
        self.options = options


def alias_options(alias: Alias) -> frozenset[str]:
    return alias.options if isinstance(alias, DescribedAlias) else frozenset()


class CommandInfo(Tracked):
    """It never changes."""

    saved = ("net_type", "name", "kind", "item")
    is_shared = True

    def __init__(self, item: Command | Alias) -> None:
        self.name = item.name
        self.kind = "Alias" if isinstance(item, Alias) else item.kind
        self.net_type = _KINDS[self.kind]
        self.item = None if self.kind == "Cmdlet" else item
        """A built-in command has no state to keep, and is found again by its name."""

    @property
    def command(self) -> Command | str:
        """What `&` runs."""
        if isinstance(self.item, Alias):
            return self.item.target
        catalog, key = ambient.session().job.catalog, self.name.lower()
        return self.item or catalog.find(key) or catalog.find_plug_in(key) or self.name

    @property
    def block(self) -> ScriptBlock | None:
        return getattr(self.item, "block", None)

    @property
    def module(self) -> Module | None:
        module = self.block and self.block.module
        return module.exporter() if module and module.name else None

    @property
    def module_name(self) -> str:
        if self.kind == "Cmdlet":
            return getattr(self.command, "module_name", "") or built_in_module(self.name)
        return self.module.name if self.module else ""

    @property
    def path(self) -> str:
        return self.block.code.program.path if self.block else getattr(self.item, "path", "")

    def signature(self) -> Signature | None:
        session = ambient.session()
        command = resolve(session, session.scope, self)
        return command.signature(Call(command, session, session.scope, session.job.output, None))

    def to_string(self) -> str:
        return self.name


class PromisedCommand(CommandInfo, tag="promised command"):
    """One of a module that is not loaded. Calling it, or asking for its parameters, loads the module."""

    saved = ("net_type", "name", "kind", "item", "owner")  # type: ignore[assignment]

    def __init__(self, name: str, owner: Module) -> None:
        self.name, self.kind, self.net_type, self.item = name, "Function", FUNCTION, None
        self.owner = owner

    @property
    def command(self) -> str:
        return f"{self.owner.name}\\{self.name}"

    @property
    def block(self) -> ScriptBlock | None:
        session = ambient.session()
        return getattr(resolve(session, session.scope, self), "block", None)

    @property
    def module(self) -> Module:
        return self.owner


def command_info(item: Command | Alias) -> CommandInfo:
    return CommandInfo(item)


def built_in_module(command: str) -> str:
    """The name of the module in which PowerShell has this command."""
    noun = command.partition("-")[2]
    if noun.startswith(("Sma", "Automation")):
        return SERVICE_MODULE if noun.startswith("Sma") else ASSET_MODULE
    listed = (module for module, names in _BUILT_IN_MODULES.items() if {command, noun} & {*names.split()})
    return f"Microsoft.PowerShell.{next(listed, 'Utility')}"


COMMAND = define_type(f"{AUTOMATION}.CommandInfo", CommandInfo)


def _kind(name: str, base: NetType = COMMAND) -> NetType:
    return define_type(f"{AUTOMATION}.{name}Info", base=base)


ALIAS, APPLICATION, CMDLET, FILE, FUNCTION, SCRIPT = map(
    _kind, ("Alias", "Application", "Cmdlet", "ExternalScript", "Function", "Script")
)
_KINDS = {
    net_type.short_name.removesuffix("Info"): net_type
    for net_type in (ALIAS, APPLICATION, CMDLET, FILE, FUNCTION, SCRIPT)
} | {name: _kind(name, FUNCTION) for name in ("Filter", "Workflow")}


def _parameters(name: str) -> Any:
    """A getter of the module that describes parameters, which few scripts need."""

    def get(info: CommandInfo) -> Any:
        from interpreter.dotnet.session import parameters

        signature = info.signature()
        return signature and getattr(parameters, name)(info, signature)

    return get


def _version(info: CommandInfo) -> Any:
    from interpreter.dotnet.text.versions import Version

    if info.kind == "Application" or (info.kind == "Cmdlet" and built_in(info.module_name)):
        return Version(7 * (info.kind == "Cmdlet"), 0, 0, 0)
    return info.module and info.module.version


COMMAND.prop("Name")(lambda info: info.name)
COMMAND.prop("CommandType")(lambda info: COMMAND_TYPES[info.kind])
COMMAND.prop("Source")(lambda info: info.path if info.net_type in (APPLICATION, FILE) else info.module_name)
COMMAND.prop("Version")(_version)
COMMAND.prop("ModuleName")(lambda info: info.module_name)
COMMAND.prop("Parameters")(_parameters("parameter_table"))
COMMAND.prop("ParameterSets")(_parameters("parameter_sets"))
COMMAND.prop("OutputType")(_parameters("output_types"))
COMMAND.lacks("HelpUri Visibility RemotingCapability ResolveParameter")


@COMMAND.prop("Module")
def _module(info: CommandInfo) -> Module | None:
    return built_in(info.module_name) if info.kind == "Cmdlet" else info.module


def _options(info: CommandInfo) -> Any:
    names = alias_options(info.item) if isinstance(info.item, Alias) else ()
    return SCOPED_ITEM_OPTIONS.of(sum(SCOPED_ITEM_OPTIONS[name].number for name in names))


for _type in (CMDLET, FUNCTION):
    _type.prop("Verb")(lambda info: info.name.partition("-")[0] * ("-" in info.name))
    _type.prop("Noun")(lambda info: info.name.partition("-")[2])
    _type.prop("DefaultParameterSet")(lambda info: info.signature().default_set or None)
for _type in (FILE, FUNCTION, SCRIPT):
    _type.prop("ScriptBlock")(lambda info: info.block)
for _type in (FUNCTION, SCRIPT):
    _type.prop("Definition")(lambda info: info.block.text)
for _type in (APPLICATION, FILE):
    _type.prop("Path", "Definition")(lambda info: info.path)
for _type in (ALIAS, FUNCTION):
    _type.prop("Options")(_options)
    _type.prop("Description")(lambda info: getattr(info.item, "description", None))

APPLICATION.prop("Extension")(lambda info: os.path.splitext(info.name)[1])
APPLICATION.lacks("FileVersionInfo")
COMMAND.prop("Definition")(_parameters("syntax"))
CMDLET.lacks("DLL HelpFile PSSnapIn ImplementingType Options")
FILE.prop("ScriptContents")(lambda info: info.block.text)
FILE.lacks("OriginalEncoding")
FUNCTION.prop("CmdletBinding")(lambda info: info.signature().advanced)
FUNCTION.lacks("HelpFile")


@ALIAS.prop("ResolvedCommand", "ReferencedCommand")
def _resolved(info: CommandInfo) -> CommandInfo | None:
    session = ambient.session()
    command = find_command(session, session.scope, str(info.command))
    return command_info(command) if command else None


@ALIAS.prop("ResolvedCommandName")
def _resolved_name(info: CommandInfo) -> str:
    session = ambient.session()
    command, name = find_defined(session, session.scope, str(info.command))
    return command.name if command else name


ALIAS.prop("Definition")(lambda info: info.item.target)
ALIAS.prop("DisplayName")(lambda info: info.name if "-" in info.name else f"{info.name} -> {_resolved_name(info)}")

for _type, _label in ((COMMAND, "Name"), (ALIAS, "DisplayName")):
    add_views(
        _type,
        TableView(
            Column("CommandType", width=15),
            Column("Name", _label, width=50),
            Column("Version", width=10),
            Column("Source"),
        ),
        ListView(_label, "CommandType", "Definition"),
    )
