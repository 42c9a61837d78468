# Finds the programs using the most memory across a terminal server farm.
filter Skip-SystemSession { if ($_.SessionId -ne 0) { $_ } }
$programs = 'chrome', 'outlook', 'excel', 'teams', 'svchost', 'acrobat', 'sapgui', 'winword', 'explorer'
$processes = 1..10000 | ForEach-Object {
    [pscustomobject]@{
        Server     = 'RDS{0:00}' -f ($_ % 31)
        Name       = $programs[$_ % 9]
        SessionId  = $_ % 14
        WorkingSet = (20 + $_ * 97 % (300 + $_ % 9 * 110)) * 1MB
    }
}
$heavy = $processes | Skip-SystemSession | Where-Object WorkingSet -gt 150MB |
    Select-Object Server, Name, @{ n = 'GB'; e = { $_.WorkingSet / 1GB } }
$top = $heavy | Group-Object Name |
    Select-Object Name, Count, @{ n = 'GB'; e = { ($_.Group | Measure-Object GB -Sum).Sum } } |
    Sort-Object GB, Name -Descending | Select-Object -First 3
$busiest = $heavy | Group-Object Server -NoElement | Sort-Object Count, Name | Select-Object -Last 1
"Heavy processes: $($heavy.Count); most on $($busiest.Name) ($($busiest.Count))"
$top | ForEach-Object {
    '{0}: {1} instances, {2:N1} GB' -f $_.Name, $_.Count, $_.GB
}
