$seen = @{}
foreach ($n in 1..150000) {
    $key = "user$($n % 5000)"
    if ($seen.ContainsKey($key)) { $seen[$key]++ } else { $seen[$key] = 1 }
}
$total = 0
foreach ($entry in $seen.GetEnumerator()) { $total += $entry.Value }
"$($seen.Count) $total"
