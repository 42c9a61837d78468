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
    "azure": (
        *(
            name.replace("*", spelling)
            for name in (
                "Get-*AutomationJob",
                "Get-*AutomationJobOutput",
                "Resume-*AutomationJob",
                "Stop-*AutomationJob",
                "Suspend-*AutomationJob",
            )
            for spelling in ("Az", "Azure", "AzureRm")
        ),
        "Get-AzAutomationJobOutputRecord",
        "Get-AzureRmAutomationJobOutputRecord",
    ),
    "certificates": ("Get-AutomationCertificate", "Get-SmaCertificate", "Remove-SmaCertificate", "Set-SmaCertificate"),
    "connections": (
        "Get-AutomationConnection",
        "Get-SmaConnection",
        "Get-SmaConnectionField",
        "Get-SmaConnectionType",
        "New-SmaConnection",
        "Remove-SmaConnection",
        "Set-SmaConnectionFieldValue",
    ),
    "credentials": ("Get-AutomationPSCredential", "Get-SmaCredential", "Remove-SmaCredential", "Set-SmaCredential"),
    "jobs": ("Get-SmaJob", "Get-SmaJobOutput", "Resume-SmaJob", "Stop-SmaJob", "Suspend-SmaJob"),
    "modules": ("Get-SmaModule", "Import-SmaModule", "Remove-SmaModule"),
    "runbooks": (
        "Edit-SmaRunbook",
        "Get-SmaRunbook",
        "Get-SmaRunbookDefinition",
        "Import-SmaRunbook",
        "Publish-SmaRunbook",
        "Remove-SmaRunbook",
        "Set-SmaRunbookConfiguration",
    ),
    "schedules": ("Get-SmaSchedule", "Remove-SmaSchedule", "Set-SmaSchedule"),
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
