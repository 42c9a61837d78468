$json = '{"name":"NAME","location":"westeurope","tags":{"owner":"ops","env":"ENV","cost":"42"}}'
$required = 'owner', 'env', 'cost', 'expires'
$findings = foreach ($n in 1..2000) {
    $resource = $json.Replace('NAME', "res$n").Replace('ENV', ('prod', 'test')[$n % 2]) | ConvertFrom-Json
    if ($n % 4) { $resource.tags | Add-Member -NotePropertyName expires -NotePropertyValue never }
    $names = $resource.tags.PSObject.Properties.Name
    $missing = $required | Where-Object { $_ -notin $names }
    if ($missing) { @{ name = $resource.name; missing = $missing -join ';' } | ConvertTo-Json -Compress }
}
$findings.Count
