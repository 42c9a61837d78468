$hosts = 1..24 | ForEach-Object { [pscustomobject]@{ Name = "hv$_"; FreeGB = 1024 + 16 * $_; Guests = @() } }
foreach ($n in 1..1500) {
    $need = 2, 4, 8, 16, 32 | Select-Object -Index ($n % 5)
    $target = $hosts | Where-Object FreeGB -ge $need | Sort-Object FreeGB, Name -Descending | Select-Object -First 1
    $target.FreeGB -= $need
    $target.Guests += "vm$n"
}
($hosts | ForEach-Object { $_.Guests.Count }) -join ' '
