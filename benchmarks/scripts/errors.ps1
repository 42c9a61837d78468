function Test-Port($Port) { if ($Port % 3 -eq 0) { throw "port $Port is closed" }; $true }
$open = 0; $length = 0
foreach ($port in 1..9000) { try { if (Test-Port $port) { $open++ } } catch { $length += $_.Exception.Message.Length } }
"$open $length"
