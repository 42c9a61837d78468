$report = @()
foreach ($n in 1..15000) { $report += [pscustomobject]@{ Id = $n; State = 'ok' } }
$list = [System.Collections.Generic.List[int]]::new()
foreach ($row in $report) { $list.Add($row.Id) }
"$($report.Count) $($list[-1])"
