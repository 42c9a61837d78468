"""Get-Verb."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any

from cmdlets.session.common import name_filter
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.dotnet.session.verbs import VERB

_APPROVED = {
    "Common": "Add Clear Close Copy Enter Exit Find Format Get Hide Join Lock Move New Open Optimize Push Pop "
    "Redo Remove Rename Reset Resize Search Select Set Show Skip Split Step Switch Undo Unlock Watch",
    "Communications": "Connect Disconnect Read Receive Send Write",
    "Data": "Backup Checkpoint Compare Compress Convert ConvertFrom ConvertTo Dismount Edit Expand Export "
    "Group Import Initialize Limit Merge Mount Out Publish Restore Save Sync Unpublish Update",
    "Diagnostic": "Debug Measure Ping Repair Resolve Test Trace",
    "Lifecycle": "Approve Assert Build Complete Confirm Deny Deploy Disable Enable Install Invoke Register Request"
    " Restart Resume Start Stop Submit Suspend Uninstall Unregister Wait",
    "Other": "Use",
    "Security": "Block Grant Protect Revoke Unblock Unprotect",
}


def is_approved(verb: str) -> bool:
    return verb.lower() in f"{' '.join(_APPROVED.values())} ForEach Sort Tee Where".lower().split()


@cmdlet("Get-Verb")
def get_verb(
    call: Call,
    *,
    verb: Annotated[list[str] | None, Param(position=0, pipeline=True, by_name=True)] = None,
    group: Annotated[list[str] | None, Param(position=1, by_name=True, choices=tuple(_APPROVED))] = None,
) -> Iterator[Any]:
    """Lists the verbs that PowerShell approves for the names of commands."""
    for name in group or _APPROVED:
        yield from (VERB.make(each, name) for each in filter(name_filter(verb), _APPROVED[name].split()))
