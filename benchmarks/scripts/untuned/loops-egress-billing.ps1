# Prices each tenant's daily network egress against a tiered monthly tariff.
$tierSizes = 100, 900, 4000, 1000000
$tierRates = 0, 0.09, 0.07, 0.05
$revenue = 0.0
$largest = 0.0
$topTierMonths = 0
for ($tenant = 1; $tenant -le 1000; $tenant++) {
    foreach ($month in 1..12) {
        $gb = 0
        foreach ($day in 1..30) {
            $used = ($tenant * 31 + $day * 17 + $month * 7) % (20 + $tenant % 9 * 60)
            if ($day % 7 -lt 2) { $used = [math]::Ceiling($used / 3) }
            $gb += $used
        }
        $bill = 0.0
        $tier = 0
        do {
            $slice = [math]::Min([double]$gb, [double]$tierSizes[$tier])
            $bill += $slice * $tierRates[$tier]
            $gb -= $slice
            $tier++
        } until ($gb -le 0)
        if ($tier -eq 4) { $topTierMonths++ }
        if ($bill -gt $largest) { $largest = $bill }
        $revenue += $bill
    }
}
'Revenue {0:N2}, largest invoice {1:N2}' -f $revenue, $largest
"Invoices reaching the top tier: $topTierMonths"
