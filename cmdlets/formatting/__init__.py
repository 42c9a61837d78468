"""Commands by the module that declares them."""

COMMANDS: dict[str, tuple[str, ...]] = {
    "formats": ("Format-Custom", "Format-List", "Format-Table", "Format-Wide"),
    "outputs": ("Clear-Host", "Out-Default", "Out-Host", "Out-Null", "Out-String"),
    "transcripts": ("Start-Transcript", "Stop-Transcript"),
}

ALIASES: dict[str, str] = {
    "clear": "Clear-Host",
    "cls": "Clear-Host",
    "fc": "Format-Custom",
    "fl": "Format-List",
    "ft": "Format-Table",
    "fw": "Format-Wide",
    "oh": "Out-Host",
}
