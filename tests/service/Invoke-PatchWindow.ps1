<#
    Patches the web farm inside a maintenance window. It holds the job while the backup runs, and then reports.
    Written for SMA, and kept as it was there.
#>
[CmdletBinding()]
param(
    [string] $WebServiceEndpoint = 'https://sma01.contoso.example',
    [int] $Port = 9090,
    [string[]] $Servers = @('web01', 'web02', 'web03')
)

$ErrorActionPreference = 'Stop'
$sma = @{ WebServiceEndpoint = $WebServiceEndpoint; Port = $Port }

function Wait-SmaJobStatus([Guid] $JobId, [string[]] $Status) {
    do {
        Start-Sleep -Milliseconds 20
        $job = Get-SmaJob @sma -Id $JobId
        if ($job.JobStatus -in 'Failed', 'Stopped') { throw "Job $JobId ended: $($job.JobException)" }
    } until ($Status -contains $job.JobStatus)
    return $job
}

function Get-SmaJobText([Guid] $JobId, [string] $Stream) {
    Get-SmaJobOutput @sma -Id $JobId -Stream $Stream | ForEach-Object { $_.StreamText.Trim() }
}

$runbook = Get-SmaRunbook @sma -Name 'Install-Patches'
if (-not $runbook.PublishedRunbookVersionID) { throw 'Install-Patches is not published.' }

$jobId = Start-SmaRunbook @sma -Id $runbook.RunbookID.Guid -Parameters @{ Servers = $Servers; Reboot = $true }
while (-not (Get-SmaJobText $jobId Output)) { Start-Sleep -Milliseconds 20 }

Suspend-SmaJob @sma -Id $jobId
"Backup due: $((Get-SmaJob @sma -Id $jobId).JobStatus)"
Set-Content -Path 'backup.lock' -Value $jobId
$job = Wait-SmaJobStatus $jobId Suspended
"Held after: $((Get-SmaJobText $jobId Output) -join ', ')"

$job | Resume-SmaJob @sma
$job = Wait-SmaJobStatus $jobId Completed
"Finished: $((Get-SmaJobText $jobId Output) -join ', ')"
"Warnings: $($job.WarningCount) ($(Get-SmaJobText $jobId Warning)); in order: $($job.StartTime -le $job.EndTime)"
