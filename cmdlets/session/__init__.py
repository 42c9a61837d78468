"""Commands by the module that declares them."""

COMMANDS: dict[str, tuple[str, ...]] = {
    "variables": ("Get-Variable", "Set-Variable", "New-Variable", "Remove-Variable", "Clear-Variable"),
    "aliases": ("Get-Alias", "Set-Alias", "New-Alias", "Remove-Alias"),
    "modules": ("Import-Module", "Export-ModuleMember", "Get-Module", "Remove-Module", "New-Module"),
    "manifests": ("New-ModuleManifest", "Test-ModuleManifest"),
    "starting": ("Start-Job", "Start-ThreadJob"),
    "jobs": ("Get-Job", "Wait-Job", "Receive-Job", "Stop-Job", "Remove-Job", "Suspend-Job", "Resume-Job"),
    "commands": ("Get-Command", "Get-Host"),
}

ALIASES: dict[str, str] = {
    "gv": "Get-Variable",
    "sv": "Set-Variable",
    "set": "Set-Variable",
    "nv": "New-Variable",
    "rv": "Remove-Variable",
    "clv": "Clear-Variable",
    "ipmo": "Import-Module",
    "gmo": "Get-Module",
    "rmo": "Remove-Module",
    "nmo": "New-Module",
    "gcm": "Get-Command",
    "sajb": "Start-Job",
    "gjb": "Get-Job",
    "wjb": "Wait-Job",
    "rcjb": "Receive-Job",
    "spjb": "Stop-Job",
    "rjb": "Remove-Job",
    "sujb": "Suspend-Job",
    "rujb": "Resume-Job",
    "gal": "Get-Alias",
    "sal": "Set-Alias",
    "nal": "New-Alias",
}
