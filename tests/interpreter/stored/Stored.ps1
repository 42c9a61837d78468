# Never edit this: the checkpoints beside it hold offsets into it.
class Ticket { [int]$Id; static [int]$Made; Ticket([int]$id) { $this.Id = $id; [Ticket]::Made++ } }

workflow Update-Host {
    param([string]$Name, $Log)
    try {
        switch ($Name) { 'web' { $null = $Log.Add('in switch'); Suspend-Workflow; "switch $_" } }
        throw "trouble on $Name"
    }
    catch { Suspend-Workflow; "caught $_" }
    finally { Checkpoint-Workflow }
    try { return 'returned' } finally { Suspend-Workflow }
}

workflow Main {
    $log = [Collections.ArrayList]::new()
    [int]$total = 0
    $values = @{ long = 1L; money = 1.10d; when = [datetime]'2024-03-05'; object = [pscustomobject]@{ A = 1, 2 } }
    $got = foreach ($name in 'web') { 'first'; Update-Host -Name $name -Log $log }
    $items = foreach -parallel -ThrottleLimit 2 ($n in 1..3) {
        sequence { $own = $n * 10; $workflow:total += $n; if ($n -lt 3) { Suspend-Workflow }; $own }
    }
    "$got | $($items | Sort-Object) | $log | $total"
    "$($values.long -shl 40) $($values.money) $($values.when.DayOfWeek) $($values.object.A)"
}

function Format-Ticket($Ticket) { "ticket $($Ticket.Id) of $([Ticket]::Made)" }
$ticket = [Ticket]::new(7)
Main
Format-Ticket $ticket
