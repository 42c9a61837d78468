"""Commands by the module that declares them."""

COMMANDS: dict[str, tuple[str, ...]] = {
    "chance": ("Get-Random", "Get-SecureRandom", "New-Guid"),
    "dates": ("Get-Date", "Measure-Command", "New-TimeSpan"),
    "locale": ("Get-Culture", "Get-TimeZone", "Get-UICulture"),
    "search": ("Select-String",),
    "strings": ("ConvertFrom-StringData", "Join-String"),
}

ALIASES: dict[str, str] = {"sls": "Select-String"}
