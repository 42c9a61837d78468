$services = 1..20000 | ForEach-Object {
    [pscustomobject]@{ Computer = "srv$($_ % 250)"; Name = "service$($_ % 83)"; Status = ('Running', 'Stopped')[[int]($_ % 7 -eq 0)]; Mode = 'Auto' }
}
$stopped = $services | Where-Object { $_.Status -eq 'Stopped' -and $_.Mode -eq 'Auto' -and $_.Name -notlike '*9' }
$stopped | Group-Object Computer | Where-Object Count -ge 10 | Sort-Object Name |
    Select-Object -First 3 Name, @{ n = 'Services'; e = { ($_.Group.Name | Sort-Object -Unique) -join ',' } } |
    ForEach-Object { "$($_.Name) $($_.Services)" }
