$minimum = @{ Agent = [version]'3.4.10'; Browser = [version]'120.0.5'; Runtime = [version]'8.0.2' }
$outdated = New-Object System.Collections.ArrayList
foreach ($n in 1..6000) {
    $inventory = "Agent=3.$($n % 9).$($n % 20);Browser=$(115 + $n % 10).0.$($n % 7);Runtime=8.0.$($n % 5)"
    foreach ($pair in $inventory -split ';') {
        $product, $version = $pair -split '='
        if ([version]$version -lt $minimum[$product]) {
            $null = $outdated.Add((New-Object PSObject -Property @{ Computer = "pc$n"; Product = $product }))
        }
    }
}
$outdated.Count; @($outdated.Computer | Select-Object -Last 500 | Select-Object -Unique).Count
