function Write-Log([string]$Path, [int]$Number, [string]$Message, [string]$Level = 'INFO') {
    Add-Content -Path $Path -Value ('{0:d6} [{1,-5}] {2}' -f $Number, $Level, $Message)
}
$file = Join-Path $PWD 'audit.log'
Remove-Item $file -ErrorAction SilentlyContinue
foreach ($n in 1..2500) {
    $folder = Join-Path $PWD "share$($n % 40)"
    if (Test-Path $folder) { Write-Log $file $n "Found $(Split-Path $folder -Leaf)" } else { Write-Log $file $n "No $folder" WARN }
}
(Get-Content $file | Where-Object { $_ -match '\[WARN' } | Measure-Object).Count
