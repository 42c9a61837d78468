(1..100000 | Where-Object { $_ % 2 -eq 0 } | ForEach-Object { $_ * 3 } | Measure-Object -Sum).Sum
