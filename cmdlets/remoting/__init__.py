"""Commands by the module that declares them."""

COMMANDS: dict[str, tuple[str, ...]] = {
    "invoking": ("Invoke-Command",),
    "restarting": ("Restart-Computer", "Stop-Computer"),
    "sessions": ("New-PSSession", "Get-PSSession", "Remove-PSSession", "New-PSSessionOption"),
}

ALIASES: dict[str, str] = {
    "icm": "Invoke-Command",
    "nsn": "New-PSSession",
    "gsn": "Get-PSSession",
    "rsn": "Remove-PSSession",
}
