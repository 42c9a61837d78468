$lines = foreach ($n in 1..8000) {
    $size = (40 + $n % 200) * 1GB; $free = $size * ($n % 97) / 100
    $percent = [math]::Round($free / $size * 100, 1)
    $state = if ($percent -lt 10) { 'Critical' } elseif ($percent -lt 25) { 'Warning' } else { 'OK' }
    '{0,-10} {1,8:N1} GB {2,6}% {3}' -f "srv$n", ($free / 1GB), $percent, $state
}
"$(($lines -like '*Critical').Count) $($lines[-1])"
