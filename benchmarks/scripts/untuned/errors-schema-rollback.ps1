# Runs simulated database migrations and rolls back those that fail part-way.
function Invoke-MigrationStep([int]$Database, [string]$Step) {
    if ($Step -eq 'Backup' -and $Database % 7 -eq 0) { throw [System.IO.IOException]::new("No backup space for db$Database") }
    if ($Step -eq 'Alter' -and $Database % 3 -eq 0) { throw [System.InvalidOperationException]::new("Table locked in db$Database") }
    if ($Step -eq 'Verify' -and $Database % 5 -eq 0) { throw "Row counts differ in db$Database" }
}
$migrated = $postponed = $undone = $locksReleased = 0
$problems = [System.Collections.Generic.List[string]]::new()
foreach ($db in 1..7000) {
    $done = [System.Collections.Stack]::new()
    try {
        try {
            foreach ($step in 'Backup', 'Alter', 'Verify') { Invoke-MigrationStep $db $step; $done.Push($step) }
            $migrated++
        }
        catch [System.IO.IOException] { $postponed++ }
        catch {
            while ($done.Count) { $null = $done.Pop(); $undone++ }
            throw
        }
        finally { $locksReleased++ }
    }
    catch { $problems.Add($_.Exception.Message) }
}
"Migrated: $migrated; postponed: $postponed; rolled back: $($problems.Count)"
"Steps undone: $undone; locks released: $locksReleased"
"First problem: $($problems[0])"
