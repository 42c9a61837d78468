$owners = 1..20 | ForEach-Object { [pscustomobject]@{ Id = $_; Name = "owner$_" } }
$length = 0
foreach ($n in 1..3000) {
    $length += ($owners | Where-Object { $_.Id -eq ($n % 20 + 1) } | Select-Object -First 1).Name.Length
}
$length
