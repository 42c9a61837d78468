function Get-PatchTuesday([int]$Year, [int]$Month) {
    $day = Get-Date -Year $Year -Month $Month -Day 8 -Hour 0 -Minute 0 -Second 0 -Millisecond 0
    while ($day.DayOfWeek -ne 'Tuesday') { $day = $day.AddDays(1) }
    $day
}
$rings = [ordered]@{ Test = 2; Pilot = 5; Broad = 11 }
$windows = foreach ($year in 1900..2099) {
    foreach ($month in 1..12) {
        $tuesday = Get-PatchTuesday $year $month
        foreach ($ring in $rings.Keys) { '{0} {1:yyyy-MM-dd HH:mm}' -f $ring, $tuesday.AddDays($rings[$ring]).AddHours(22) }
    }
}
$windows.Count; $windows[-1]
