function New-Machine {
    [CmdletBinding(SupportsShouldProcess)]
    param([Parameter(Mandatory)][ValidatePattern('^vm\d+$')][string]$Name, [ValidateRange(1, 64)][int]$Cores = 2, [switch]$Spot)
    if ($PSCmdlet.ShouldProcess($Name)) { New-Object psobject -Property @{ Name = $Name; Cores = $Cores; Spot = $Spot.IsPresent } }
}
$machines = foreach ($n in 1..2500) {
    $arguments = @{ Name = "vm$n"; ErrorAction = 'Stop' }
    if ($n % 3) { $arguments.Cores = $n % 8 + 1 }
    New-Machine @arguments -Spot:($n % 5 -eq 0)
}
"$(($machines | Measure-Object Cores -Sum).Sum) $(@($machines | Where-Object Spot).Count)"
