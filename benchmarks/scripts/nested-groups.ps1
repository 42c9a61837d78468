$members = @{}
foreach ($n in 1..1500) { $members["group$n"] = @("user$n", "user$($n * 7 % 900)", "group$($n * 2)", "group$($n * 3 % 1500 + 1)") }
$total = 0
foreach ($root in 1..25) {
    $seen = [System.Collections.Generic.HashSet[string]]::new()
    $waiting = [System.Collections.Generic.Queue[string]]::new()
    $waiting.Enqueue("group$root")
    while ($waiting.Count) {
        foreach ($member in $members[$waiting.Dequeue()]) {
            if (-not $seen.Add($member)) { continue }
            if ($member -like 'group*') { $waiting.Enqueue($member) } else { $total++ }
        }
    }
}
$total
