$items = foreach ($n in 1..5000) { [ordered]@{ id = $n; name = "disk$n"; tags = 'a', 'b'; size = @{ gb = $n % 512 } } }
$back = $items | ConvertTo-Json -Depth 5 | ConvertFrom-Json
$small = 0
foreach ($n in 1..2000) { $small += ('{"state":"ok","code":200}' | ConvertFrom-Json).code }
"$($back.Count) $(($back.size.gb | Measure-Object -Sum).Sum) $small"
