function Invoke-WithRetry([scriptblock]$Action, [int]$Tries = 3) {
    for ($try = 1; $try -le $Tries; $try++) {
        try { return & $Action $try } catch { if ($try -eq $Tries) { throw } }
    }
}
function Get-Status($Id) {
    Invoke-WithRetry { param($Attempt) if (($Id + $Attempt) % 3) { Write-Error 'busy' -ErrorAction Stop }; $Attempt }
}
$attempts = 0
foreach ($id in 1..1000) { $attempts += Get-Status $id }
$attempts
