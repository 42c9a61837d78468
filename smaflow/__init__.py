"""Run PowerShell Workflow runbooks unedited, with checkpoints that survive crashes."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cmdlets.plug_ins.declaring import Context, Credential, cmdlet
    from interpreter.commands.declaring import Param

__all__ = ["Context", "Credential", "Param", "cmdlet"]

# `sma` starts by importing this package, so each name is imported when it is first asked for.
_HOMES = {
    "Context": "cmdlets.plug_ins.declaring",
    "Credential": "cmdlets.plug_ins.declaring",
    "Param": "interpreter.commands.declaring",
    "cmdlet": "cmdlets.plug_ins.declaring",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'smaflow' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)
