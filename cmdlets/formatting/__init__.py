"""Commands by the module that declares them."""

COMMANDS: dict[str, tuple[str, ...]] = {
    "formats": ("Format-List", "Format-Table", "Format-Wide"),
    "outputs": ("Clear-Host", "Out-Default", "Out-Host", "Out-Null", "Out-String"),
}

ALIASES: dict[str, str] = {
    "clear": "Clear-Host",
    "cls": "Clear-Host",
    "fl": "Format-List",
    "ft": "Format-Table",
    "fw": "Format-Wide",
    "oh": "Out-Host",
}
