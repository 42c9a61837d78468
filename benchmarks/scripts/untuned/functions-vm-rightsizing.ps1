# Recommends a VM size from observed peak use and totals the monthly saving.
function Get-RequiredCores([int]$Cores, [double]$PeakPercent, [double]$Headroom = 1.25) {
    [math]::Ceiling($Cores * $PeakPercent / 100 * $Headroom)
}
function Select-Size($Needed) {
    foreach ($size in 2, 4, 8, 16, 32) { if ($size -ge $Needed) { return $size } }
    return 64
}
function Get-MonthlyCost {
    [CmdletBinding()]
    param(
        [Parameter(Mandatory)][int]$Cores,
        [ValidateSet('Linux', 'Windows')][string]$OS = 'Linux',
        [switch]$Reserved
    )
    $rate = if ($OS -eq 'Windows') { 0.092 } else { 0.048 }
    if ($Reserved) { $rate *= 0.62 }
    [math]::Round($Cores * $rate * 730, 2)
}
$saving = 0.0
$smaller = 0
$larger = 0
foreach ($vm in 1..5000) {
    $cores = (4, 8, 16, 32)[$vm % 4]
    $terms = @{ OS = ('Linux', 'Windows', 'Linux')[$vm % 3]; Reserved = ($vm % 5 -eq 0) }
    $new = Select-Size (Get-RequiredCores -Cores $cores -PeakPercent (5 + $vm * 29 % 89))
    $saving += (Get-MonthlyCost -Cores $cores @terms) - (Get-MonthlyCost -Cores $new @terms)
    if ($new -lt $cores) { $smaller++ } elseif ($new -gt $cores) { $larger++ }
}
"Shrink $smaller VMs, grow $larger"
'Net monthly saving: {0:N2}' -f $saving
