$counts = @{ web = 0; db = 0; other = 0 }
foreach ($n in 1..60000) {
    $name = ('web', 'sql', 'dc', 'app')[$n % 4] + $n
    switch -Wildcard ($name) { 'web*' { $counts.web++; break } 'sql*' { $counts.db++; break } default { $counts.other++ } }
}
"$($counts.web) $($counts.db) $($counts.other)"
