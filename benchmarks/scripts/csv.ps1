1..30000 | ForEach-Object { [pscustomobject]@{ Id = $_; Mail = "user$_@example.org"; Note = 'a, "b"' } } | Export-Csv users.csv
$rows = Import-Csv users.csv | Where-Object { [int]$_.Id % 10 -eq 0 }
"$($rows.Count) $($rows[-1].Mail)"
