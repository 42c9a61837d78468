"""Variables that exist without being set. They are worked out when read, so no scope or checkpoint holds them."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from interpreter import ambient
from interpreter.conversion import convert
from interpreter.dotnet.names import require_type
from interpreter.errors import unsupported
from interpreter.members import get_static
from interpreter.streams import ACTION_PREFERENCE, CONFIRM_IMPACT
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING
from interpreter.values.tables import Hashtable

if TYPE_CHECKING:
    from interpreter.scope import Scope

WORKFLOW = "<workflow>"
"""The variable in which a workflow's scope keeps the workflow itself."""

CONSTANTS: dict[str, Any] = {
    "true": True,
    "false": False,
    "null": None,
    "ErrorActionPreference": ACTION_PREFERENCE["Continue"],
    "WarningPreference": ACTION_PREFERENCE["Continue"],
    "VerbosePreference": ACTION_PREFERENCE["SilentlyContinue"],
    "DebugPreference": ACTION_PREFERENCE["SilentlyContinue"],
    "InformationPreference": ACTION_PREFERENCE["SilentlyContinue"],
    "ProgressPreference": ACTION_PREFERENCE["Continue"],
    "ConfirmPreference": CONFIRM_IMPACT["High"],
    "WhatIfPreference": False,
    "PSNativeCommandUseErrorActionPreference": False,
    "PSNativeCommandArgumentPassing": "Standard",
    "ErrorView": "ConciseView",
    "FormatEnumerationLimit": 4,
    "MaximumHistoryCount": 4096,
    "NestedPromptLevel": 0,
    "IsLinux": sys.platform == "linux",
    "IsMacOS": sys.platform == "darwin",
    "IsWindows": sys.platform == "win32",
    "PSCulture": "en-US",
    "PSUICulture": "en-US",
    "ShellId": "Microsoft.PowerShell",
    "_": None,
}


def _as(type_name: str, value: Any) -> Any:
    return convert(value, require_type(type_name))


def _version_table(scope: Scope) -> Hashtable:
    dialect = ambient.dialect()
    version = _as("semver" if dialect.edition == "Core" else "version", dialect.version)
    table = Hashtable([("PSVersion", version), ("PSEdition", dialect.edition)])
    if dialect.edition == "Core":
        table.put("Platform", "Win32NT" if sys.platform == "win32" else "Unix")
        table.put("OS", sys.platform)
    return table


def _location(scope: Scope) -> Any:
    from interpreter.dotnet.io.locations import PathInfo

    return PathInfo.current(ambient.session())


def _default_parameters(scope: Scope) -> Any:
    """A workflow sees no global variables, so its table must not replace that of the script which called it."""
    realm = scope.realm
    return (realm.script if realm.is_body else realm.globals).assign("psdefaultparametervalues", Hashtable())


def _errors(scope: Scope) -> Any:
    """A module has a list of its own, to which no error is added."""
    errors, realm = ambient.session().errors, scope.realm
    if realm.module is None or realm.is_body:
        return errors
    return realm.module.scope.setdefault("error", type(errors)())


def _host(scope: Scope) -> Any:
    from interpreter.dotnet.automation.hosts import ScriptHost

    return ScriptHost()


def _context(scope: Scope) -> Any:
    from interpreter.dotnet.automation.hosts import EngineIntrinsics

    return EngineIntrinsics()


COMPUTED: dict[str, Callable[[Scope], Any]] = {
    "args": lambda scope: Array(),
    "Error": _errors,
    "ExecutionContext": _context,
    "HOME": lambda scope: os.path.expanduser("~"),
    "Host": _host,
    "IsCoreCLR": lambda scope: ambient.dialect().edition == "Core",
    "OutputEncoding": lambda scope: get_static(require_type("Text.Encoding"), ambient.dialect().output_encoding),
    "PID": lambda scope: os.getpid(),
    "PSDefaultParameterValues": _default_parameters,
    "PSEdition": lambda scope: ambient.dialect().edition,
    "PSVersionTable": _version_table,
    "PWD": _location,
}


def _job_id(workflow: Any) -> Any:
    return _as("guid", ambient.session().job.id)


def _job_name(workflow: Any) -> str:
    return ambient.session().job.name


IN_WORKFLOW: dict[str, Callable[[Any], Any]] = {
    "workflowcommandname": lambda workflow: workflow.name,
    "psworkflowroot": lambda workflow: workflow.block.code.program.folder,
    "psprivatemetadata": lambda workflow: Hashtable([("JobId", _job_id(workflow))]),
    "psparentactivityid": lambda workflow: None,
    **dict.fromkeys(("jobid", "parentjobid"), lambda workflow: 1),
    **dict.fromkeys(("jobinstanceid", "parentjobinstanceid", "workflowinstanceid"), _job_id),
    **dict.fromkeys(("jobname", "parentjobname", "jobcommandname", "parentcommandname"), _job_name),
}

_CONSTANTS = {name.lower(): value for name, value in CONSTANTS.items()}
_COMPUTED = {name.lower(): compute for name, compute in COMPUTED.items()}


def automatic_variable(scope: Scope, key: str) -> Any:
    if key in _CONSTANTS:
        return _CONSTANTS[key]
    if key in _COMPUTED:
        return _COMPUTED[key](scope)
    if key.startswith("using:"):
        from interpreter.isolation import read_using

        return read_using(scope, key)
    if key in IN_WORKFLOW and (holder := scope.holder(WORKFLOW)) is not None:
        return IN_WORKFLOW[key](holder[WORKFLOW])
    if key in ("pshome", "profile"):  # As null they would make "$PSHOME/x" a path at the root.
        raise unsupported(f"${key.upper()}, since it is not an installation of PowerShell")
    return MISSING
