function Get-Fee([int]$Cores, [double]$Rate) { if ($Cores -gt 8) { return $Cores * $Rate * 0.9 }; $Cores * $Rate }
$total = 0
foreach ($n in 1..40000) { $total += Get-Fee -Cores ($n % 16) -Rate 0.25 }
[math]::Round($total)
