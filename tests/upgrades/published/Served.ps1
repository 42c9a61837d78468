workflow Served {
    param([string] $Site = 'none', [pscredential] $As, [switch] $Wait)
    $connection = Get-AutomationConnection -Name Cloud
    foreach ($round in 1, 2) {
        try {
            parallel {
                $workflow:told = Get-Greeting "$Site$env:SMA_JOB_ARRAY_INDEX"
                if ($Wait -and $round -eq 1) { Suspend-Workflow }
            }
            "$round $told $($connection.SubscriptionID) $($As.UserName)"
        }
        finally { Checkpoint-Workflow }
    }
}
