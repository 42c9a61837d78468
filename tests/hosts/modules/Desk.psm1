# A module with a sign-in that smaflow does not know. Its manifest's TypesToProcess sends it to the real PowerShell.
function Connect-Desk([string] $Queue) { $script:Queue = $Queue }

function Get-Ticket {
    [CmdletBinding()]
    param()
    if ($script:Queue) { "ticket of $script:Queue" } else { Write-Error 'Not connected.' }
}

function Get-DeskProcess { $PID }

function Find-Ticket($Filter) { if ($Filter -is [scriptblock]) { & $Filter } else { $ExecutionContext.InvokeCommand.ExpandString($Filter) } }
