$machines = foreach ($n in 1..30000) { [pscustomobject]@{ Name = "vm$n"; Zone = "z$($n % 7)"; Cores = $n % 16 + 1 } }
$big = $machines | Where-Object Cores -gt 4 | Select-Object Name, Zone, @{ Name = 'Memory'; Expression = { $_.Cores * 4 } }
"$($big.Count) $(($big | Measure-Object Memory -Sum).Sum)"
