<#
.SYNOPSIS
    Creates a mailbox for each user. A mailbox is a line in a file.
.DESCRIPTION
    While $PSPersistPreference is true, a checkpoint follows every activity. Interrupt the job as you
    like: a resume goes on in the middle of the loop, and at most the one activity that was cut off
    runs again.
.EXAMPLE
    sma run samples/New-Mailboxes.ps1
#>
workflow New-Mailboxes {
    param(
        [string[]] $Users = ('ana', 'ben', 'chen', 'dara', 'eli', 'femi'),
        [int] $PauseMilliseconds = 500,
        [string] $Folder = 'sample-output'
    )

    $ErrorActionPreference = 'Stop'
    $null = New-Item -ItemType Directory -Path $Folder -Force
    $directory = Join-Path $Folder 'mailboxes.txt'
    $created = 0

    $PSPersistPreference = $true
    foreach ($user in $Users) {
        Add-Content -Path $directory -Value "$user@contoso.example"
        $created++
        "Created a mailbox for $user"
        Start-Sleep -Milliseconds $PauseMilliseconds
    }
    $PSPersistPreference = $false

    "Created $created mailboxes"
}
