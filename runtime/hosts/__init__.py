"""Real PowerShells for a job: local processes and other computers, spoken to over PSRP.

From the outside in: `job_hosts` places work, `pool` and `seats` find it a `shell`, a shell's `agent` runs it,
`channel` is the protocol, and `stdio` or `winrm` carries that.
"""
