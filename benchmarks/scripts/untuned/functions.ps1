function Get-Site([string]$Computer) { $Computer.Substring(0, 3).ToUpper() }
function Format-Size {
    param([Parameter(Mandatory)][long]$Bytes, [ValidateSet('MB', 'GB')][string]$Unit = 'GB')
    $divisor = if ($Unit -eq 'GB') { 1GB } else { 1MB }
    "$([math]::Round($Bytes / $divisor, 1)) $Unit"
}
function New-Ticket {
    [CmdletBinding(SupportsShouldProcess)]
    param([string]$Computer, [long]$Free, [switch]$Urgent)
    if ($PSCmdlet.ShouldProcess($Computer)) { "$(Get-Site $Computer): $(Format-Size $Free -Unit MB) left$(if ($Urgent) { '!' })" }
}
$tickets = foreach ($n in 1..5000) { New-Ticket -Computer "lon-sql$n" -Free ($n * 3MB) -Urgent:($n -lt 100) }
$tickets.Count; $tickets[41]
