# Which hours of a week have too few people on call.
$shifts = foreach ($person in 0..79) { @{ Name = "engineer$person"; Start = $person * 17 % 168; Hours = 8 + $person % 5 } }
$thin = @()
foreach ($week in 1..6) {
    for ($hour = 0; $hour -lt 168; $hour++) {
        $present = 0
        foreach ($shift in $shifts) {
            $since = ($hour - $shift.Start - $week + 336) % 168
            if ($since -lt $shift.Hours) { $present++ }
        }
        if ($present -lt 4) { $thin += "week $week hour $hour" }
    }
}
$thin.Count
