function Compare-Setting($Wanted, $Found, $Path) {
    foreach ($property in $Wanted.PSObject.Properties) {
        $other = $Found.($property.Name)
        if ($property.Value -is [System.Management.Automation.PSCustomObject]) {
            Compare-Setting $property.Value $other "$Path/$($property.Name)"
        }
        elseif ($property.Value -ne $other) { "$Path/$($property.Name)" }
    }
}
$template = '{"Name":"web","Tls":{"Minimum":"1.2","Port":PORT},"Logs":{"Days":DAYS,"Remote":{"Host":"log01","On":true}}}'
$baseline = $template.Replace('PORT', '443').Replace('DAYS', '30') | ConvertFrom-Json
$drift = foreach ($n in 1..3000) {
    $actual = $template.Replace('PORT', "$(443 + $n % 2)").Replace('DAYS', "$(30 + $n % 3)") | ConvertFrom-Json
    Compare-Setting $baseline $actual "web$n"
}
$drift.Count; $drift[-1]
