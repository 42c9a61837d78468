workflow Finished {
    'Grüße'
    Write-Warning 'a warning'
    Checkpoint-Workflow
    [pscustomobject]@{ Name = 'web01'; Port = 443 }
}
