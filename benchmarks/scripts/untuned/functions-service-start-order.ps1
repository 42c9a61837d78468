# Works out each application stack's start-up time from its service dependencies.
function Get-Dependency([int]$Service) {
    if ($Service -gt 1) { [int][math]::Floor($Service / 2) }
    if ($Service -gt 6 -and $Service % 3 -eq 0) { $Service - 5 }
}
function Get-StartSeconds($Stack, $Service) {
    2 + ($Stack * 13 + $Service * 7) % 41
}
function Get-ReadyTime($Stack, $Service, [hashtable]$Cache) {
    if ($Cache.ContainsKey($Service)) { return $Cache[$Service] }
    $wait = 0
    foreach ($dep in Get-Dependency $Service) {
        $wait = [math]::Max($wait, (Get-ReadyTime $Stack $dep $Cache))
    }
    $script:resolved++
    $Cache[$Service] = $wait + (Get-StartSeconds -Stack $Stack -Service $Service)
    $Cache[$Service]
}
$script:resolved = 0
$overTarget = 0
$slowest = 0
foreach ($stack in 1..240) {
    $cache = @{}
    $times = foreach ($service in 24..1) { Get-ReadyTime -Stack $stack -Service $service -Cache $cache }
    $ready = ($times | Measure-Object -Maximum).Maximum
    if ($ready -gt 170) { $overTarget++ }
    if ($ready -gt $slowest) { $slowest = $ready }
}
"Services resolved: $resolved"
"Stacks over the recovery target: $overTarget; slowest: $slowest s"
