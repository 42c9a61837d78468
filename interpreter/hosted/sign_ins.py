"""What is known of other people's modules: which commands sign in, and which modules keep no other state.

A job repeats these commands, and no others, in each new session. So they are named one by one, never by a pattern.
"""

from __future__ import annotations

from fnmatch import fnmatchcase
from typing import NamedTuple


class SignIn(NamedTuple):
    service: str
    sets: frozenset[str] = frozenset()
    """The parts of a session that it overwrites whole. With none, it adds to the session, and nothing undoes that."""


def _of(service: str, accounts: str, selections: str = "", others: str = "") -> dict[str, SignIn]:
    """Signing in chooses an account and, with it, a selection such as a subscription."""
    selection = frozenset({f"{service} selection"})
    return (
        dict.fromkeys(accounts.lower().split(), SignIn(service, selection | {f"{service} account"}))
        | dict.fromkeys(selections.lower().split(), SignIn(service, selection))
        | dict.fromkeys(others.lower().split(), SignIn(service))
    )


SIGN_INS: dict[str, SignIn] = {
    **_of(
        "Az",
        "Connect-AzAccount Add-AzAccount Login-AzAccount Import-AzContext",
        "Set-AzContext Select-AzSubscription Select-AzContext",
        "Disconnect-AzAccount Logout-AzAccount Remove-AzAccount Clear-AzContext Remove-AzContext Rename-AzContext "
        "Disable-AzContextAutosave Enable-AzContextAutosave Add-AzEnvironment Enable-AzureRmAlias Set-AzDefault "
        "Set-AzCurrentStorageAccount Set-AzRecoveryServicesVaultContext Set-AzRecoveryServicesAsrVaultContext",
    ),
    **_of(
        "AzureRM",
        "Connect-AzureRmAccount Add-AzureRmAccount Login-AzureRmAccount Import-AzureRmContext Select-AzureRmProfile",
        "Set-AzureRmContext Select-AzureRmSubscription Select-AzureRmContext",
        "Disconnect-AzureRmAccount Logout-AzureRmAccount Remove-AzureRmAccount Clear-AzureRmContext "
        "Disable-AzureRmContextAutosave Enable-AzureRmContextAutosave Add-AzureRmEnvironment Set-AzureRmDefault "
        "Set-AzureRmCurrentStorageAccount Set-AzureRmRecoveryServicesVaultContext "
        "Set-AzureRmRecoveryServicesAsrVaultContext Set-AzureRmSiteRecoveryVaultSettings",
    ),
    **_of(
        "Azure",
        "Add-AzureAccount",
        "Select-AzureSubscription",
        "Set-AzureSubscription Import-AzurePublishSettingsFile Add-AzureEnvironment Switch-AzureMode "
        "Remove-AzureAccount Remove-AzureSubscription Clear-AzureProfile",
    ),
    **_of("AzureAD", "Connect-AzureAD", others="Disconnect-AzureAD"),
    **_of("MSOnline", "Connect-MsolService"),
    **_of("Graph", "Connect-MgGraph Connect-Graph", others="Disconnect-MgGraph Disconnect-Graph Select-MgProfile"),
    **_of("VMM", "Get-SCVMMServer Get-VMMServer"),
    **_of("PowerCLI", "", others="Connect-VIServer Disconnect-VIServer Set-PowerCLIConfiguration"),
    **_of(
        "AWS",
        "",
        "Set-DefaultAWSRegion",
        "Set-AWSCredential Set-AWSCredentials Clear-AWSCredential Clear-AWSCredentials Clear-DefaultAWSRegion "
        "Initialize-AWSDefaultConfiguration Initialize-AWSDefaults Set-AWSProxy",
    ),
}
"""By lower-case name."""

IMPORTS = frozenset({"import-module", "add-type", "add-pssnapin"})
"""The commands that load code, which are repeated too."""

REBUILDABLE_MODULES = (
    *("Az", "Az.*", "AzureRM", "AzureRM.*", "Azure", "Azure.*", "AzureAD", "AzureADPreview", "MSOnline"),
    *("Microsoft.Graph", "Microsoft.Graph.*", "VirtualMachineManager*", "VMware.*", "AWS.Tools.*", "AWSPowerShell*"),
    *("Microsoft.PowerShell.*", "Microsoft.WSMan.Management", "CimCmdlets", "ActiveDirectory", "GroupPolicy"),
    *("DhcpServer", "DnsClient", "DnsServer", "Hyper-V", "NetAdapter", "NetTCPIP", "ScheduledTasks", "ServerManager"),
    *("SmbShare", "Storage", "AzTable"),
)
"""Those whose only state comes from the commands above, or that have none."""


def is_rebuildable(module: str, declared: tuple[str, ...] = ()) -> bool:
    """Whether a session that has used the module can be made again. `declared` are further patterns."""
    return any(fnmatchcase(module.lower(), pattern.lower()) for pattern in (*REBUILDABLE_MODULES, *declared))
