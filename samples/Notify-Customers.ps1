<#
.SYNOPSIS
    Sends each customer on a list a notice, and then tells management. A notice is a file.
.DESCRIPTION
    No checkpoint comes between reading the list and notifying, so the two repeat together: correct
    the list, resume, and the job reads it afresh. Once past the first checkpoint, no customer is
    notified again.
.EXAMPLE
    sma run samples/Notify-Customers.ps1
#>
workflow Notify-Customers {
    param(
        [string] $List = (Join-Path $PSScriptRoot 'customers.csv'),
        [string] $Folder = 'sample-output'
    )

    $ErrorActionPreference = 'Stop'
    $outbox = Join-Path $Folder 'outbox'
    $null = New-Item -ItemType Directory -Path $outbox -Force

    $customers = @(Import-Csv -Path $List)
    foreach ($customer in $customers) {
        if ($customer.Email -notmatch '^[\w.+-]+@[\w.-]+$') {
            throw "$($customer.Name) has no usable address. Correct $List and resume the job."
        }
        $notice = "Dear $($customer.Name), the service will be down on Saturday from 02:00 to 03:00."
        Set-Content -Path (Join-Path $outbox "$($customer.Email).txt") -Value $notice
        "Notified $($customer.Name)"
    }
    Checkpoint-Workflow

    Add-Content -Path (Join-Path $Folder 'management.txt') -Value "$($customers.Count) customers were notified."
    'Told management'
    Checkpoint-Workflow
}
