function Test-Request {
    [CmdletBinding()]
    param(
        [Parameter(Mandatory, ValueFromPipelineByPropertyName)][ValidatePattern('^[a-z]{3}\d+$')][string]$Name,
        [Parameter(ValueFromPipelineByPropertyName)][ValidateRange(1, 16)][int]$Cores = 2,
        [Parameter(ValueFromPipelineByPropertyName)][ValidateSet('Small', 'Large')][string]$Size
    )
    process {
        if ($Size -eq 'Small' -and $Cores -gt 12) { throw "$Name is too big" }
        Write-Verbose "Accepted $Name"
        $Cores
    }
}
$cores = 0; $refused = 0
foreach ($n in 1..4000) {
    $request = [pscustomobject]@{ Name = "app$n"; Cores = 1 + $n % 18; Size = ('Small', 'Large')[$n % 2] }
    try { $cores += $request | Test-Request -ErrorAction Stop } catch { $refused++ }
}
"$cores $refused"
