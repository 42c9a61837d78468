workflow Crashed {
    foreach ($step in 1..3) {
        "step $step"
        while ($step -eq 2 -and $env:FIRST_ATTEMPT) { Start-Sleep -Milliseconds 50 }
        Checkpoint-Workflow
    }
}
