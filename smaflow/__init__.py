"""Run PowerShell Workflow runbooks unedited, with checkpoints that survive crashes."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cmdlets.plug_ins.declaring import Context, Credential, cmdlet
    from interpreter.commands.declaring import Param
    from runtime.errors import NotFound, Refused, ServiceError
    from runtime.states import State
    from smaflow.client import Client, Job, Record, Status

__all__ = [
    "Client",
    "Context",
    "Credential",
    "Job",
    "NotFound",
    "Param",
    "Record",
    "Refused",
    "ServiceError",
    "State",
    "Status",
    "cmdlet",
]

# `sma` starts by importing this package, so each name is imported when it is first asked for.
_HOMES = {
    "Context": "cmdlets.plug_ins.declaring",
    "Credential": "cmdlets.plug_ins.declaring",
    "Param": "interpreter.commands.declaring",
    "cmdlet": "cmdlets.plug_ins.declaring",
    **dict.fromkeys(("Client", "Job", "Record", "Status"), "smaflow.client"),
    **dict.fromkeys(("NotFound", "Refused", "ServiceError"), "runtime.errors"),
    "State": "runtime.states",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'smaflow' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)
