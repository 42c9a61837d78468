$failures = 0; $length = 0
foreach ($n in 1..30000) {
    $line = "2024-03-05 10:$($n % 60) host$($n % 9) sshd: Failed password for user$n from 10.0.$($n % 255).1"
    if ($line -match 'for (?<user>\w+) from (?<ip>[\d.]+)$') { $failures += $Matches.user.Length }
    $length += ($line -replace '\d+', '#').Length + ($line -split '\s+').Count
}
"$failures $length"
