"""Commands by the module that declares them."""

COMMANDS: dict[str, tuple[str, ...]] = {
    "add_member": ("Add-Member", "Update-TypeData", "Remove-TypeData"),
    "compare": ("Compare-Object",),
    "for_each": ("ForEach-Object",),
    "get_member": ("Get-Member",),
    "group": ("Group-Object",),
    "measure": ("Measure-Object",),
    "new": ("New-Object",),
    "select": ("Select-Object",),
    "sort": ("Sort-Object", "Get-Unique"),
    "tee": ("Tee-Object",),
    "update_list": ("Update-List",),
    "where": ("Where-Object",),
}

ALIASES: dict[str, str] = {
    "%": "ForEach-Object",
    "?": "Where-Object",
    "compare": "Compare-Object",
    "diff": "Compare-Object",
    "foreach": "ForEach-Object",
    "gm": "Get-Member",
    "group": "Group-Object",
    "gu": "Get-Unique",
    "measure": "Measure-Object",
    "select": "Select-Object",
    "sort": "Sort-Object",
    "tee": "Tee-Object",
    "where": "Where-Object",
}
