# Ranks helpdesk queues by the time taken to close urgent tickets.
$queues = 'Desktop', 'Network', 'Identity', 'Database', 'Telephony', 'Mail', 'ERP'
$tickets = 1..10000 | ForEach-Object {
    [pscustomobject]@{
        Id       = "INC$(100000 + $_)"
        Queue    = $queues[$_ % 7]
        Agent    = "agent$($_ % 47)"
        Priority = 1 + $_ % 4
        State    = if ($_ % 9) { 'Closed' } else { 'Open' }
        Minutes  = 10 + $_ * 131 % 1439
    }
}
$urgent = $tickets | Where-Object State -eq 'Closed' | Where-Object { $_.Priority -le 2 }
$report = $urgent | Group-Object Queue | ForEach-Object {
    $sorted = $_.Group | Sort-Object Minutes | ForEach-Object Minutes
    [pscustomobject]@{
        Queue = $_.Name
        Mean  = ($sorted | Measure-Object -Average).Average
        P90   = $sorted[[int][math]::Floor($sorted.Count * 0.9)]
    }
}
$agents = $urgent | Select-Object -ExpandProperty Agent -Unique
"Urgent tickets closed: $($urgent.Count), by $($agents.Count) agents"
$report | Sort-Object P90, Queue -Descending | Select-Object -First 3 |
    ForEach-Object { '{0}: mean {1:N0} min, P90 {2} min' -f $_.Queue, $_.Mean, $_.P90 }
