$length = 0
foreach ($n in 1..2000) {
    $body = [ordered]@{
        name = "vm$n"; location = 'westeurope'; tags = [ordered]@{ owner = "team$($n % 9)"; cost = $n * 1.5 }
        disks = @(1..3 | ForEach-Object { [ordered]@{ lun = $_; sizeGB = 128 * $_ } })
    } | ConvertTo-Json -Depth 5
    $reply = ConvertFrom-Json $body
    $reply.tags.owner = $reply.tags.owner.ToUpper()
    $length += ($reply | ConvertTo-Json -Depth 5 -Compress).Length + $reply.disks[2].sizeGB
}
$length
