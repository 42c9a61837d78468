"""PowerShell source text to a checked, typed syntax tree."""
