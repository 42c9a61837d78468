<#
.SYNOPSIS
    Stages a release, waits for a person's approval, and then publishes it.
.DESCRIPTION
    Suspend-Workflow is the approval gate. No process runs while the job waits, for however long.
    Resume the job to approve, or stop it to decline.
.EXAMPLE
    sma run samples/Publish-Release.ps1 -Version 2.4.0
    sma job resume ID --label Approval --note 'Change 1042 is approved'
#>
workflow Publish-Release {
    param(
        [string] $Version = '1.0.0',
        [string] $Folder = 'sample-output'
    )

    $ErrorActionPreference = 'Stop'
    $null = New-Item -ItemType Directory -Path $Folder -Force
    $staged = Join-Path $Folder 'staged.txt'

    Set-Content -Path $staged -Value "Release $Version"
    "Staged $Version, and waiting for approval"
    Suspend-Workflow -Label 'Approval'

    Copy-Item -Path $staged -Destination (Join-Path $Folder 'live.txt')
    "Published $Version"
}
