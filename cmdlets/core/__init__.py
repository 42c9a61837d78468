"""Commands by the module that declares them."""

COMMANDS: dict[str, tuple[str, ...]] = {
    "writing": (
        "Write-Output",
        "Write-Host",
        "Write-Error",
        "Write-Warning",
        "Write-Verbose",
        "Write-Debug",
        "Write-Information",
        "Write-Progress",
        "Read-Host",
    ),
    "running": ("Start-Sleep", "Invoke-Expression", "Set-StrictMode", "Get-PSCallStack", "Add-Type"),
    "workflow_data": ("Get-PSWorkflowData", "Set-PSWorkflowData"),
}

ALIASES: dict[str, str] = {
    "echo": "Write-Output",
    "write": "Write-Output",
    "sleep": "Start-Sleep",
    "iex": "Invoke-Expression",
    "gcs": "Get-PSCallStack",
}
