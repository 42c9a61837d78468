<#
.SYNOPSIS
    Patches a virtual machine, restarts it and tells the team. The machine is a folder.
.DESCRIPTION
    Downloading again is harmless, but a second restart or a second message is not, so a checkpoint
    follows each of those. If the message cannot be sent, the job suspends, and a resume tries only
    the message again.
.EXAMPLE
    sma run samples/Update-VM.ps1 -Name web01
#>
workflow Update-VM {
    param(
        [string] $Name = 'web01',
        [string[]] $Patches = ('KB5031356', 'KB5032189'),
        [string] $Folder = 'sample-output'
    )

    $ErrorActionPreference = 'Stop'
    $machine = Join-Path $Folder $Name
    $null = New-Item -ItemType Directory -Path $machine -Force

    foreach ($patch in $Patches) {
        Set-Content -Path (Join-Path $machine "$patch.msu") -Value "The contents of $patch"
        "Downloaded $patch"
    }
    Add-Content -Path (Join-Path $machine 'restarts.log') -Value "Restarted at $(Get-Date -Format s)"
    "Restarted $Name"
    Checkpoint-Workflow

    Add-Content -Path (Join-Path $Folder 'team.txt') -Value "$Name now has $($Patches -join ' and ')."
    'Told the team'
    Checkpoint-Workflow

    "$Name is up to date"
}
