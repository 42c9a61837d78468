workflow Handlers {
    try {
        try {
            'try'
            throw 'first'
        }
        catch {
            "caught $($_.Message)"
            Checkpoint-Workflow
            throw 'second'
        }
        finally {
            'finally begins'
            Suspend-Workflow
            'finally ends'
        }
    }
    catch { "caught $($_.Message)" }
}
