function Write-Log([string]$Message, [string]$Level = 'INFO') {
    $script:count++
    Add-Content -Path $script:file -Value ('{0:d6} [{1,-5}] {2}' -f $script:count, $Level, $Message)
}
$script:count = 0; $script:file = Join-Path $PWD 'audit.log'
Remove-Item $file -ErrorAction SilentlyContinue
foreach ($n in 1..2500) {
    $folder = Join-Path $PWD "share$($n % 40)"
    if (Test-Path $folder) { Write-Log "Found $(Split-Path $folder -Leaf)" } else { Write-Log "No share$($n % 40)" WARN }
}
(Get-Content $file | Where-Object { $_ -match '\[WARN' } | Measure-Object).Count
