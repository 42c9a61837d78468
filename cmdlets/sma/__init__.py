"""Commands by the module that declares them."""

COMMANDS: dict[str, tuple[str, ...]] = {
    "jobs": ("Get-SmaJob", "Get-SmaJobOutput", "Resume-SmaJob", "Stop-SmaJob", "Suspend-SmaJob"),
    "variables": (
        "Get-AutomationVariable",
        "Get-SmaVariable",
        "Remove-SmaVariable",
        "Set-AutomationVariable",
        "Set-SmaVariable",
    ),
}

ALIASES: dict[str, str] = {}
