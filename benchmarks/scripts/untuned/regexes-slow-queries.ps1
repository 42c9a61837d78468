# Normalises a slow-query log into fingerprints and finds the most costly statement.
$tables = 'orders', 'customers', 'invoices', 'stock', 'audit'
$log = foreach ($i in 1..650) {
    $table = $tables[$i % 5]
    $sql = switch ($i % 3) {
        0 { "SELECT * FROM $table  WHERE id IN ($i, $($i + 4), $($i + 9))" }
        1 { "update $table SET note = 'batch $i' WHERE id = $i" }
        2 { "SELECT a.id FROM $table a JOIN regions r ON r.id = a.region WHERE a.total > $i.50" }
    }
    "[$(4000 + $i % 90)] app@sales LOG: duration: $(200 + $i * 61 % 3001).25 ms statement: $sql"
}
$cost = @{}
$tableReferences = 0
$tablePattern = [regex]::new('\b(?:from|join|update)\s+(\w+)', 'IgnoreCase')
foreach ($line in $log) {
    if ($line -notmatch 'duration: (?<ms>[\d.]+) ms statement: (?<sql>.+)$') { continue }
    $ms = [double]$Matches.ms
    $shape = $Matches.sql -replace "'[^']*'", '?' -replace '\b\d+(\.\d+)?\b', '?' -replace '\(\?(, \?)*\)', '(...)' -replace '\s{2,}', ' '
    $shape = [regex]::Replace($shape, '^\w+', { $args[0].Value.ToUpper() })
    $tableReferences += $tablePattern.Matches($shape).Count
    $cost[$shape] += $ms
}
$top = $cost.GetEnumerator() | Sort-Object Value, Name -Descending | Select-Object -First 1
"Fingerprints: $($cost.Count); table references: $tableReferences"
'{0:N0} ms: {1}' -f $top.Value, $top.Name
