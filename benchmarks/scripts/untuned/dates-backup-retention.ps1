# Applies daily, weekly and monthly retention rules to a list of restore points.
$culture = [cultureinfo]::InvariantCulture
$asOf = [datetime]'2025-06-30'
$points = foreach ($i in 1..65000) { $asOf.AddHours(-($i * 37 % 13001)).ToString('yyyyMMdd_HHmmss', $culture) }
$kept = [ordered]@{ Daily = 0; Weekly = 0; Monthly = 0 }
$pruned = 0
$oldest = $asOf
$nextExpiry = [datetime]::MaxValue
foreach ($stamp in $points) {
    $taken = [datetime]::ParseExact($stamp, 'yyyyMMdd_HHmmss', $culture)
    if ($taken.Day -eq [datetime]::DaysInMonth($taken.Year, $taken.Month)) { $rule = 'Monthly'; $expires = $taken.AddMonths(12) }
    elseif ($taken.DayOfWeek -eq 'Sunday') { $rule = 'Weekly'; $expires = $taken.AddDays(56) }
    else { $rule = 'Daily'; $expires = $taken + [timespan]::FromDays(14) }
    if (($expires - $asOf).TotalHours -le 0) { $pruned++; continue }
    $kept[$rule]++
    if ($taken -lt $oldest) { $oldest = $taken }
    if ($expires -lt $nextExpiry) { $nextExpiry = $expires }
}
"Kept $($kept.Daily) daily, $($kept.Weekly) weekly, $($kept.Monthly) monthly; pruned $pruned"
'Oldest kept: {0:yyyy-MM-dd}; next expiry: {1:yyyy-MM-dd HH:mm}' -f $oldest, $nextExpiry
