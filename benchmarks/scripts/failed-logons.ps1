$lines = foreach ($n in 1..30000) {
    $verdict = if ($n % 5) { 'Accepted' } else { 'Failed' }
    "Mar {0,2} 10:{1:d2}:07 gate sshd[{2}]: $verdict password for user{3} from 10.0.{4}.9 port 22" -f ($n % 28 + 1), ($n % 60), $n, ($n % 90), ($n % 13)
}
Set-Content auth.log $lines
Select-String -Path auth.log -Pattern 'Failed password for (?<user>\S+) from (?<address>[\d.]+)' |
    ForEach-Object { $_.Matches[0].Groups['address'].Value } |
    Group-Object -NoElement | Sort-Object Count, Name | Select-Object -Last 2 | ForEach-Object { "$($_.Name) $($_.Count)" }
