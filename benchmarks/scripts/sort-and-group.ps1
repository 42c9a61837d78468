$events = foreach ($n in 1..20000) { [pscustomobject]@{ Source = "app$(($n * 7919) % 50)"; Level = ($n * 31) % 5; Id = ($n * 104729) % 100003 } }
$top = $events | Group-Object Source | Sort-Object Count, Name -Descending | Select-Object -First 1
$sorted = $events | Sort-Object Level, Id
"$($top.Name) $($top.Count) $($sorted[0].Id) $($sorted[-1].Id)"
