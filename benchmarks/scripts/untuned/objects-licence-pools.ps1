# Assigns software seats from departmental pools and values the idle ones.
$pools = foreach ($i in 1..1300) {
    $pool = New-Object PSObject -Property @{
        Name    = "pool$i"
        Seats   = 6 + $i % 9
        Price   = 12 + $i % 5 * 9
        Holders = [System.Collections.Generic.List[object]]::new()
    }
    Add-Member -InputObject $pool -MemberType ScriptProperty -Name Free -Value { $this.Seats - $this.Holders.Count }
    Add-Member -InputObject $pool -MemberType ScriptMethod -Name Assign -Value {
        if ($this.Free -le 0) { return $false }
        $this.Holders.Add($args[0])
        $true
    }
    $pool
}
$waiting = 0
for ($u = 0; $u -lt $pools.Count * 10; $u++) {
    $user = [pscustomobject]@{ Upn = "user$u@corp.example"; IdleDays = $u * 23 % 127 }
    if (-not $pools[$u % $pools.Count].Assign($user)) { $waiting++ }
}
$waste = 0
foreach ($pool in $pools) {
    $waste += ($pool.Holders.Where({ $_.IdleDays -gt 90 }).Count + $pool.Free) * $pool.Price
}
"Users waiting for a seat: $waiting; free seats: $(($pools.Free | Measure-Object -Sum).Sum)"
"Monthly cost of idle seats: $waste"
