"""Run PowerShell Workflow runbooks unedited, with checkpoints that survive crashes."""
