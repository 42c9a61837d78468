"""Work that a real PowerShell does for a job."""
