$today = [datetime]'2024-06-30'; $kept = [ordered]@{ Daily = 0; Weekly = 0; Monthly = 0; Deleted = 0 }
$names = foreach ($n in 0..19999) { "db$($n % 20)_$($today.AddDays(-[math]::Floor($n / 20)).ToString('yyyyMMdd')).bak" }
foreach ($name in $names) {
    if ($name -notmatch '_(\d{8})\.bak$') { continue }
    $taken = [datetime]::ParseExact($Matches[1], 'yyyyMMdd', $null)
    $age = ($today - $taken).Days
    $class = switch ($true) {
        { $age -le 14 } { 'Daily'; break }
        { $age -le 90 -and $taken.DayOfWeek -eq 'Sunday' } { 'Weekly'; break }
        { $taken.Day -eq 1 } { 'Monthly'; break }
        default { 'Deleted' }
    }
    $kept[$class]++
}
$kept.Values -join ' '
