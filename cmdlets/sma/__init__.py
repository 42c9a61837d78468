"""Commands by the module that declares them."""

COMMANDS: dict[str, tuple[str, ...]] = {
    "administration": (
        "Get-SmaAdminConfiguration",
        "Get-SmaLicense",
        "Get-SmaRunbookWorkerDeployment",
        "New-SmaRunbookWorkerDeployment",
        "Set-SmaAdminConfiguration",
        "Set-SmaLicense",
    ),
    "jobs": ("Get-SmaJob", "Get-SmaJobOutput", "Resume-SmaJob", "Stop-SmaJob", "Suspend-SmaJob"),
    "runbooks": (
        "Edit-SmaRunbook",
        "Get-SmaRunbook",
        "Get-SmaRunbookDefinition",
        "Import-SmaRunbook",
        "Publish-SmaRunbook",
        "Remove-SmaRunbook",
        "Set-SmaRunbookConfiguration",
    ),
    "starting": ("Start-AutomationRunbook", "Start-SmaRunbook", "Wait-AutomationJob"),
    "variables": (
        "Get-AutomationVariable",
        "Get-SmaVariable",
        "Remove-SmaVariable",
        "Set-AutomationVariable",
        "Set-SmaVariable",
    ),
}

ALIASES: dict[str, str] = {}
