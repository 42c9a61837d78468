# Plans a year of maintenance windows relative to the second Tuesday of each month.
$freezeDays = '2025-04-18', '2025-06-19', '2025-11-14', '2025-12-12' | ForEach-Object { [datetime]$_ }
$downtime = [timespan]::Zero
$moved = 0
$overnight = 0
$latest = [datetime]::MinValue
foreach ($group in 1..1300) {
    $length = New-TimeSpan -Hours (1 + $group % 4) -Minutes 30
    foreach ($month in 1..12) {
        $day = [datetime]::new(2025, $month, 8)
        while ($day.DayOfWeek -ne 'Tuesday') { $day = $day.AddDays(1) }
        $start = $day.AddDays(1 + $group % 11).AddHours(18 + $group % 6)
        $planned = $start
        while ($freezeDays -contains $start.Date -or $start.DayOfWeek -in 'Sunday', 'Monday') { $start = $start.AddDays(1) }
        if ($start -ne $planned) { $moved++ }
        $end = $start + $length
        if ($end.Date -gt $start.Date) { $overnight++ }
        if ($end -gt $latest) { $latest = $end }
        $downtime += $end - $start
    }
}
"Windows moved: $moved; running past midnight: $overnight"
'Total {0:N1} hours, last ends {1:yyyy-MM-dd HH:mm}' -f $downtime.TotalHours, $latest
