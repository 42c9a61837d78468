function ConvertTo-Ticket {
    [CmdletBinding()]
    param([Parameter(Mandatory, ValueFromPipeline)][int]$Id, [ValidateSet('low', 'high')][string]$Priority = 'low')
    process { Write-Verbose "ticket $Id"; "$Priority-$Id" }
}
$piped = 1..15000 | ConvertTo-Ticket -Priority high
$called = foreach ($n in 1..8000) { ConvertTo-Ticket -Id $n }
"$($piped.Count) $($called[-1])"
