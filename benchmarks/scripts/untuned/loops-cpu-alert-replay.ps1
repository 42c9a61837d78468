# Replays a day of per-minute CPU samples to see how often an alert rule would fire.
$hostCount = 240
$threshold = 85
$alerts = 0
$longest = 0
$noisyHosts = @()
foreach ($h in 1..$hostCount) {
    $load = 30 + $h % 50
    $seed = $h * 101
    $streak = 0
    $fired = 0
    for ($minute = 0; $minute -lt 1440; $minute++) {
        $seed = ($seed * 75 + 74) % 65537
        $load += $seed % 11 - 5
        if ($load -gt 100) { $load = 100 } elseif ($load -lt 2) { $load = 2 }
        if ($load -lt $threshold) { $streak = 0; continue }
        $streak++
        if ($streak -eq 10) { $fired++ }
        if ($streak -gt $longest) { $longest = $streak }
    }
    $alerts += $fired
    if ($fired -ge 8) { $noisyHosts += "srv$h" }
}
"Alerts fired: $alerts on $hostCount hosts"
"Longest breach: $longest minutes; noisy hosts: $($noisyHosts.Count)"
