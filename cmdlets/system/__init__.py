"""Commands by the module that declares them."""

COMMANDS: dict[str, tuple[str, ...]] = {
    "connections": ("Test-Connection",),
    "processes": ("Get-Process", "Start-Process", "Stop-Process", "Wait-Process"),
    "uptime": ("Get-Uptime",),
}

ALIASES: dict[str, str] = {
    "gps": "Get-Process",
    "kill": "Stop-Process",
    "ps": "Get-Process",
    "saps": "Start-Process",
    "spps": "Stop-Process",
    "start": "Start-Process",
}
