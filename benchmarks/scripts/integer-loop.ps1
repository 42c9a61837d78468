$sum = 0
for ($i = 0; $i -lt 1000000; $i++) { if ($i % 3 -eq 0) { $sum = ($sum + $i) % 65521 } }
$sum
