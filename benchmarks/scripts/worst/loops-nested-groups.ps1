# Expands nested security groups for every user and flags oversized Kerberos tokens.
$userCount = 5000
$memberOf = @{}
for ($g = 0; $g -lt 600; $g++) {
    $parents = @()
    if ($g -gt 4) { $parents += "SG-$([math]::Floor($g / 2))" }
    if ($g % 3 -eq 0) { $parents += "SG-$(($g * 7 + 11) % 600)" }
    $memberOf["SG-$g"] = $parents
}
$bloated = 0; $admins = 0; $memberships = 0
foreach ($user in 1..$userCount) {
    $seen = [System.Collections.Generic.HashSet[string]]::new()
    $pending = [System.Collections.Generic.Queue[string]]::new()
    foreach ($k in 1..(2 + $user % 5)) { $pending.Enqueue("SG-$(($user * 31 + $k * 97) % 600)") }
    do {
        $group = $pending.Dequeue()
        if ($seen.Add($group)) {
            foreach ($parent in $memberOf[$group]) { $pending.Enqueue($parent) }
        }
    } until ($pending.Count -eq 0)
    $memberships += $seen.Count
    if (1200 + 40 * $seen.Count -gt 3KB) { $bloated++ }
    if ($seen.Contains('SG-53')) { $admins++ }
}
"Effective memberships: $memberships"
"Tokens above 3 KB: $bloated of $userCount"
"Indirect or direct server admins: $admins"
