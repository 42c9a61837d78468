# Compares DHCP leases with the reservation list and exports the conflicts.
$devices = 1..22000
$leaseText = @('IPAddress,ClientId,HostName,Description') + @(foreach ($i in $devices) {
    '10.8.{0}.{1},00-50-56-{2:X6},dev{2},"Floor {3}, desk {2}"' -f ($i -shr 8), ($i -band 255), $i, ($i % 7)
})
$reservationText = foreach ($i in $devices) {
    if ($i % 5) { '10.8.{0}.{1}|00-50-56-{2:X6}' -f ($i -shr 8), ($i -band 255), $(if ($i % 13) { $i } else { $i + 1 }) }
}
$reserved = @{}
$reservationText | ConvertFrom-Csv -Delimiter '|' -Header IP, Mac | ForEach-Object { $reserved[$_.IP] = $_.Mac }
$leases = $leaseText | ConvertFrom-Csv
$dynamic = 0
$conflicts = foreach ($lease in $leases) {
    if (-not $reserved.ContainsKey($lease.IPAddress)) { $dynamic++; continue }
    if ($reserved[$lease.IPAddress] -ne $lease.ClientId) {
        [pscustomobject]@{ Host = $lease.HostName; IP = $lease.IPAddress; Location = $lease.Description }
    }
}
$export = $conflicts | Sort-Object Host | ConvertTo-Csv -NoTypeInformation
"Leases: $($leases.Count); dynamic: $dynamic; conflicts: $($export.Count - 1)"
"First row: $($export[1])"
