"""The PowerShell language: values, compiler, binder, resumable frames and snapshots."""
