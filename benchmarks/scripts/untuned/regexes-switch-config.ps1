# Audits switch running configuration for live access ports that lack port security.
$config = foreach ($i in 1..8000) {
    "interface GigabitEthernet$($i % 8 + 1)/0/$($i % 48 + 1)"
    " description $(('DESK', 'AP', 'PRINTER')[$i % 3])-$i floor $($i % 6)"
    " switchport access vlan $(100 + $i * 7 % 23)"
    if ($i % 5) { " switchport port-security maximum $(1 + $i % 3)" }
    if ($i % 11 -eq 0) { ' shutdown' }
    '!'
}
$vlans = @{}
$open = [System.Collections.Generic.List[string]]::new()
$printers = 0
switch -Regex ($config) {
    '^interface (?<type>[A-Z][a-z])[A-Za-z]+(?<port>\d+(/\d+)+)$' { $port = $Matches.type + $Matches.port; $safe = $false; continue }
    '^\s+description (\w+)-\d+' { if ($Matches[1] -eq 'PRINTER') { $printers++ }; continue }
    '^\s+switchport access vlan (\d+)' { $vlans[[int]$Matches[1]]++; continue }
    '^\s+(shutdown$|switchport port-security\b)' { $safe = $true; continue }
    '^!' { if (-not $safe) { $open.Add($port) } }
}
"VLANs in use: $($vlans.Count); printer ports: $printers"
"Unprotected ports: $($open.Count), first $($open[0] -replace '/0/', ':')"
