"""Commands by the module that declares them."""

COMMANDS: dict[str, tuple[str, ...]] = {
    "variables": ("Get-Variable", "Set-Variable", "New-Variable", "Remove-Variable", "Clear-Variable"),
    "aliases": ("Get-Alias", "Set-Alias", "New-Alias", "Remove-Alias"),
}

ALIASES: dict[str, str] = {
    "gv": "Get-Variable",
    "sv": "Set-Variable",
    "set": "Set-Variable",
    "nv": "New-Variable",
    "rv": "Remove-Variable",
    "clv": "Clear-Variable",
    "gal": "Get-Alias",
    "sal": "Set-Alias",
    "nal": "New-Alias",
}
