$rows = foreach ($n in 1..6000) { "2025-01-$(10 + $n % 18) 0$($n % 10):15:00 GET /app/page$($n % 40) $((200, 200, 404, 500)[$n % 4]) $($n % 900)" }
$hits = $rows | ConvertFrom-Csv -Delimiter ' ' -Header Date, Time, Method, Path, Status, Taken |
    Select-Object Path, Status, @{ n = 'When'; e = { [datetime]::ParseExact("$($_.Date) $($_.Time)", 'yyyy-MM-dd HH:mm:ss', $null) } }, @{ n = 'Ms'; e = { [int]$_.Taken } }
$slow = $hits | Where-Object { $_.Status -ne '200' -and $_.When.Hour -ge 5 } | Sort-Object Ms, Path, When -Descending | Select-Object -First 3
$slow | ForEach-Object { '{0} {1} {2:MMdd}' -f $_.Path, $_.Ms, $_.When }
