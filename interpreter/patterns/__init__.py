"""Wildcards, regular expressions and composite format strings, in the dialects of PowerShell and .NET."""
