# Reviews exported scheduled task definitions for privileged tasks that run from unsafe folders.
$folders = 'C:\Windows\System32', 'C:\Scripts', 'C:\Temp', 'C:\Program Files\Agent', 'C:\Users\Public'
$definitions = foreach ($i in 1..15000) {
    $account = if ($i % 3) { "CORP\svc$($i % 19)" } else { 'SYSTEM' }
    "<Task version='1.4'><Principal><UserId>$account</UserId></Principal><Settings><Enabled>$($i % 7 -ne 0)</Enabled></Settings>" +
    "<Triggers><Trigger type='Daily'>$($i % 24)</Trigger><Trigger type='Boot'>0</Trigger></Triggers>" +
    "<Actions><Exec><Command>$($folders[$i % 5])\job$i.cmd</Command></Exec></Actions></Task>"
}
$byHour = @{}
$risky = 0
$disabled = 0
foreach ($definition in $definitions) {
    $task = ([xml]$definition).Task
    if ($task.Settings.Enabled -ne 'true') { $disabled++; continue }
    foreach ($trigger in $task.Triggers.Trigger) { if ($trigger.type -eq 'Daily') { $byHour[[int]$trigger.InnerText]++ } }
    $command = $task.Actions.Exec.Command
    if ($task.Principal.UserId -eq 'SYSTEM' -and ($command -like 'C:\Temp\*' -or $command -like 'C:\Users\*')) { $risky++ }
}
$peak = $byHour.GetEnumerator() | Sort-Object Value, Name -Descending | Select-Object -First 1
"Risky SYSTEM tasks: $risky; disabled: $disabled"
"Busiest hour: $($peak.Name) with $($peak.Value) tasks"
