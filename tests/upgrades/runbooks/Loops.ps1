workflow Loops {
    param([string[]] $Servers, [long] $Budget)
    $seen = [ordered]@{}
    $alias = $seen
    foreach ($server in $Servers) {
        for ($round = 1; $round -le 2; $round++) {
            $tries = 0
            do {
                $tries++
                $seen["$server/$round"] = $Budget + $tries
                "$server round $round try $tries"
                if ($server -eq 'bé' -and $round -eq 1 -and $tries -eq 1) { Suspend-Workflow } else { Checkpoint-Workflow }
            } while ($tries -lt 2)
        }
    }
    "$($alias.Keys -join ' ') $($alias['bé/1'].GetType().Name)"
}
