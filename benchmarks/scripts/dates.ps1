$start = [datetime]'2024-01-01'; $working = 0; $length = 0
foreach ($n in 1..20000) {
    $day = $start.AddHours($n * 5)
    if ($day.DayOfWeek -notin 'Saturday', 'Sunday' -and ($day - $start).TotalDays -gt 30) { $working++ }
    $length += (Get-Date $day -Format 'yyyy-MM-dd HH:mm').Length
}
"$working $length"
