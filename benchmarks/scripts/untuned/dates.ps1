$now = Get-Date '2025-02-10 09:00'; $counts = @{}
foreach ($n in 1..8000) {
    $set = Get-Date -Date $now.AddHours(-$n * 3)
    $expires = $set.AddDays(90)
    $left = (New-TimeSpan -Start $now -End $expires).Days
    if ($left -ge 0 -and $left -le 14) { $last = "Your password expires on $($expires.ToString('dddd d MMMM yyyy'))." }
    $counts[(Get-Date $expires -Format 'yyyy-MM')] += 1
}
$counts.Count; $last
