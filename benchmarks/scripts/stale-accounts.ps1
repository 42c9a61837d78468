$today = [datetime]'2025-06-01'
$accounts = foreach ($n in 1..6000) {
    [pscustomobject]@{ Sam = "u$n"; Enabled = $n % 9 -ne 0; LastLogon = $today.AddDays(-($n % 400)); Unit = "OU$($n % 12)" }
}
$stale = $accounts | Where-Object { $_.Enabled -and $_.LastLogon -lt $today.AddDays(-90) }
$stale | Group-Object Unit | Sort-Object Name | ForEach-Object { "$($_.Name) $($_.Count)" }
