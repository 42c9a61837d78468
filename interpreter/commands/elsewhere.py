"""Which commands, types, assemblies and modules cannot be built in, and what each needs instead."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from interpreter.lazy import deferred_pattern

if TYPE_CHECKING:
    from interpreter.modules import Module

SUPPLY_POWERSHELL = (
    "Install PowerShell 7 so that pwsh is on the PATH or SMA_PWSH names it, "
    "or run the step on another computer with -PSComputerName or SMA_WINDOWS_HOST."
)
SUPPLY_WINDOWS = "Run the step there with -PSComputerName, or name a Windows computer in SMA_WINDOWS_HOST."

_WINDOWS = deferred_pattern(
    r"""\w+-(acl|authenticodesignature|cim\w+|computer(info)?|counter|eventlog|hotfix|local(group(member)?|user)
    |psremoting|pssessionconfiguration|pssnapin|recyclebin|scheduled(job|task)\w*|service|winevent|wmi\w+|wsman\w*)
    |(new|remove|clear|copy|move|rename)-itemproperty
    |out-(gridview|printer)|new-webserviceproxy|resolve-dnsname|test-netconnection
    |[girs]wmi|gcim|gsv|s[ap]sv|asnp|ogv""",
    re.IGNORECASE | re.VERBOSE,
)
_WINDOWS_TYPE = deferred_pattern(
    r"""(wmi(class|searcher)?|adsi(searcher)?
    |(system\.)?(directoryservices|serviceprocess|windows|management(?!\.automation\b))\..+
    |(system\.)?(diagnostics\.(eventlog|eventing|performancecounter)|security\.(principal\.windows|accesscontrol)).*
    |microsoft\.win32\.registry.*)(\[\])?""",
    re.IGNORECASE | re.VERBOSE,
)
_BUILT_IN_ASSEMBLY = deferred_pattern(
    r"mscorlib|system(\.(core|data|io\.compression(\.filesystem|\.zipfile)?|management\.automation|net(\.http)?"
    r"|numerics|security|web|xml))?",
    re.IGNORECASE,
)


def needs_windows(command: str) -> bool:
    """Whether this is one of PowerShell's own commands that only Windows has."""
    return _WINDOWS.fullmatch(command) is not None


def type_needs_windows(name: str) -> bool:
    return _WINDOWS_TYPE.fullmatch(name) is not None


def is_built_in_assembly(name: str) -> bool:
    """Whether smaflow has its everyday types, so that loading it has nothing left to do."""
    return _BUILT_IN_ASSEMBLY.fullmatch(name.partition(",")[0].strip()) is not None


def module_needs_powershell(module: Module) -> bool:
    """Whether a module that is described, and not yet loaded, has parts that only a real PowerShell can load."""
    from interpreter.hosted.sign_ins import is_rebuildable
    from interpreter.manifests import root_of, texts, wanted_by

    manifest = module.manifest
    parts = [module.path, root_of(manifest), *(wanted.name for wanted in wanted_by(manifest, "NestedModules"))]
    return bool(module.path) and (
        is_rebuildable(module.name)
        or any(part.lower().endswith((".dll", ".cdxml", ".xaml")) for part in parts)
        or any(not name.lower().startswith("system.") for name in texts(manifest, "RequiredAssemblies"))
        or any("*" not in name for name in texts(manifest, "CmdletsToExport"))
        or bool(texts(manifest, "TypesToProcess"))
    )


def why_elsewhere(name: str) -> str:
    """A sentence to follow "not recognized", or nothing."""
    if needs_windows(name):
        return f" It needs Windows, and is not built into smaflow. {SUPPLY_WINDOWS}"
    return ""
