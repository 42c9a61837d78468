# Prices each tenant's daily outbound traffic against a tiered monthly rate card.
$tenantCount = 5000
$limits = 100, 10240, 51200, [int]::MaxValue
$rates = 0d, 0.087d, 0.083d, 0.07d
$revenue = [decimal[]]::new($limits.Count)
[decimal]$largest = 0
$largestTenant = 0
foreach ($tenant in 1..$tenantCount) {
    [decimal]$invoice = 0
    $used = 0; $tier = 0
    for ($day = 1; $day -le 30; $day++) {
        $gb = ($tenant * 37 + $day * 101) % (40 + ($tenant % 17) * 310)
        while ($gb -gt 0) {
            $take = [Math]::Min($gb, $limits[$tier] - $used)
            $charge = $take * $rates[$tier]
            $revenue[$tier] += $charge
            $invoice += $charge
            $used += $take
            $gb -= $take
            if ($used -ge $limits[$tier]) { $tier++ }
        }
    }
    $invoice = [decimal]::Round($invoice, 2, [MidpointRounding]::AwayFromZero)
    if ($invoice -gt $largest) { $largest, $largestTenant = $invoice, $tenant }
}
1..3 | ForEach-Object { 'Tier {0}: {1:F2}' -f $_, $revenue[$_] }
"Largest invoice: $largest (tenant $largestTenant)"
