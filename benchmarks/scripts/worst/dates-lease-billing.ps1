# Prorated monthly billing for leased equipment
$contractCount = 38000
$billed = [decimal]0; $invoices = 0; $weeks = @{}
for ($c = 1; $c -le $contractCount; $c++) {
    [datetime]$from = '{0}-{1:00}-{2:00}' -f (2019 + $c % 5), (1 + $c % 12), (1 + $c % 28)
    $until = $from.AddYears(1).AddDays($c % 200)
    $cursor = $from
    while ($cursor -lt $until) {
        $next = $cursor.AddDays(1 - $cursor.Day).AddMonths(1)
        if ($next -gt $until) { $next = $until }
        $share = [decimal]$next.Subtract($cursor).Days / [datetime]::DaysInMonth($cursor.Year, $cursor.Month)
        $billed += [decimal]::Round(89.90d * $share, 2)
        $invoices++
        $cursor = $next
    }
    $weeks[[System.Globalization.ISOWeek]::GetWeekOfYear($until)]++
}
"Invoices: $invoices, billed: $billed"
"Return weeks: $($weeks.Count), in week 10: $($weeks[10])"
