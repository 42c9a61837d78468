$needs = @{}; $waiting = @{}
foreach ($n in 1..8000) { $needs["svc$n"] = [Collections.Generic.List[string]]::new(); $waiting["svc$n"] = 0 }
foreach ($n in 2..8000) {
    foreach ($divisor in 2, 3) { $needs["svc$([math]::Ceiling($n / $divisor))"].Add("svc$n"); $waiting["svc$n"] += 1 }
}
$ready = [Collections.Generic.Queue[string]]::new(); $ready.Enqueue('svc1'); $started = 0
while ($ready.Count -gt 0) {
    $started++
    foreach ($next in $needs[$ready.Dequeue()]) { $waiting[$next] -= 1; if ($waiting[$next] -eq 0) { $ready.Enqueue($next) } }
}
$started
