workflow Thrown {
    'before the checkpoint'
    Checkpoint-Workflow
    'after the checkpoint'
    if ($env:FIRST_ATTEMPT) { throw 'not yet' }
    'mended'
}
